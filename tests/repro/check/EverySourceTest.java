package repro.check;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import repro.Repro;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Node;
import repro.client.Remark;
import repro.report.Finding;
import repro.result.Point;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Study;
import repro.summary.SummaryWriter;
import repro.testing.Cli;
import repro.testing.Given;

/** A fault is named whichever way its run arrives, and an honest run is accused of nothing. */
class EverySourceTest {
    private static final Path STORED = Path.of("tests/fixtures/format-1");

    @TempDir
    Path folder;

    @Test
    void aCapThatWasNeverReachedIsNamedInTheRunItsSummaryAndItsVllmFile() {
        Path run = sweep(row -> row.replace("\"max-concurrency\":\"4\"", "\"max-concurrency\":\"64\""));
        assertThat(List.of(run, run.resolve("summary.json"), run.resolve("vllm.jsonl")))
                .allSatisfy(source -> assertThat(ids(source)).contains("under-the-cap", "too-few-requests"));
    }

    @Test
    void aQueueThatGrowsIsNamedInAnotherToolsRows() {
        // Requests come every second, and the server finishes one every two.
        ObjectNode file = Json.object()
                .put("num_prompts", 40)
                .put("request_rate", 1)
                .put("completed", 40)
                .put("duration", 80)
                .put("total_output_tokens", 80);
        for (int i = 0; i < 40; i++) {
            file.withArray("start_times").add(5000 + i);
            file.withArray("ttfts").add(i + 1.0);
            file.withArray("itls").addArray().add(1.0);
            file.withArray("output_lens").add(2);
        }
        assertThat(ids(Given.file(folder.resolve("vllm.json"), file.toString())))
                .contains("growing-queue", "rate-not-reached");

        // A server that has finished twice as many is not overloaded by this rate.
        ObjectNode faster = file.deepCopy()
                .put("request_rate", "inf")
                .put("duration", 20)
                .without(List.of("start_times", "ttfts", "itls", "output_lens"));
        assertThat(ids(Given.file(folder.resolve("both.jsonl"), file + "\n" + faster)))
                .doesNotContain("growing-queue");
    }

    @Test
    void theRecordsAndTheirSummariesAreAccusedOfNothing() {
        // The load record's bursts leave the server idle for 99.9% of their runs.
        for (String suite : List.of("qwen-b70", "vllm-load", "tts-pilot")) {
            Study published = Repro.published(suite);
            Json.write(folder.resolve("summary.json"), SummaryWriter.json(published));
            assertThat(List.of(published, Repro.read(folder.resolve("summary.json"))))
                    .flatMap(Study::findings)
                    .noneMatch(Finding::warns);
        }
    }

    @Test
    void aSummaryTellsAWarningOnceThoughItBothStoresAndShowsIt() {
        Path run = sweep(
                row -> row.contains("\"index\":1,") ? row.replace("\"status\":\"ok\"", "\"status\":\"cut-off\"") : row);
        assertThat(Repro.read(run.resolve("summary.json")).findings())
                .filteredOn(finding -> finding.id().equals("failed-requests"))
                .singleElement()
                .extracting(Finding::text)
                .asString()
                .contains("1 of 6 requests failed", "Over all runs, 6 of 36");
    }

    @ParameterizedTest
    @EnumSource(Remark.class)
    void whateverTheClientRemarksIsAWarning(Remark remark) {
        Path record = Given.edited(
                STORED.resolve("sweep/record.json"),
                folder.resolve("record.json"),
                root -> root.withObject("/repro/units/0/windows/0/client/remarks/" + remark.key())
                        .put("answers", 1)
                        .put("first", "so"));
        assertThat(ids(record)).contains(remark.key().replace('_', '-'));
    }

    @Test
    void unlikeRepeatsHaveOneAverageWhichGivesTheRatio() {
        Path first =
                Given.file(folder.resolve("a.yaml"), "points: [{max_concurrency: 1, median_tpot_ms: [10, 10, 80]}]");
        Path second =
                Given.file(folder.resolve("b.yaml"), "points: [{max_concurrency: 1, median_tpot_ms: [5, 10, 20]}]");
        Node json = Cli.run("compare", second, first, "--json", "--out", folder.resolve("out"))
                .json();
        assertThat(List.of("/points/0/median_tpot_ms", "/ratios/0/rerun", "/ratios/0/published", "/ratios/0/ratio"))
                .map(place -> Fmt.number(json.at(place).number()))
                .containsExactly("20", "20", "10", "2");
    }

    @Test
    void lengthsAreTakenRunByRun() {
        List<Run> runs = Stream.of(100.0, 100.0, 400.0)
                .map(completed -> Run.ofSummary(Map.of(Run.COMPLETED, completed, Run.INPUT_TOKENS, 512 * completed), 0))
                .toList();
        assertThat(new Point(Workload.UNKNOWN, Setup.UNKNOWN, runs).mean(Run.INPUT_TOKENS))
                .isEqualTo(512);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[6, 0, 0]", "[0, 0, 0]", "[9, 9, 0]"})
    void aRepeatWithNoGoodputIsNeverLeftOut(String goodputs) {
        Path before =
                Given.file(folder.resolve("a.yaml"), "points: [{max_concurrency: 1, request_goodput: [6, 6.1, 5.9]}]");
        Path after = Given.file(
                folder.resolve("b.yaml"), "points: [{max_concurrency: 1, request_goodput: " + goodputs + "}]");
        Node json = Cli.run(
                        "compare",
                        before,
                        after,
                        "--metrics",
                        "goodput",
                        "--gate",
                        "--strict",
                        "--json",
                        "--out",
                        folder.resolve("out"))
                .exits(1)
                .json();
        assertThat(json.at("/points/0/request_goodput").number())
                .isLessThan(1)
                .isCloseTo(json.at("/ratios/0/rerun").number(), within(0.001));
    }

    /** The stored sweep, folded again after this edit to each row of its journal. */
    private Path sweep(UnaryOperator<String> edit) {
        Path run = folder.resolve("run");
        Given.file(run.resolve("run.json"), Given.text(STORED.resolve("sweep/run.json")));
        Given.file(
                run.resolve("journal.jsonl"),
                Given.text(STORED.resolve("sweep/journal.jsonl"))
                        .lines()
                        .map(edit)
                        .collect(joining("\n", "", "\n")));
        Cli.run("resume", run).exits(0);
        return run;
    }

    private static List<String> ids(Path source) {
        return Repro.read(source).findings().stream().map(Finding::id).toList();
    }
}
