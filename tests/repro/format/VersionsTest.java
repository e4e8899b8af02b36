package repro.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.Repro;
import repro.analysis.Claim;
import repro.base.Fmt;
import repro.report.Finding;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Study;
import repro.testing.Given;

/** Each version of a tool is held to its own definitions. */
class VersionsTest {
    /** Two of its five successes are empty. The tool's latencies, which it did not save, were longer than the gaps. */
    private static final String VLLM_2024 = """
            {"num_prompts": 5, "duration": 2.0, "completed": 5, "total_output_tokens": 11, "request_throughput": 2.5,
             "ttfts": [0.1, 0, 0.2, 0, 0.3], "itls": [[0.01, 0.01], [], [0.02, 0.02], [], [0.03, 0.03]], "output_lens": [3, 1, 3, 1, 3],
             "errors": ["", "", "", "", ""], "median_ttft_ms": 100.0, "mean_tpot_ms": %s, "median_tpot_ms": %s, "p99_tpot_ms": %s}""";

    private static final String AIPERF_2025 = """
            {"records": {"request_count": {"unit": "requests", "avg": 20, "min": null}, "benchmark_duration": {"unit": "sec", "avg": 60},
               "total_osl": {"unit": "tokens", "avg": 1200}, "output_token_throughput": {"unit": "tokens/sec", "avg": 20},
               "ttft": {"unit": "ms", "avg": 50, "p50": 45, "min": 40, "max": 90}},
             "input_config": {"endpoint": {"model_names": ["m"], "type": "chat"}, "loadgen": {"concurrency": 2, "benchmark_duration": 600},
               "input": {"prompt": {"input_tokens": {"mean": 100}, "output_tokens": {"mean": 200}}}},
             "was_cancelled": true}""";

    @TempDir
    Path folder;

    private Study read(String text) {
        return Repro.read(Given.file(folder.resolve("result"), text));
    }

    @Test
    void emptyAnswersAreNoMismatchButOpenTheAnswerWithTheCorrectedFigures() {
        Study study = read(Fmt.of(VLLM_2024, 21, 21, 31));
        assertThat(study.mismatches()).isEmpty();
        assertThat(study.answer())
                .startsWith("Empty answers count as completed. 2 of 5")
                .contains("200 ms, not 100, and the rate is 1.50 requests a second, not 2.50");
        assertThat(study.number("failed")).isEqualTo(2);
        assertThat(Claim.withStatus(study.claims(), Claim.Status.UNVERIFIABLE))
                .extracting(Claim::claim)
                .contains("/mean_tpot_ms", "/median_tpot_ms", "/p99_tpot_ms");
    }

    @Test
    void whereTheOtherFiguresProveTheFormulaAChangedOneIsAMismatch() {
        assertThat(Given.mismatches(read(Fmt.of(VLLM_2024, 20, 18, 29.8)))).containsExactly("/median_tpot_ms");
        assertThat(Given.mismatches(read(Fmt.of(VLLM_2024, 21, -5, 31)))).containsExactly("/median_tpot_ms");
    }

    @Test
    void requestsThatHaveNoRowCountAsFailed() {
        Study study = read("""
                {"num_prompts": 10, "duration": 1, "completed": 1, "total_output_tokens": 2, "ttfts": [0.1], "itls": [[0.01]], "output_lens": [2]}""");
        assertThat(study.answer()).startsWith("Mostly failed requests. 9 of 10");
    }

    @Test
    void sglangGivesAnEmptyAnswerTheLengthThatItAskedFor() {
        Study study = read("""
                {"duration": 1, "completed": 2, "total_output_tokens": 6, "total_output_tokens_retokenized": 3, "output_throughput": 6.0, "mean_ttft_ms": 50.0,
                 "ttfts": [0.1, 0, 0], "itls": [[0.01, 0.01], [], []], "output_lens": [3, 3, 0], "errors": ["", "", "Bad Request"]}""");
        assertThat(study.mismatches()).isEmpty();
        assertThat(study.number("failed")).isEqualTo(2);
        assertThat(study.number("tokens_per_s")).isEqualTo(3);
    }

    @Test
    void aFirstTokenThatWasCountedAsAGapIsTakenOut() {
        Study study = read("""
                {"duration": 1, "completed": 1, "total_output_tokens": 3, "ttfts": [0.1], "itls": [[0.1, 0.01, 0.01]], "output_lens": [3], "mean_itl_ms": 40}""");
        assertThat(study.mismatches()).isEmpty();
        assertThat(study.number("tpot_ms")).isCloseTo(10, within(1e-9));
        assertThat(study.findings().getFirst().text()).contains("10 ms, not 40");
    }

    @Test
    void aRequestThatStraddlesTheWarmUpKeepsItsFirstTokenUntilGuideLlm08() {
        assertThat(read(guide("0.5.4", 2, 200)).mismatches()).isEmpty();
        assertThat(read(guide("0.8.1", 1, 100)).mismatches()).isEmpty();
        assertThat(Given.mismatches(read(guide("0.5.4", 2, 100))))
                .containsExactly("/benchmarks/0/metrics/time_to_first_token_ms/successful/mean");
    }

    @Test
    void guideLlmsThroughputIsOverItsRequestsAndItsModelMayStandOnlyInThem() {
        Study study = read(guide("0.5.4", 2, 200));
        assertThat(study.number("tokens_per_s")).isCloseTo(10, within(1e-9));
        assertThat(study.result().setup().value(Setup.MODEL)).isEqualTo("org/m");
        String pythonNotation = guide("0.5.4", 2, 200).replace("\\\"", "'");
        assertThat(read(pythonNotation).result().setup().value(Setup.MODEL)).isEqualTo("org/m");
        Workload workload = study.result().points().getFirst().workload();
        assertThat(workload.load() + "; " + workload.lengths()).isEqualTo("one at a time; 5 tokens in, 10 out");
    }

    @Test
    void requestsThatGuideLlmCutOffAtItsTimeLimitAreNoFailuresOfTheServer() {
        Study study = Repro.read(Path.of("tests/fixtures/peers/guidellm.json"));
        assertThat(study.result().points().getFirst().value("failed")).isZero();
        assertThat(study.number("failed")).isEqualTo(28);
        assertThat(study.answer()).contains("28 were only still running");
    }

    /** Two requests of a second each. The measured window opens during the first and outlasts the second. */
    private static String guide(String version, int count, int meanMs) {
        String row = """
                {"prompt_tokens": 5, "output_tokens": 10, "request_args": "{\\"body\\": {\\"model\\": \\"org/m\\"}}", "info": {"timings":
                  {"request_start": %d, "first_token_iteration": %s, "last_token_iteration": %d, "request_end": %3$d}}}""";
        return Fmt.of("""
                {"metadata": {"guidellm_version": "%s"}, "args": {"data": ["prompt_tokens=5,output_tokens=10"]},
                 "benchmarks": [{"config": {"strategy": {"type_": "synchronous"}}, "start_time": 0.5, "end_time": 9, "duration": 8.5,
                  "requests": {"successful": [%s, %s]},
                  "metrics": {"request_totals": {"successful": 2, "errored": 0, "incomplete": 0, "total": 2},
                    "time_to_first_token_ms": {"successful": {"count": %d, "mean": %d, "percentiles": {}}}}}]}
                """, version, Fmt.of(row, 0, "0.3", 1), Fmt.of(row, 1, "1.1", 2), count, meanMs);
    }

    @Test
    void anOldCancelledAiPerfRunSaysHowFarItGotAndWhatARerunMustMatch() {
        Study study = read(AIPERF_2025);
        assertThat(study.mismatches()).isEmpty();
        assertThat(study.answer()).startsWith("The run was cancelled. It ran 60 s of 600.");
        assertThat(study.number("ttft_ms")).isEqualTo(45);
        assertThat(study.result().points().getFirst().workload().lengths()).isEqualTo("100 tokens in, 60 out");
    }

    @Test
    void anAiPerfSummaryOfErrorsCountsThemAll() {
        Study study = read("""
                {"request_count": null, "request_latency": null, "error_request_count": {"unit": "requests", "avg": 32}, "input_config": {}}""");
        assertThat(study.answer()).startsWith("Nothing completed. 32 of 32");
    }

    @Test
    void rowsThatWereCutShortAreNotHeldAgainstTheirSummary() throws IOException {
        Path summary = Files.copy(Path.of("tests/fixtures/peers/aiperf.json"), folder.resolve("summary.json"));
        Given.file(
                folder.resolve("rows.jsonl"),
                Given.text(Path.of("tests/fixtures/peers/aiperf.jsonl"))
                        .lines()
                        .limit(17)
                        .collect(Collectors.joining("\n")));
        Study study = Repro.read(summary);
        assertThat(study.mismatches()).isEmpty();
        assertThat(study.number("completed")).isEqualTo(16);
        assertThat(study.findings()).extracting(Finding::id).contains("no-rows-to-recompute-from");
    }
}
