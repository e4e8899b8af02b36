package repro.cli;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Source;
import repro.format.AiPerf;
import repro.format.GuideLlm;
import repro.format.VllmBench;
import repro.runner.RunFolder;
import repro.study.Format;
import repro.study.Records;
import repro.study.Study;
import repro.suite.Suite;
import repro.suite.load.LoadSuite;
import repro.suite.pareton.ParetonSuite;
import repro.suite.qwen.QwenSuite;
import repro.suite.tts.TtsSuite;

/** The suites and the other formats that repro knows. */
public final class Catalog {
    static final List<Suite> SUITES = List.of(new QwenSuite(), new LoadSuite(), new TtsSuite(), new ParetonSuite());

    private static final List<Format> PEERS = List.of(new VllmBench(), new GuideLlm(), new AiPerf());

    private Catalog() {}

    public static Suite suite(String name) {
        return SUITES.stream()
                .filter(suite -> suite.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Failure.input(
                        "unknown suite '%s'; there are %s",
                        Fmt.line(name), SUITES.stream().map(Suite::name).collect(joining(", "))));
    }

    /** Reads a result file of any known kind, or all the records of a run folder. It goes by the content, not the name. */
    public static Study read(Path file) {
        return Records.of(
                Files.isDirectory(file)
                        ? new RunFolder(file)
                                .records().stream()
                                        .map(record -> read(Source.stored(record)))
                                        .toList()
                        : List.of(read(Source.of(file))));
    }

    private static Study read(Source source) {
        // The one format that is not JSON is asked first.
        return Stream.concat(SUITES.reversed().stream(), PEERS.stream())
                .filter(format -> format.recognises(source))
                .findFirst()
                .orElseThrow(() -> Failure.input(
                        "%s: not a record of a suite, nor a result of vllm bench serve, GuideLLM or AIPerf%s",
                        source.name(),
                        source.documents().getFirst().json().isArray()
                                ? ". It is a JSON list; those tools write one object to a line"
                                : ""))
                .read(source);
    }
}
