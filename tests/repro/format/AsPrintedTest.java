package repro.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Source;
import repro.format.claim.ClaimFile;
import repro.format.llamabench.LlamaBench;
import repro.result.Point;
import repro.result.Setup;
import repro.study.Study;
import repro.testing.Cli;
import repro.testing.Given;

/** Figures and settings mean what their publisher printed or typed. */
class AsPrintedTest {
    private static final Path LLAMA = Path.of("tests/fixtures/llama-bench/smollm2.json");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"40.3,5.0,0", "40,5.0,0", "40.3,5,0", "40.3,5.1,1", "40.30,5.00,1", "40.3,6,1"})
    void aRateIsAllowedItsLastDigit(String seconds, String rate, int mismatches) {
        Study table = Texts.console("""
                ============ Serving Benchmark Result ============
                Successful requests: 200
                Benchmark duration (s): %s
                Request throughput (req/s): %s
                ==================================================
                """.formatted(seconds, rate));
        assertThat(table.mismatches()).hasSize(mismatches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"""
                {"completed": 200, "duration": 40.3, "total_input_tokens": 9, "total_output_tokens": 200, "output_throughput": RATE,
                 "median_tpot_ms": 5.04, "p99_tpot_ms": 5.0}""", """
                {"load_summary": {"count": 200}, "benchmark_time_seconds": 40.3, "failures": {"count": 0},
                 "successes": {"count": 200, "throughput": {"requests_per_sec": RATE}, "latency": {"request_latency": {"mean": 1.1}}}}""", """
                {"request_count": {"unit": "requests", "avg": 200}, "benchmark_duration": {"unit": "sec", "avg": 40.3},
                 "request_throughput": {"unit": "requests/sec", "avg": 5.0}, "request_latency": {"unit": "ms", "avg": 900.5},
                 "total_osl": {"unit": "tokens", "avg": 200}, "output_token_throughput": {"unit": "tokens/sec", "avg": RATE}}"""})
    void soIsOneInJson(String json) {
        Cli.run(
                        "audit",
                        Given.file(folder.resolve("a.json"), json.replace("RATE", "5.0")),
                        "--out",
                        folder.resolve("a"))
                .exits(0);
        Cli.run(
                        "audit",
                        Given.file(folder.resolve("b.json"), json.replace("RATE", "5.2")),
                        "--out",
                        folder.resolve("b"))
                .exits(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Metrics", "Result"})
    void aSteadyStateBlockIsPartOfItsRun(String word) {
        String run = Texts.vllm() + """
                ============ Steady-State %s =============
                Window:                             1.0s -> 7.0s  (6.0s)
                Request throughput (req/s):         5.20
                Output token throughput (tok/s):    83.20
                Total token throughput (tok/s):     416.00
                Mean TTFT (ms):                     190.00
                ===============================================
                """.formatted(word);
        assertThat(Texts.console(run + run).result().points()).singleElement().satisfies(point -> {
            assertThat(point.runs()).hasSize(2);
            assertThat(point.value("output_throughput")).isEqualTo(80);
        });
    }

    @Test
    void sglangsLimitsAreReadFromItsTuples() {
        String logged = "Namespace(backend='sglang', dataset_name='sharegpt', num_prompts=40, max_concurrency=4,"
                + " disable_ignore_eos=False, goodput=[('ttft', 500.0), ('tpot', 50.0)])\n";
        assertThat(Texts.console(logged + Texts.SGLANG)
                        .result()
                        .points()
                        .getFirst()
                        .workload()
                        .setting("goodput"))
                .isEqualTo("ttft:500.0 tpot:50.0");
    }

    @Test
    void aClaimsYamlIsReadAsItWasTyped() {
        Point point = claim("""
                setup: {engine: 0.10, model: 007, gpu: no}
                workload: {seed: 010, ignore-eos: no}
                points: [{max_concurrency: 0100, request_rate: .inf, output_throughput: [0100, 1_00, 1e2, 0100.0]}]
                """);
        assertThat(point.workload().load()).isEqualTo("100 at once");
        assertThat(point.runs()).hasSize(4).allMatch(run -> run.value("output_throughput") == 100);
        assertThat(point.setup().facts().values()).extracting("value").containsExactly("0.10", "no", "007");
        assertThat(point.workload().settings().values()).extracting("value").containsExactly("false", "10");
    }

    @ParameterizedTest
    @CsvSource({"0x64,a number", "0b11,a number", "1:40,a number", "*a,write out what *a"})
    void yamlsOtherNumbersAreRefused(String value, String cause) {
        assertThatThrownBy(() -> claim("points:\n- duration: &a 5\n  output_throughput: " + value))
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({"1,1 run of", "3,3 runs of"})
    void aRunOfLlamaBenchMakesAllItsTestsAndALibraryIsNoHardware(int runs, String counted) {
        Path file = Given.file(folder.resolve("runs.json"), Given.text(LLAMA).repeat(runs));
        Cli.run("compare", file, LLAMA, "--out", folder.resolve("out")).exits(0);
        assertThat(Given.text(folder.resolve("out/report.md")))
                .contains(counted)
                .doesNotContain(6 * runs + " runs of");
        assertThat(new LlamaBench().read(Source.of(file)).result().setup().value(Setup.CPU))
                .isEqualTo("Intel(R) Xeon(R) Processor @ 2.60GHz");
    }

    private static Point claim(String yaml) {
        return new ClaimFile()
                .read(Source.of("claim.yaml", yaml))
                .result()
                .points()
                .getFirst();
    }
}
