package repro.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.base.Source;
import repro.report.Finding;
import repro.result.Fact;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Study;
import repro.testing.Given;

/** What a summary without rows can be held to. */
class SummaryChecksTest {
    /** 1000 requests of 100 tokens in and 51 out, 4 at once, each taking 100 ms and then 50 steps of 10 ms. */
    private static final String SOUND = """
            {"date": "20260101-000000", "model_id": "m", "num_prompts": 1000, "request_rate": "inf", "max_concurrency": 4,
             "duration": 150.123456, "completed": 1000, "total_input_tokens": 100000, "total_output_tokens": 51000,
             "request_throughput": 6.66, "output_throughput": 339.72,
             "mean_ttft_ms": 100, "median_ttft_ms": 98, "std_ttft_ms": 9, "p99_ttft_ms": 130,
             "mean_tpot_ms": 10, "median_tpot_ms": 10, "mean_e2el_ms": 600, "median_e2el_ms": 598}""";

    @TempDir
    Path folder;

    private static String with(String changes) {
        ObjectNode json = (ObjectNode) Source.of("sound", SOUND).json().json();
        return json.setAll((ObjectNode)
                        Source.of("changes", "{" + changes + "}").json().json())
                .toString();
    }

    private Study read(String text) {
        return Repro.read(Given.file(folder.resolve("result"), text));
    }

    private static List<Finding> warnings(Study study) {
        return study.findings().stream().filter(Finding::warns).toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "label": null
            "output_throughput": 340
            "output_throughput": "339.72", "duration": "150.12"
            "request_rate": 7, "max_concurrency": null
            "request_rate": 6
            "request_rate": 3, "burstiness": 0.01
            "mean_e2el_ms": null, "median_e2el_ms": NaN
            """)
    void aSoundRunIsAccusedOfNothing(String changes) {
        Study study = read(with(changes));
        assertThat(study.mismatches()).isEmpty();
        assertThat(warnings(study)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "output_throughput": 341.72 | /output_throughput
            "request_throughput": 6.68 | /request_throughput
            "median_tpot_ms": -5 | /median_tpot_ms
            "total_input_tokens": -1 | /total_input_tokens
            "p99_ttft_ms": 97 | /p99_ttft_ms
            "mean_ttft_ms": 80 | /mean_ttft_ms
            "median_e2el_ms": 90 | /median_e2el_ms
            "p99_e2el_ms": 160000 | /p99_e2el_ms
            "request_goodput": 7.25 | /request_goodput
            """)
    void whatNoRunCouldGiveIsAMismatch(String changes, String claim) {
        assertThat(Given.mismatches(read(with(changes)))).contains(claim);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "max_concurrency": 2 | over-the-cap | about 3.996 requests in flight
            "max_concurrency": 2, "mean_e2el_ms": null | over-the-cap | under a cap of 2
            "max_concurrency": 64 | under-the-cap | not 64
            "request_rate": 50 | rate-not-reached | capped at 4 at once, reached 6.66
            "request_rate": 50, "max_concurrency": null | rate-not-reached | Either the server fell behind
            "mean_tpot_ms": 2, "median_tpot_ms": 2 | latency-against-parts | make 200 ms
            "num_prompts": 1100 | failed-requests | 100 of 1100
            "num_prompts": 10000 | mostly-failed | 9000 of 10000
            "num_prompts": 1100, "failed": 0 | unaccounted-requests | It was to send 1100
            "num_prompts": 500 | impossible-counts | to send 500 requests, but counts 1000 as completed.
            "failed": 300 | impossible-counts | and 300 as failed
            "request_rate": 2 | rate-exceeded | 2 requests a second, but completed 6.66
            "mean_ttft_ms": 0.1, "median_ttft_ms": 0.098, "p99_ttft_ms": 0.13, "mean_tpot_ms": 0.01, "median_tpot_ms": 0.01, "mean_e2el_ms": null, "median_e2el_ms": null | times-do-not-fit | but its times make 0.6 ms
            "mean_tpot_ms": 10000, "median_tpot_ms": 10000, "mean_e2el_ms": null, "median_e2el_ms": null, "max_concurrency": null | times-do-not-fit | but the whole run took 150.1 s
            "request_rate": 7, "mean_ttft_ms": 0.1, "median_ttft_ms": 0.098, "p99_ttft_ms": 0.13, "mean_tpot_ms": 0.01, "median_tpot_ms": 0.01, "mean_e2el_ms": 0.6, "median_e2el_ms": 0.598 | times-too-short | these are seconds
            "median_ttft_ms": 0, "std_ttft_ms": 110 | empty-answers | at least half
            "mean_ttft_ms": 600, "median_ttft_ms": 598, "p99_ttft_ms": 700, "mean_tpot_ms": -0.001, "median_tpot_ms": 0 | not-streamed | at 598 ms
            "mean_ttft_ms": 0, "median_ttft_ms": 0, "p99_ttft_ms": 0 | not-streamed | to first token is 0
            """)
    void whatIsOnlyUnlikelyIsAFinding(String changes, String id, String words) {
        Study study = read(with(changes));
        assertThat(study.mismatches()).isEmpty();
        assertThat(warnings(study).getFirst().id()).isEqualTo(id);
        assertThat(warnings(study).getFirst().text()).contains(words);
    }

    @Test
    void aRateThatContradictsTheTotalsGivesWayToThem() {
        assertThat(read(with("\"output_throughput\": 500")).number("tokens_per_s"))
                .isCloseTo(339.72, within(0.005));
    }

    @Test
    void nothingCompletedMeansNoFiguresAndNotZeros() {
        Study study = read("""
                {"num_prompts": 8, "duration": 0.01, "completed": 0, "total_output_tokens": 0, "output_throughput": 0.0, "median_ttft_ms": 0.0}""");
        assertThat(study.answer()).startsWith("Nothing completed. 8 of 8 requests failed.");
        assertThat(study.number("ttft_ms")).isNaN();
        assertThat(study.result().invalid()).isNotEmpty();
    }

    @Test
    void aNullCapIsNoneAndAMissingOneIsUnknown() {
        assertThat(workload(with("\"max_concurrency\": null")).maxConcurrency()).isInfinite();
        assertThat(workload(SOUND.replace("max_concurrency", "other")).maxConcurrency())
                .isNaN();
    }

    @Test
    void aRampHasNoOneRateAndAKeyInTheMetadataIsLeftOut() {
        Study study = read(with("\"ramp_up_strategy\": \"linear\", \"api_key\": \"hunter2\""));
        assertThat(study.result().points().getFirst().workload().requestRate()).isNaN();
        assertThat(study.result().setup().facts()).containsOnlyKeys(Setup.MODEL);
    }

    @Test
    void lengthsAreInferredOnlyFromTotalsThatDivideEvenly() {
        assertThat(workload(SOUND).settings().get("random-input-len")).isEqualTo(new Fact("100", Fact.Basis.INFERRED));
        assertThat(workload(with("\"total_input_tokens\": 100001")).settings()).doesNotContainKey(Workload.DATASET);
        assertThat(workload(with("\"random_input_len\": 101")).settings().get("random-input-len"))
                .isEqualTo(new Fact("101", Fact.Basis.STATED));
    }

    private Workload workload(String text) {
        return read(text).result().points().getFirst().workload();
    }

    @Test
    void metadataSeparatesRunsButDatesAndRunNumbersDoNot() {
        String again = with("\"date\": \"20260202-000000\", \"run_number\": 1, \"acceptance_rate\": 0.71234");
        Study study = read("[" + SOUND + "," + again + "," + with("\"framework\": \"sglang\"") + "]");
        assertThat(study.result().points())
                .extracting(point -> point.runs().size())
                .containsExactly(2, 1);
        assertThat(study.result().points().getLast().setup().value(Setup.ENGINE))
                .isEqualTo("sglang");
        assertThat(study.table("benchmarks").stringColumn("setup").get(2)).isEqualTo("engine: sglang");
    }

    @Test
    void resultsInsideAScriptsOwnObjectsAreFoundAndKeptApart() {
        Study study = read("{\"before\": " + SOUND + ", \"after\": {\"runs\": [" + SOUND + "," + SOUND + "]}}");
        assertThat(study.result().points())
                .extracting(point -> point.runs().size())
                .containsExactly(1, 2);
    }

    @Test
    void aForksTimesInSecondsAreReadAsMilliseconds() {
        Study study = read("""
                {"duration": 80, "completed": 40, "total_output_tokens": 5120, "median_ttft": 1.5, "p99_ttft": 4.5, "median_tpot": 0.05}""");
        assertThat(study.number("ttft_ms")).isEqualTo(1500);
        assertThat(study.number("tpot_ms")).isEqualTo(50);
    }

    @Test
    void sglangsLineGivesItsWorkloadItsServerAndItsOwnTraps() {
        Study study = read("""
                {"backend": "sglang", "dataset_name": "random", "request_rate": Infinity, "max_concurrency": 2, "random_input_len": 128, "random_output_len": 64,
                 "random_range_ratio": 0.0, "server_info": {"model_path": "org/m", "version": "0.5.6", "tp_size": 2, "random_seed": 7},
                 "duration": 10.0, "completed": 50, "total_input_tokens": 3200, "total_output_tokens": 1600, "total_output_tokens_retokenized": 400,
                 "total_throughput": 580.0, "mean_e2e_latency_ms": 400.0, "median_e2e_latency_ms": 390.5, "concurrency": 2.0}""");
        assertThat(study.kind()).startsWith("SGLang");
        assertThat(study.number("latency_ms")).isEqualTo(390.5);
        assertThat(study.result().setup().value(Setup.MODEL)).isEqualTo("org/m");
        assertThat(study.result().setup().value(Setup.ENGINE_FLAGS)).isEqualTo("--tp-size 2");
        assertThat(study.result().points().getFirst().workload().load()).isEqualTo("2 at once");
        assertThat(Given.mismatches(study)).containsExactly("/total_throughput");
        assertThat(warnings(study)).extracting(Finding::id).containsExactly("tokens-not-in-text", "shorter-than-named");
    }

    @Test
    void inferencePerfsTimePerEventIsNotTakenForATimePerToken() {
        String summary = """
                {"load_summary": {"count": 100, "requested_rate": 2},
                 "successes": {"count": 100, "output_len": {"mean": 51}, "throughput": {"requests_per_sec": 2, "output_tokens_per_sec": 102},
                   "latency": {"request_latency": {"mean": 1.1}, "time_to_first_token": {"mean": 0.1, "median": 0.09},
                     "time_per_output_token": {"mean": STEP, "median": STEP}, "inter_token_latency": {"mean": STEP}}},
                 "failures": {"count": 0}}""";
        Study sound = read(summary.replace("STEP", "0.02"));
        assertThat(sound.number("ttft_ms")).isEqualTo(90);
        assertThat(sound.number("tpot_ms")).isEqualTo(20);
        Study halved = read(summary.replace("STEP", "0.01"));
        assertThat(halved.number("tpot_ms")).isNaN();
        assertThat(warnings(halved).getFirst().text()).contains("time per output token is 10 ms", "about 20 ms");
        Study late = read(summary.replace("STEP", "0.01")
                .replace("\"requested_rate\"", "\"schedule_delay\": {\"median\": 3}, \"requested_rate\""));
        assertThat(warnings(late)).extracting(Finding::id).containsExactly("client-fell-behind", "time-per-event");
        assertThat(Given.mismatches(read(summary.replace("STEP", "0.02").replace("102", "110"))))
                .containsExactly("/successes/throughput/output_tokens_per_sec");
    }
}
