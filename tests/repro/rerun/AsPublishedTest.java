package repro.rerun;

import static org.assertj.core.api.Assertions.assertThat;
import static repro.rerun.RerunTest.TOKENIZER;
import static repro.rerun.RerunTest.facts;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.base.Node;
import repro.format.Texts;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

/** A rerun sends and launches what its publisher did, or says where it does not. */
class AsPublishedTest {
    private static final String POINT =
            "points: [{max_concurrency: 1, input_len: 8, output_len: 2, num_prompts: 2, output_throughput: 95}]\n";
    private static final String TOTALS = """
            "max_concurrency": 1, "request_rate": "inf", "completed": 3, "duration": 3, "total_input_tokens": 64, "total_output_tokens": 12""";

    @TempDir
    Path folder;

    private Path published(String text) {
        return Given.file(folder.resolve("published.txt"), text);
    }

    private Cli plan(String text, String... flags) {
        return Cli.run("rerun", published(text), TOKENIZER, "--dry-run", "--json", List.of(flags));
    }

    private String command(String text, String... flags) {
        return plan(text, flags).exits(0).json().get("command").text();
    }

    @Test
    @Tag("installed")
    void aGatedTokenizerStopsARerunAndIsNamedByBench() {
        Path file = published("vllm bench serve --model acme/gated --random-input-len 64 --random-output-len 16"
                + " --num-prompts 40 --max-concurrency 4\n" + Texts.vllm(4, 200, 40));
        try (ScriptedServer server = ScriptedServer.steady(0)
                .page("/acme/gated/resolve/main/tokenizer.json", call -> call.send(401, "text/plain", new byte[0]))) {
            Map<String, String> env = Map.of(
                    "HF_ENDPOINT", server.url(), "HF_HOME", folder.resolve("hf").toString());
            Cli rerun = Cli.spawn(env, "rerun", file, "--url", server.url(), "--out", folder.resolve("rerun"));
            assertThat(rerun.exits(2).err()).contains("acme/gated", "HF_TOKEN", "--tokenizer");
            assertThat(server.posts).allMatch(ScriptedServer.Call::warmUp);
            // A run that judges nobody goes on, and says with what.
            Cli bench = Cli.spawn(
                    env,
                    "bench",
                    "--model",
                    "acme/gated",
                    "--num-prompts",
                    2,
                    "--random-input-len",
                    8,
                    "--repeat",
                    1,
                    "--url",
                    server.url(),
                    "--json",
                    "--out",
                    folder.resolve("bench"));
            assertThat(bench.err()).contains("tokenizer of HuggingFaceTB/SmolLM2", "HF_TOKEN");
            assertThat(bench.findings()).contains("lengths are approximate");
        }
    }

    @Test
    void withoutThePublishedTokenizerNoTotalIsConfirmed() {
        Cli plan = Cli.run("rerun", published(Texts.vllm(4, 200, 40)), "--random-input-len", 64, "--dry-run", "--json");
        assertThat(plan.exits(0).json().get("input_tokens").list()).isEmpty();
        assertThat(plan.findings()).contains("tokenizer was not found");
    }

    @Test
    void theTemperatureIsZeroWhereTheToolSentThat() {
        String dated = "{\"date\": \"%s-120000\", \"failed\": 0, " + TOTALS + "}";
        assertThat(List.of(
                        Texts.SGLANG,
                        Texts.vllm(4, 200, 40).replaceAll("(Failed|Peak).*\n", ""),
                        dated.formatted("20251201"),
                        "setup: {engine: vLLM v0.14.1}\n" + POINT))
                .allSatisfy(text -> assertThat(facts(plan(text))).contains("--temperature 0 inferred"));
        assertThat(List.of(dated.formatted("20260601"), "setup: {engine: vllm 0.15.0}\n" + POINT))
                .allSatisfy(text -> assertThat(facts(plan(text))).doesNotContain("--temperature"));
        assertThat(facts(plan("python -m sglang.bench_serving --temperature 0.7 --max-concurrency 4\n" + Texts.SGLANG)))
                .contains("--temperature 0.7 stated");
    }

    @Test
    void sglangsWholeCommandGoesToSglangAlone() {
        String flags =
                "--tp 2 --speculative-eagle-topk 4 --cuda-graph-bs 1" + " 16".repeat(250) + " --context-length 4096";
        String file = """
                {"backend": "sglang", "total_output_tokens_retokenized": 12, %s, "server_info": {"version": "0.5.23", "model_path": "acme/m",
                 "launch_command": "--model-path acme/m --port 1 --api-key theirs --json-model-override-args {\\"a\\": 1} %s"}}
                """.formatted(TOTALS, flags);
        assertThat(command(file, "--engine", "sglang", "--serve-flags", "--", "--context-length", "99"))
                .contains("--json-model-override-args '{\"a\": 1}' " + flags + " --context-length 99")
                .doesNotContain("theirs", "--tp-size");
        plan(file, "--engine", "vllm", "--serve-flags").refuses("its flags are for sglang 0.5.23");
        plan(file, "--engine-cmd", "vllm serve m --port {port}", "--serve-flags")
                .refuses("cannot pass them to vllm");
        plan(file, "--serve-flags").refuses("cannot pass them to builtin");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "gpu: 8 x H100|vllm|--tensor-parallel-size 8",
                "gpu: RTX 4090 x2|sglang|--tp-size 2",
                "gpu: 8xH100, engine_flags: -tp 4 -dp 2|vllm|--tensor-parallel-size 4",
                "gpu: 8xH100, engine_flags: --data-parallel-size 8|vllm|",
                "gpu: MI300X|vllm|"
            })
    void theModelIsSplitAsItWas(String setup, String engine, String flag) {
        assertThat(command("setup: {" + setup + "}\n" + POINT, "--engine", engine)
                        .replaceFirst(".*?(--(tensor-parallel|tp)-size \\d+|$).*", "$1"))
                .isEqualTo(flag == null ? "" : flag);
    }

    @Test
    void whatIsNotLaunchedAsPublishedIsNamed() {
        Cli plan = plan("""
                {"hw": "h200", "model": "/weights/big", "tp": 4, "ep": 4, "disagg": false, "conc": 4, "isl": 8, "osl": 2,
                 "tput_per_gpu": 50.5, "output_tput_per_gpu": 10.1}""", "--engine", "vllm", "--same-setup");
        assertThat(plan.exits(0).json().get("command").text()).contains("--tensor-parallel-size 4");
        assertThat(plan.findings()).contains("had ep 4, which", "The published model is big, and this run loads");
    }

    @Test
    void aRealFileOfSglangIsPlannedWithItsLengthsAndLimits() {
        assertThat(facts(plan(Given.text(Path.of("tests/fixtures/sglang/details.jsonl")))))
                .contains("--each-input-len", "--each-output-len", "--temperature 0 inferred");
        assertThat(facts(plan(Given.text(Path.of("tests/fixtures/sglang/goodput.jsonl")))))
                .contains("--goodput ttft:");
    }

    @Test
    @Tag("slow")
    void eachRequestHasItsPublishedLengthsAndTheVendorsTime() {
        Path file = published("{" + TOTALS + """
                , "input_lens": [4, 50, 10], "output_lens": [2, 7, 3], "ttfts": [0.1, 0.1, 0.1], "itls": [[0.1], [0.1], [0.1]]}""");
        Path out = folder.resolve("out");
        try (ScriptedServer server = ScriptedServer.steady(0.002)) {
            Cli.run("rerun", file, TOKENIZER, "--url", server.url(), "--repeat", 1, "--seed", 5, "--out", out);
            List<ScriptedServer.Call> sent =
                    server.posts.stream().filter(call -> !call.warmUp()).toList();
            assertThat(sent).map(ScriptedServer.Call::maxTokens).containsExactly(2, 7, 3);
            // A running server gets other prompts each time, and this tiny tokenizer cannot fit them all to a length.
            // DatasetsTest holds seeded prompts to the flag.
            assertThat(Given.json(out.resolve("record.json")).json().findValuesAsText("each-input-len"))
                    .containsOnly("4 50 10");
            assertThat(sent).allMatch(call -> call.body().path("temperature").asDouble(1) == 0);
        }
        assertThat(facts(plan(Given.text(out.resolve("vllm.jsonl")))))
                .contains("--seed 5 stated", "--temperature 0 stated");
        assertThat(Given.json(out.resolve("run.json"))
                        .at("/plan/request_limit_s")
                        .number())
                .isEqualTo(21_600);
        Cli.run("resume", out, "--timeout", 0).refuses("above 0");
        Cli.run("resume", out, "--timeout", 7);
        Node saved = Given.json(out.resolve("run.json")).get("plan");
        assertThat(List.of(
                        saved.get("request_limit_s").number(),
                        saved.get("startup_limit_s").number()))
                .containsExactly(7.0, 1800.0);
    }
}
