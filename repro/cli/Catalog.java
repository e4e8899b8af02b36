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
import repro.base.Progress;
import repro.base.Source;
import repro.compare.HandIns;
import repro.format.Formats;
import repro.format.pages.Corrections;
import repro.format.pages.PageFormat;
import repro.format.reading.Embedded;
import repro.model.Address;
import repro.page.Invocation;
import repro.runner.RunFolder;
import repro.runner.UsersFiles;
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
                    SUITES,
                    List.of(new Bench(Map.of()), new SummaryFile()),
                    Formats.ALL,
                    List.of(new PageFormat(Corrections.none())))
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
        return named(file, Optional.empty(), Corrections.none());
    }

    /** The same for a result that the command does not name, so that its report gets no copy for it. */
    static Study readFound(Path file) {
        return read(file, Optional.empty(), Corrections.none());
    }

    /** The same for what a user typed, which may be a web address. */
    static Study read(String typed, Optional<Format> format, Corrections corrections) {
        return Address.is(typed)
                ? Study.of(List.of(read(Address.fetch(typed), format, corrections)))
                : named(Path.of(typed), format, corrections);
    }

    private static Study named(Path file, Optional<Format> format, Corrections corrections) {
        if (file.toString().equals("-")) {
            Source pasted = Source.standardInput();
            Invocation.inputs().addPasted(pasted.bytes());
            return Study.of(List.of(read(pasted, format, corrections)));
        }
        if (Files.isRegularFile(file) && UsersFiles.isOurPage(file)) {
            throw Failure.input(
                    "%s is a report of repro; give the result or the run folder that it was made from", file);
        }
        NamedFiles.ofResult(file, file);
        try (var _ = Progress.stage("Reading " + file)) {
            return read(file, format, corrections);
        }
    }

    private static Study read(Path file, Optional<Format> format, Corrections corrections) {
        Path summary = file.resolve(SummaryFile.FILE);
        if (!HandIns.isRun(file) && SummaryFile.isAt(summary)) {
            return read(summary, format, corrections);
        }
        if (Files.isDirectory(file)) {
            return Study.of(new RunFolder(file)
                    .records().stream()
                            .map(record -> read(Source.stored(record), format, corrections))
                            .toList());
        }
        return Study.of(List.of(read(Source.of(file), format, corrections)));
    }

    private static Reading read(Source given, Optional<Format> chosen, Corrections corrections) {
        PageFormat page = new PageFormat(corrections);
        if (chosen.filter(PageFormat.class::isInstance).isPresent()) {
            return page.read(given);
        }
        Ranked whole = rank(given);
        // JSON that stands beside other results is one of them, or an example.
        Optional<Source> pasted = PastedJson.in(given)
                .filter(parts -> rank(parts.json()).fit().compareTo(whole.fit()) > 0
                        && (chosen.isPresent() || tried(page, parts.rest()).isEmpty()))
                .map(PastedJson::json);
        Source source = pasted.orElse(given);
        Ranked best = pasted.map(Catalog::rank).orElse(whole);
        if (chosen.isEmpty() && best.fit() == Format.Fit.NONE) {
            Unreadable.refuse(source);
            return page.read(source);
        }
        if (chosen.isEmpty()
                && best.fit() == Format.Fit.GOOD
                && best.format() instanceof Embedded
                && !source.isJson()) {
            return page.read(source);
        }
        Format format = chosen.orElse(best.format());
        try {
            return format.read(source);
        } catch (Failure e) {
            if (chosen.isEmpty() && best.fit() != Format.Fit.WEAK) {
                throw e;
            }
            Optional<Reading> asPage = chosen.isEmpty() ? tried(page, given) : Optional.empty();
            return asPage.orElseThrow(() -> Failure.input(
                    "%s (it was read as %s; if it is something else, %s)",
                    e.getMessage(), format.name(), Unreadable.REMEDY));
        }
    }

    private static Optional<Reading> tried(PageFormat page, Source source) {
        try {
            return Optional.of(page.read(source));
        } catch (Failure _) {
            return Optional.empty();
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
