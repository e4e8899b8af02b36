package repro.cli;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Source;
import repro.compare.HandIns;
import repro.format.Formats;
import repro.runner.RunFolder;
import repro.study.Format;
import repro.study.Reading;
import repro.study.Study;
import repro.suite.Experiment;
import repro.suite.Suite;
import repro.suite.bench.Bench;
import repro.suite.load.LoadSuite;
import repro.suite.pareton.ParetonSuite;
import repro.suite.qwen.QwenSuite;
import repro.suite.tts.TtsSuite;
import repro.summary.SummaryFile;

/** The suites and the other formats that repro knows. */
public final class Catalog {
    static final List<Suite> SUITES = List.of(new QwenSuite(), new LoadSuite(), new TtsSuite(), new ParetonSuite());

    private static final List<Format> FORMATS = Stream.of(
                    SUITES, List.of(new Bench(Map.of()), new SummaryFile()), Formats.ALL)
            .<Format>flatMap(List::stream)
            .toList();

    /** The names that --format takes. */
    static final class FormatNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return FORMATS.stream().map(Format::name).iterator();
        }
    }

    private Catalog() {}

    public static Suite suite(String name) {
        return SUITES.stream()
                .filter(suite -> suite.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Failure.input(
                        "unknown suite '%s'; there are %s",
                        Fmt.line(name), SUITES.stream().map(Suite::name).collect(joining(", "))));
    }

    /** What a plan names: a suite, or a bench run, which is given the user's headers again. */
    static Experiment experiment(String name, Map<String, String> headers) {
        return name.equals(Bench.NAME) ? new Bench(headers) : suite(name);
    }

    static Format format(String name) {
        return FORMATS.stream()
                .filter(format -> format.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Failure.input(
                        "unknown format '%s'; there are %s", Fmt.line(name), String.join(", ", new FormatNames())));
    }

    /**
     * Reads a result file of any known kind, standard input for "-", all the records of a run folder, or the summary in a
     * folder that has nothing else. It goes by the
     * content, not the name.
     */
    public static Study read(Path file) {
        return read(file, Optional.empty());
    }

    static Study read(Path file, Optional<Format> format) {
        Path summary = file.resolve(SummaryFile.FILE);
        if (!HandIns.isRun(file) && SummaryFile.isAt(summary)) {
            return read(summary, format);
        }
        if (Files.isDirectory(file)) {
            return Study.of(new RunFolder(file)
                    .records().stream()
                            .map(record -> read(Source.stored(record), format))
                            .toList());
        }
        return Study.of(List.of(read(file.toString().equals("-") ? Source.standardInput() : Source.of(file), format)));
    }

    private static Reading read(Source given, Optional<Format> chosen) {
        Source source = PastedJson.in(given)
                .filter(json -> rank(json).fit().compareTo(rank(given).fit()) > 0)
                .orElse(given);
        Format format = chosen.orElseGet(() -> Optional.of(rank(source))
                .filter(best -> best.fit() != Format.Fit.NONE)
                .orElseThrow(() -> Unreadable.failure(source))
                .format());
        try {
            return format.read(source);
        } catch (Failure e) {
            if (chosen.isPresent() || format.fit(source) == Format.Fit.WEAK) {
                throw Failure.input(
                        "%s (it was read as %s; if it is something else, %s)",
                        e.getMessage(), format.name(), Unreadable.REMEDY);
            }
            throw e;
        }
    }

    private record Ranked(Format format, Format.Fit fit) {}

    /** The format that fits best; of several that fit equally, the first. */
    private static Ranked rank(Source source) {
        return FORMATS.stream()
                .map(format -> new Ranked(format, format.fit(source)))
                .max(Comparator.comparing(Ranked::fit))
                .orElseThrow();
    }
}
