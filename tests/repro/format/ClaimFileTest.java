package repro.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.Repro;
import repro.base.Fmt;
import repro.format.claim.ClaimWriter;
import repro.result.Point;
import repro.result.Result;
import repro.result.Setup;
import repro.testing.Cli;
import repro.testing.Given;

/** The claim file, as typed and as written. */
class ClaimFileTest {
    static final String CLAIM = """
            source: https://example.org/post
            setup: {gpu: NVIDIA H100 80GB HBM3, model: Qwen/Qwen2.5-7B-Instruct, engine: vllm 0.24.0}
            serve: vllm serve Qwen/Qwen2.5-7B-Instruct --max-num-seqs 4
            command: vllm bench serve --model Qwen/Qwen2.5-7B-Instruct --dataset-name random --random-input-len 512 --num-prompts 40
            points:
              - {max_concurrency: 1, output_throughput: 95, median_ttft_ms: 120}
              - {max_concurrency: 4, output_throughput: [340, 352, 349], median_ttft_ms: 180}   # a list is repeats
            """;

    @TempDir
    Path folder;

    private Result read(String text) {
        return Repro.read(Given.file(folder.resolve("typed.yaml"), text)).result();
    }

    @Test
    void theCommandGivesWhatThePointsLeaveOut() {
        Result result = read(CLAIM);
        assertThat(result.points())
                .extracting(point -> point.workload().load() + "; "
                        + point.workload().lengths() + "; " + Fmt.number(point.value("output_throughput")))
                .containsExactly("one at a time; 512 tokens in, 128 out; 95", "4 at once; 512 tokens in, 128 out; 347");
        assertThat(result.points().getLast().values("output_throughput")).containsExactly(340, 352, 349);
        assertThat(result.points().getLast().values("median_ttft_ms")).containsExactly(180);
        assertThat(result.setup().value(Setup.ENGINE)).isEqualTo("vllm 0.24.0");
        assertThat(result.setup().value(Setup.ENGINE_FLAGS)).isEqualTo("--max-num-seqs 4");
    }

    @Test
    void jsonAndEveryStyleOfYamlAgree() {
        List<Point> expected =
                read("points: [{request_rate: inf, output_throughput: 95}]").points();
        assertThat(expected.getFirst().json().get("request_rate").asText()).isEqualTo("inf");
        for (String text : List.of(
                "{\"points\": [{\"request_rate\": \"inf\", \"output_throughput\": 95}]}",
                "```yaml\npoints: [{request_rate: inf, output_throughput: 95}]\n```\n",
                "\ufeff---\r\npoints:\r\n\r\n- output_throughput: '95'\r\n  request_rate: .inf\r\n  median_ttft_ms: null\r\n")) {
            assertThat(read(text).points()).isEqualTo(expected);
        }
        assertThat(read(CLAIM.replace("340, 352, 349", "340,352,349"))).isEqualTo(read(CLAIM));
        assertThat(read(CLAIM.replace("command: ", "command: |\n  ").replace(" --num", " \\\n    --num")))
                .isEqualTo(read(CLAIM));
    }

    @Test
    void eachMistakeGetsOneLineThatNamesIt() {
        Map.ofEntries(
                        Map.entry(
                                CLAIM.replace("median_ttft_ms: 120", "median_tftt_ms: 120"),
                                "'median_tftt_ms' in /points/0; did you mean 'median_ttft_ms'?"),
                        Map.entry(
                                CLAIM.replace("{max_concurrency: 1", "{concurrency: 1"),
                                "did you mean 'max_concurrency'?"),
                        Map.entry(CLAIM.replace("points:", "pionts:"), "did you mean 'points'?"),
                        Map.entry(CLAIM.replace("{gpu", "{gpus"), "did you mean 'gpu'?"),
                        Map.entry(
                                "{\"source\": \"a\", \"point\": [{\"output_throughput\": 1}]}",
                                "did you mean 'points'?"),
                        Map.entry(CLAIM.replace("95", "95 tok/s"), "/points/0/output_throughput should be a number"),
                        Map.entry(CLAIM.replace("95", "-95"), "/points/0/output_throughput should be a number"),
                        Map.entry(CLAIM.replace("95", "1,095"), "without a comma"),
                        Map.entry(CLAIM.replace("340, 352, 349", "1,250, 1,260"), "without a comma"),
                        Map.entry(CLAIM.replace("340, 352, 349", "1,250"), "without a comma"),
                        Map.entry(CLAIM.replace("120}", "120"), "near line"),
                        Map.entry(CLAIM + "source: again\n", "twice the key 'source'"),
                        Map.entry("points: []", "/points should be a list"),
                        Map.entry("points: [{max_concurrency: 4}]", "a point with a figure"),
                        Map.entry("points: [{tokens_per_s: 4}]", "a server's rate is output_throughput"))
                .forEach((text, message) -> Cli.run(
                                "audit", Given.file(folder.resolve("bad.yaml"), text), "--out", folder.resolve("out"))
                        .refuses(message));
    }

    @Test
    void auditWritesAClaimAndNeverReplacesOneThatWasEdited() {
        Path out = folder.resolve("out");
        Path claim = out.resolve("claim.yaml");
        Cli.run("audit", Given.file(folder.resolve("a.txt"), Texts.vllm()), "--out", out)
                .exits(0);
        Cli second = Cli.run("audit", Given.file(folder.resolve("b.txt"), Texts.SGLANG), "--out", out, "--json");
        assertThat(Cli.run("audit", claim, "--out", folder.resolve("back"), "--json")
                        .json()
                        .get("points")
                        .json())
                .map(Texts::anywhere)
                .containsExactly(
                        Texts.anywhere(second.json().get("points").json().get(0)));

        String edited = Given.text(claim) + "serve: vllm serve acme/small\n";
        Cli.run("audit", Given.file(claim, edited), "--out", out).exits(0);
        assertThat(claim).hasContent(edited);
    }

    @Test
    void whatIsWrittenReadsBackToTheSamePoints() {
        for (String text : List.of(
                CLAIM,
                Texts.COMMAND + Texts.vllm() + Texts.vllm(4, 210, 41) + "\nThen:\n" + Texts.SGLANG,
                LlamaBenchTest.fixture("json").repeat(2),
                InferenceXTest.ROWS,
                "setup: {model: \"a: [b] # \\\"c\\\" é\"}\npoints: [{mean_ttft_ms: [0.00001, null, 3]}]")) {
            Result first = read(text);
            Result second = read(ClaimWriter.yaml(first, "name: x"));
            assertThat(second.points().stream().map(Point::json).map(Texts::anywhere))
                    .isEqualTo(first.points().stream()
                            .map(Point::json)
                            .map(Texts::anywhere)
                            .toList());
            assertThat(second.points().getFirst().setup().value(Setup.MODEL))
                    .isEqualTo(first.points().getFirst().setup().value(Setup.MODEL));
        }
    }
}
