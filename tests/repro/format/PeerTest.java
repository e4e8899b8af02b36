package repro.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import repro.Repro;
import repro.analysis.Claim;
import repro.base.Fmt;
import repro.base.Node;
import repro.report.Finding;
import repro.study.Study;
import repro.testing.Cli;
import repro.testing.Given;

class PeerTest {
    /** Two answers of unequal length, and a failure. The first came in chunks of several tokens. */
    private static final String VLLM = """
            {"model_id": "m", "request_rate": "inf", "duration": 2, "completed": 2, "failed": 1, "total_output_tokens": 14, "output_throughput": 7,
             "ttfts": [0.1, 0.3, 0], "itls": [[0.03, 0.03, 0.03], [0.06], []], "output_lens": [10, 4, 0], "input_lens": [5, 5, 5], "errors": ["", "", "timeout"],
             "median_tpot_ms": 15, "mean_itl_ms": 37.5, "std_ttft_ms": 100, "p99.5_ttft_ms": 299}
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "vllm-0.32-detailed.json, A chunk with no token", "vllm-summary-2025.json, No rows",
                "guidellm-old-benchmarks.json, failed requests",
        "guidellm-v2-benchmarks.json, differ in their load", "aiperf-profile_export_aiperf.json, include idle time",
                "aiperf-profile_export.jsonl, Too few requests"
    })
    void realFilesAuditWithNoFalseMismatch(String name, String finding) {
        assertThat(Cli.run("audit", Given.outside("peer-results/" + name), "--json", "--out", folder)
                        .exits(0)
                        .findings())
                .contains(finding);
    }

    @ParameterizedTest
    @CsvSource({
        "vllm-0.32-detailed.json, 40",
        "guidellm-old-benchmarks.json, 40",
        "aiperf-profile_export_aiperf.json, 25"
    })
    void aChangeOfOnePercentIsNamed(String name, int changes) throws IOException {
        Files.copy(Given.outside("peer-results/aiperf-profile_export.jsonl"), folder.resolve("rows.jsonl"));
        Given.everyChangeIsNamed(Given.outside("peer-results/" + name), folder.resolve("x.json"), changes);
    }

    /** Written by vllm bench serve 0.32, GuideLLM 0.8.1 and AIPerf 0.13 against the built-in engine; kept without their texts and paths. */
    @ParameterizedTest
    @ValueSource(strings = {"vllm.jsonl", "guidellm.json", "aiperf.json"})
    void theToolsCurrentFilesAuditAndAChangeOfOnePercentIsNamed(String name) throws IOException {
        Path file = Path.of("tests/fixtures/peers", name);
        assertThat(Repro.read(file).mismatches()).isEmpty();
        Files.copy(file.resolveSibling("aiperf.jsonl"), folder.resolve("rows.jsonl"));
        // The second of vLLM's lines by itself, since a claim's pointer must lead into one JSON value.
        Path one = Given.file(
                folder.resolve("one"), Given.text(file).lines().toList().getLast());
        Given.everyChangeIsNamed(one, folder.resolve("x.json"), 30);
    }

    @Test
    void vllmsFiguresAreRecomputedWithoutItsFailuresAndItsTrapsNamed() {
        Study study = Repro.read(Given.file(folder.resolve("a"), VLLM));
        assertThat(study.mismatches()).isEmpty();
        assertThat(study.number("tpot_ms")).isCloseTo(15, within(1e-9));
        assertThat(study.findings())
                .extracting(Finding::title)
                .contains(
                        "Warning: failed requests",
                        "Chunks are not tokens here",
                        "Too few requests for its percentiles");
    }

    @Test
    void guideLlmWeightsEachRequestByItsTokens() {
        Study study = Repro.read(Given.file(folder.resolve("g"), guide(20)));
        assertThat(study.mismatches()).isEmpty();
        assertThat(study.number("tpot_ms")).isCloseTo(15, within(1e-6));
        assertThat(study.findings()).extracting(Finding::title).contains("Warning: the client fell behind");
        assertThat(Given.mismatches(Repro.read(Given.file(folder.resolve("g"), guide(15)))))
                .containsExactly("/benchmarks/0/metrics/inter_token_latency_ms/successful/median");
    }

    @Test
    void appendedLinesAreRepeatsAndToolsCompareInTheCommonVocabulary() {
        String line = VLLM.replace("\n", "").replace("\"inf\"", "2") + "\n";
        Path lines = Given.file(folder.resolve("v"), line + line + "\n" + line);
        assertThat(Repro.read(lines).claims()).extracting(Claim::claim).contains("/2/median_tpot_ms");
        Node json = Cli.run(
                        "compare",
                        lines,
                        Given.file(folder.resolve("g"), guide(20)),
                        "--json",
                        "--out",
                        folder.resolve("out"))
                .exits(1)
                .json();
        assertThat(json.at("/ratios/0/ratio").number()).isCloseTo(1, within(1e-6));
        assertThat(json.at("/ratios/1/ratio").number()).isCloseTo(0.5, within(1e-6));
        assertThat(json.at("/ratios/0/name").text()).isEqualTo("time per output token");
    }

    @Test
    void rowsOfAnotherRunAreNotHeldAgainstASummary() throws IOException {
        Path summary = Files.copy(
                Given.outside("peer-results/aiperf-profile_export_aiperf.json"),
                folder.resolve("profile_export_aiperf.json"));
        Given.file(
                folder.resolve("profile_export.jsonl"),
                "{\"metadata\":{\"request_start_ns\":1},\"metrics\":{\"request_latency\":{\"value\":5}}}");
        Study study = Repro.read(summary);
        assertThat(study.claims())
                .extracting(Claim::status)
                .containsOnly(Claim.Status.CONSISTENT, Claim.Status.UNVERIFIABLE);
    }

    /** Three tokens 10 ms apart, and eleven 20 ms apart, each sent a second late. */
    private static String guide(int medianItlMs) {
        String row = """
                {"prompt_tokens": 5, "output_tokens": %d, "info": {"timings":
                  {"targeted_start": 0, "request_start": 1, "first_token_iteration": 1.1, "last_token_iteration": %s, "request_end": 1.4}}}""";
        return Fmt.of("""
                {"benchmarks": [{"config": {"strategy": {"rate": 2}, "backend": {"model": "m"}}, "start_time": 0, "end_time": 2, "duration": 2,
                  "requests": {"successful": [%s, %s]},
                  "metrics": {"request_totals": {"successful": 2, "errored": 0, "incomplete": 0, "total": 2},
                    "inter_token_latency_ms": {"successful": {"count": 12, "total_sum": 220, "median": %d, "percentiles": {"p10": 10}}}}}]}
                """, Fmt.of(row, 3, "1.12"), Fmt.of(row, 11, "1.3"), medianItlMs);
    }
}
