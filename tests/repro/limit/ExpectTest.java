package repro.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;
import repro.view.Expectation;

/** {@code repro expect}. */
class ExpectTest {
    private static final String SMALL = "--hardware 3090 --model Llama-3.1-8B --precision Q4_K_M";

    @TempDir
    Path folder;

    @Test
    void theLimitIsTheBandwidthOverWhatATokenReads() {
        Node json = expect("--hardware 3090 --model Llama-3.1-8B --precision BF16 --measured 50");
        double reads = 2 * (8.030 - 128256 * 4096 / 1e9);
        assertThat(json.get("fits").flag()).isTrue();
        assertThat(json.get("weights_gb").number()).isCloseTo(16.06, withinPercentage(0.1));
        assertThat(json.get("limit_tok_s").number()).isCloseTo(936 / reads, withinPercentage(0.1));
        assertThat(json.get("prefill_limit_tok_s").number()).isCloseTo(142e3 / (2 * 6.98), withinPercentage(0.1));
        assertThat(json.get("share_of_limit").number()).isCloseTo(50 * reads / 936, withinPercentage(0.1));
        double[] range = json.get("expected_range_tok_s").numbers();
        assertThat(new double[] {range[0], json.get("expected_tok_s").number(), range[1], 936.1 / reads})
                .isSorted();
        assertThat(json.get("findings").list()).isEmpty();
    }

    @Test
    void streamsShareTheWeightsButNotTheCacheAndHaveNoExpectation() {
        Expectation card = Repro.expect("3090", "Llama-3.1-8B", "BF16");
        Expectation batch = card.at(1000, 48, 32);
        assertThat(batch.limitTokS()).isCloseTo(32 * 936 / (15.01 + 32.0 * 1024 * 131072 / 1e9), withinPercentage(0.1));
        assertThat(batch.expectedTokS()).isNaN();
        assertThat(batch.toString()).containsIgnoringWhitespaces("There is no expectation");
        assertThat(card.at(1000, 48, 128).fits()).isFalse();
        assertThat(card.at(0, 0, 4096).limitTokS()).isCloseTo(142e3 / 15.01, withinPercentage(0.1));
    }

    @Test
    void aSlidingWindowStopsMostOfTheCacheFromGrowing() {
        Expectation card = Repro.expect("H100 SXM", "gemma-3-27b-it", "BF16");
        double cache = (10.0 * 65536 + 52 * 1024) * 2 * 16 * 128 * 2 / 1e9;
        assertThat(card.at(65536, 0, 1).limitTokS()).isCloseTo(3350 / (54.02 + cache), withinPercentage(0.1));
    }

    @Test
    void aSplitByLayersAddsMemoryButNoBandwidth() {
        String two = "--hardware 2x3090 --model Llama-3.1-70B --precision Q4_K_M";
        Node layers = expect(two + " --engine llama.cpp");
        assertThat(layers.get("fits").flag()).isTrue();
        assertThat(expect(two).get("limit_tok_s").number())
                .isEqualTo(2 * layers.get("limit_tok_s").number());
        assertThat(ids(expect(two.replace("2x", "")))).isEqualTo("does-not-fit");
    }

    @ParameterizedTest
    @CsvSource({"9, far-below-expected", "50, ''", "130, ''", "400, above-plain-decoding", "9000, beyond-the-limit"})
    void aMeasuredSpeedIsJudged(String measured, String finding) {
        assertThat(ids(expect(SMALL + " --measured " + measured))).isEqualTo(finding);
    }

    @Test
    void factsCanBeGivenInPlaceOfNames() {
        Node json = expect("--hardware 2xFrobnitz --bandwidth 500 --params 40 --active-params 4 --precision FP16");
        assertThat(json.get("limit_tok_s").number()).isCloseTo(125, withinPercentage(0.1));
        assertThat(json.get("fits").present()).isFalse();
        assertThat(json.get("prefill_limit_tok_s").present()).isFalse();
    }

    @Test
    void anAmbiguousNameSaysHowItWasRead() {
        assertThat(Repro.expect("A100", "Qwen3-8B", "").toString().replaceAll("\\s+", " "))
                .contains("any of A100 SXM 80GB, A100 PCIe 80GB and A100 40GB", "taken for 4 bits");
    }

    @Test
    void thisMachinesBandwidthIsMeasuredAndNeverGroundsForAnAccusation() {
        Node json = expect("--hardware cpu --model Llama-3.1-70B --precision FP32 --measured 1e6");
        assertThat(json.at("/facts/0/basis").text()).isEqualTo("measured");
        assertThat(json.at("/facts/0/bandwidth_gb_s").number()).isPositive();
        assertThat(ids(json)).contains("above-plain-decoding").doesNotContain("beyond");
    }

    @Test
    void aReportKeepsANameAsText() {
        Cli.run("expect", "--hardware", "4090", "--model", "<b>x-7B", "--measured", "50", "--out", folder)
                .exits(0);
        assertThat(Given.text(folder.resolve("report.html")))
                .contains("&lt;b&gt;x-7B", "Memory allows")
                .doesNotContain("<b>x");
        assertThat(folder.resolve("figures/limit.png")).exists();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --hardware 3090 --model Qwen3-8B --measured -5          | --measured must be
            --hardware 3090 --model Qwen3-8B --measured NaN         | --measured must be
            --hardware 0x3090 --model Qwen3-8B                      | number of devices
            --hardware 3090x0 --model Qwen3-8B                      | number of devices
            --hardware 3090 --model Qwen3-8B --precision Q99        | unknown precision
            --hardware 3090 --model Qwen3-8B --max-concurrency 0    | --max-concurrency must be
            --hardware 3090 --model Qwen3-8B --input-len -1         | --input-len
            --hardware 3090 --model Qwen3-8B --bandwidth 0          | --bandwidth must be
            --hardware 3090 --params 3 --active-params 8            | --active-params must be
            --hardware RTX4095 --model Qwen3-8B                     | RTX 4090
            --hardware 3090 --model Qwen3                           | nearest are Qwen3
            --hardware 3090                                         | --model
            """)
    void nonsenseGetsOneLine(String flags, String cause) {
        Cli.run((Object[]) ("expect " + flags).split(" ", -1)).refuses(cause);
    }

    private static Node expect(String flags) {
        return Cli.run(Stream.of(("expect --json " + flags).split(" ", -1)).toArray())
                .exits(0)
                .json();
    }

    static String ids(Node json) {
        return String.join(
                " ",
                json.get("findings").list().stream()
                        .map(finding -> finding.get("id").text())
                        .filter(id -> id.matches(
                                "beyond-the-limit|above-plain-decoding|does-not-fit|far-below-expected|limit-unknown"))
                        .toList());
    }
}
