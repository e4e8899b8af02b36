package repro.rerun;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Node;
import repro.format.Texts;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

/** From a published file to a plan, and on to a verdict. */
class RerunTest {
    static final List<String> TOKENIZER = List.of("--tokenizer", "tests/fixtures/workloads/tiny-tokenizer");

    private static final String COMMAND =
            "vllm bench serve --random-input-len 64 --random-output-len 16 --num-prompts 40 --max-concurrency 4 --seed 5\n";
    private static final String OLD_TABLE = Texts.vllm(4, 200, 40).replaceAll("(Failed|Peak|Maximum).*\n", "");

    @TempDir
    Path folder;

    private Cli rerun(String text, Object... args) {
        return Cli.run(
                "rerun",
                Given.file(folder.resolve("published.txt"), text),
                TOKENIZER,
                "--out",
                folder.resolve("out"),
                List.of(args));
    }

    private Cli dryRun(String text, String flags) {
        return rerun(text, (Object[]) (flags + " --dry-run --json").strip().split(" "));
    }

    static String facts(Cli cli) {
        return cli.exits(0).json().get("facts").list().stream()
                .map(fact -> fact.get("flag").text() + " " + fact.get("value").text() + " "
                        + fact.get("basis").text())
                .collect(Collectors.joining("\n"));
    }

    @Test
    void thePlanSaysHowEachFactIsKnownAndWhetherTheTokensAddUp() {
        Cli plan = dryRun(COMMAND + Texts.vllm(4, 200, 40), "--temperature 0");
        assertThat(facts(plan))
                .contains(
                        "--random-input-len 64 stated",
                        "--seed 5 stated",
                        "--random-range-ratio 0 assumed",
                        "--temperature 0 given");
        assertThat(plan.json().get("units").list()).hasSize(3);
        assertThat(plan.json().get("duration_s").number()).isPositive();
        assertThat(folder.resolve("out")).doesNotExist();

        // The test's tokenizer is too small to fit a prompt to its length, so its total is not 40 times 64.
        int total = plan.json().at("/input_tokens/0/regenerated").integer();
        assertThat(plan.findings())
                .contains("have %d input tokens and the file has 2560: %d more".formatted(total, total - 2560));
        assertThat(dryRun(COMMAND + Texts.vllm(4, 200, 40).replace("2560", "" + total), "")
                        .findings())
                .contains("exactly the published total_input_tokens, " + total);
    }

    @Test
    void aMissingFactNamesItsFlagAndAFlagSuppliesIt() {
        rerun(OLD_TABLE)
                .refuses(
                        "give --max-concurrency N, or --request-rate R (inf sends all at once); its figures show about 4 in flight");
        assertThat(facts(dryRun(OLD_TABLE + OLD_TABLE, "--max-concurrency 4,8")))
                .contains(
                        "--max-concurrency 4, 8 given", "--random-input-len 64 inferred", "--request-rate inf assumed");
        assertThat(facts(dryRun(Texts.vllm(40, 200, 40).replaceAll("(Failed|Peak|Maximum).*\n", ""), "")))
                .contains("--request-rate inf inferred");
        rerun("points: [{max_concurrency: 1, output_throughput: 95}]")
                .refuses("give --random-input-len N and --random-output-len N");
        rerun(Texts.vllm(4, 200, 40).replaceAll("\\d+\\.\\d\\d", "xxx")).refuses("no valid figure");
    }

    @Test
    void anotherToolsLengthsAreMatchedAndItsTextIsSaidToDiffer() {
        Cli plan = dryRun(
                COMMAND.replace("vllm bench serve", "python -m sglang.bench_serving --dataset-name random")
                        + Texts.SGLANG,
                "");
        assertThat(facts(plan))
                .contains(
                        "--random-input-len 33 inferred",
                        "--random-output-len 9 inferred",
                        "--max-concurrency 4 stated");
        assertThat(plan.findings()).contains("The text differs");
    }

    @Test
    void eachPointsDatasetIsNamedAndPointsLeftOutBringNoWarning() {
        String command = COMMAND.replace("vllm bench serve", "python -m sglang.bench_serving");
        String two = command.replace("--seed", "--dataset-name random --seed") + Texts.SGLANG.replace("355", "100")
                + "python -m sglang.bench_serving --num-prompts 40 --max-concurrency 5\n"
                + Texts.SGLANG.replace("    4\n", "    5\n");
        Cli both = dryRun(two, "");
        assertThat(facts(both))
                .contains("--dataset-name random (point 1) stated", "--dataset-name random (point 2) assumed");
        assertThat(both.findings()).contains("sharegpt prompts", "more tokens than its text");
        assertThat(dryRun(two, "--point 2").findings())
                .contains("sharegpt prompts")
                .doesNotContain("more tokens than its text");
    }

    @Test
    void answersThatStoppedEarlyAndTheOldRangeRatioAreRecognised() {
        String table = Texts.vllm(4, 200, 40);
        assertThat(facts(dryRun(COMMAND.replace("output-len 16", "output-len 32") + table, "")))
                .contains("--random-output-len 16 inferred");
        assertThat(facts(dryRun(COMMAND.replace("--seed 5", "--random-range-ratio 1.0") + table, "")))
                .contains("--vllm-release 0.8.3 inferred");
    }

    @Test
    void pointsOfAnotherSetUpAreLeftOutAndNamed() {
        String claim = """
                command: --random-input-len 8 --num-prompts 4
                points:
                  - {max_concurrency: 1, output_throughput: 95, setup: {gpu: A}}
                  - {max_concurrency: 2, output_throughput: 99, setup: {gpu: B}}
                """;
        assertThat(dryRun(claim, "").findings()).contains("leaves out 1 point (2)");
        assertThat(facts(dryRun(claim, "--point 2"))).contains("--max-concurrency 2 stated");
        rerun(claim, "--point", 3).refuses("from 1 to 2");
    }

    @Test
    void aSuitesOwnRecordIsRerunByThatSuite() {
        Node json = Cli.run("rerun", Given.QWEN, "--dry-run", "--json").exits(0).json();
        assertThat(json.get("suite").text()).isEqualTo("qwen-b70");
        assertThat(json.get("units").list()).hasSize(3);
    }

    @Test
    void llamaBenchGetsTheCommandsThatCompareTakes() {
        Node json = Cli.run("rerun", "tests/fixtures/llama-bench/smollm2.json", "--json")
                .exits(0)
                .json();
        assertThat(json.get("commands").texts())
                .containsExactly(
                        "llama-bench -m MODEL.gguf -ngl 99 -fa 0 -t 1 -p 16 -n 4 -pg 8,2 -o jsonl >> rerun.jsonl",
                        "llama-bench -m MODEL.gguf -ngl 99 -fa 0 -t 1 -d 8 -p 16 -n 4 -pg 8,2 -o jsonl >> rerun.jsonl");
        assertThat(json.get("compare").text()).endsWith("smollm2.json rerun.jsonl");
    }

    @Test
    @Tag("slow")
    void aFarSlowerServerIsNotReproducedAndResumingGivesTheSameVerdict() {
        String claim = """
                command: vllm bench serve --random-input-len 8 --random-output-len 4 --num-prompts 4
                points:
                  - {max_concurrency: 1, output_throughput: 1000, median_ttft_ms: 1}
                  - {max_concurrency: 2, output_throughput: 2000, median_ttft_ms: 1}
                """;
        try (ScriptedServer server = ScriptedServer.steady(0.02)) {
            Node json = rerun(claim, "--url", server.url(), "--same-setup", "--json")
                    .exits(1)
                    .json();
            assertThat(json.get("verdict").text()).isEqualTo("not-reproduced");
            assertThat(json.get("points").list())
                    .map(point -> point.get("repeats").integer() + " "
                            + point.get("verdict").text())
                    .containsExactly("1 not-reproduced", "1 not-reproduced");
            assertThat(json.at("/rounds/stopped").text()).isEqualTo("settled");
            Given.file(folder.resolve("published.txt"), "");
            assertThat(Cli.run("resume", folder.resolve("out"), "--json")
                            .exits(1)
                            .json()
                            .get("ratios")
                            .json())
                    .isEqualTo(json.get("ratios").json());
            assertThat(Given.text(folder.resolve("out/report.md")))
                    .contains("How the workload was recovered", "random-input-len");
        }
    }

    @Test
    @Tag("slow")
    void withoutAVouchOrWithAScaledDownRateThereIsNoVerdict() {
        String claim =
                "points: [{request_rate: 40, num_prompts: 5000, input_len: 8, output_len: 2, output_throughput: 9000}]";
        try (ScriptedServer server = ScriptedServer.steady(0.001)) {
            Cli unvouched = rerun(claim, "--url", server.url(), "--num-prompts", 4, "--repeat", 1, "--json");
            assertThat(unvouched.exits(0).json().get("verdict").text()).isEqualTo("not-comparable");
            Cli quick = Cli.run(
                    "rerun",
                    folder.resolve("published.txt"),
                    TOKENIZER,
                    "--url",
                    server.url(),
                    "--quick",
                    "--same-setup",
                    "--repeat",
                    1,
                    "--json",
                    "--out",
                    folder.resolve("quick"));
            assertThat(quick.exits(0).json().get("verdict").text()).isEqualTo("not-comparable");
            assertThat(Stream.of("out", "quick")
                            .map(run -> Given.json(folder.resolve(run + "/run.json"))
                                    .at("/plan/workload/first_variant")
                                    .integer()))
                    .as("each rerun has prompts of its own, which a running server cannot have cached")
                    .doesNotContain(0)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    @Tag("installed")
    void aFiveLineClaimReachesAVerdictOnTheBuiltInEngine() {
        Path claim = Given.file(folder.resolve("claim.yaml"), """
                source: https://example.org/post
                setup: {model: HuggingFaceTB/SmolLM2-135M-Instruct}
                command: vllm bench serve --random-input-len 16 --random-output-len 8 --num-prompts 3
                points:
                  - {max_concurrency: 1, output_throughput: 100000}
                """);
        Node json = Cli.run("rerun", claim, "--same-setup", "--json", "--out", folder.resolve("out"))
                .exits(1)
                .json();
        assertThat(json.get("verdict").text()).isEqualTo("not-reproduced");
        assertThat(json.at("/points/0/completed").integer()).isEqualTo(3);
    }
}
