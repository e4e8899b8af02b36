package repro.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.analysis.Claim;
import repro.result.Point;
import repro.result.Setup;
import repro.study.Study;
import repro.testing.Given;

/** Files that other people published, each with its right value. */
class PublishedFilesTest {
    private static Study read(String name) {
        Study study = Repro.read(Given.outside("results/" + name));
        assertThat(study.mismatches()).isEmpty();
        return study;
    }

    private static Point first(String name) {
        return read(name).result().points().getFirst();
    }

    @ParameterizedTest
    @CsvSource({
        "guidellm-0.5-warmup.json, completed, 26, 0",
        "guidellm-0.5-warmup.json, mean_ttft_ms, 44.132, 0.0005",
        "guidellm-0.5-warmup.json, output_throughput, 50.87, 0.005",
        "vllm-2024-empty-answers.json, median_ttft_ms, 956, 0.5",
        "vllm-2024-empty-answers.json, request_throughput, 6.17, 0.005",
        "vllm-2024-empty-answers.json, failed, 379, 0",
        "vllm-sweep-list.json, output_throughput, 136.71, 0.005",
        "aiperf-2025-records.json, median_ttft_ms, 2369.3, 0.05",
        "vllm-fork-seconds.json, median_ttft_ms, 1608, 0.5",
        "sglang-c32.jsonl, median_e2el_ms, 304.9, 0.05",
        "inference-perf-summary.json, output_throughput, 4646.5, 0.05",
        "inference-perf-summary.json, median_ttft_ms, 2106.2, 0.05"
    })
    void figures(String name, String key, double value, double tolerance) {
        assertThat(first(name).value(key)).isCloseTo(value, within(tolerance));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            vllm-2024-empty-answers.json | 379 of 1,000 "completed" requests are empty
            vllm-2024-empty-answers.json | 956 ms, not 403, and the rate is 6.17 requests a second, not 9.93
            vllm-all-failed.json | Nothing completed. 8 of 8
            aiperf-all-errors.json | Nothing completed. 32 of 32
            aiperf-all-errors.jsonl | Nothing completed. 32 of 32
            aiperf-null-metrics.json | Nothing completed. 233 of 233
            aiperf-cancelled.json | It ran 60 s of 1800
            """)
    void theWorstFindingOpensTheAnswer(String name, String words) {
        Study study = read(name);
        assertThat(study.answer())
                .startsWith(study.findings().getFirst().title())
                .contains(words);
    }

    @ParameterizedTest
    @CsvSource({"vllm-all-failed.json", "aiperf-all-errors.json", "aiperf-null-metrics.json"})
    void aRunWithNothingCompletedIsInvalidAndHasNoFigures(String name) {
        Study study = read(name);
        assertThat(study.result().invalid()).isNotEmpty();
        assertThat(study.number("completed")).isZero();
        assertThat(study.number("ttft_ms")).isNaN();
        assertThat(study.number("tokens_per_s")).isNaN();
    }

    @Test
    void rowsWithoutLatenciesDoNotDetermineTheTimePerToken() {
        assertThat(read("vllm-2024-empty-answers.json").claims())
                .filteredOn(claim -> claim.claim().endsWith("_tpot_ms"))
                .hasSize(4)
                .allMatch(claim -> claim.status() == Claim.Status.UNVERIFIABLE);
    }

    @Test
    void aCapThatHoldsBackTheRateIsNamed() {
        assertThat(read("vllm-rate10-cap1.json").findings().getFirst().text())
                .contains("capped at 1 at once, reached 0.54");
        assertThat(read("vllm-rate10-cap256.json").findings()).noneMatch(finding -> finding.warns());
    }

    @Test
    void sglangIsNamedWithItsModelAndAllItsRatesAreChecked() {
        Study study = read("sglang-c32.jsonl");
        assertThat(study.kind()).startsWith("SGLang");
        assertThat(study.result().setup().value(Setup.MODEL)).isEqualTo("Qwen/Qwen2.5-3B-Instruct");
        assertThat(Claim.withStatus(study.claims(), Claim.Status.CONSISTENT))
                .extracting(Claim::claim)
                .contains("/input_throughput", "/total_throughput", "/concurrency");
    }

    @ParameterizedTest
    @CsvSource({
        "vllm-sweep-list.json, 1",
        "vllm-two-engines.jsonl, 12",
        "vllm-repeats.json, 13",
        "sglang-two-lengths.jsonl, 6"
    })
    void onlyTrueRepeatsShareAPoint(String name, int points) {
        assertThat(read(name).result().points()).hasSize(points);
    }
}
