package repro.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.Repro;
import repro.base.Clock;
import repro.base.Node;
import repro.base.Source;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

/** Whole runs against servers whose counts are missing or wrong: what reaches the figures, the files and the report. */
class MiscountingServersTest {
    private static final String HIDDEN =
            "\"completion_tokens\":160,\"completion_tokens_details\":{\"reasoning_tokens\":40}";

    @TempDir
    Path folder;

    /** Streams so many chunks of the letter "a", which is one token, and ends with this usage. */
    private static ScriptedServer streaming(int chunks, String usage) {
        return new ScriptedServer(call -> stream(call, chunks, usage));
    }

    private static void stream(ScriptedServer.Call call, int chunks, String usage) throws IOException {
        call.start(200, "text/event-stream");
        for (int i = 0; i < chunks; i++) {
            Clock.sleep(call.warmUp() ? 0 : 0.002);
            call.event("{\"choices\":[{\"delta\":{\"content\":\" a\"}}]}");
        }
        end(call, usage);
    }

    private static void end(ScriptedServer.Call call, String usage) throws IOException {
        call.event("{\"choices\":[{\"delta\":{},\"finish_reason\":\"length\"}],\"usage\":{" + usage + "}}");
        call.event("[DONE]");
    }

    private Cli run(ScriptedServer server, Object... args) {
        return Cli.run(List.of(args), "--url", server.url(), "--json", "--out", folder.resolve("run"));
    }

    private Cli bench(ScriptedServer server, int outputLen) {
        return run(
                server,
                "bench",
                "--tokenizer",
                "tests/fixtures/workloads/tiny-tokenizer",
                "--backend",
                "openai-chat",
                "--random-input-len",
                200,
                "--random-output-len",
                outputLen,
                "--num-prompts",
                3,
                "--max-concurrency",
                1,
                "--repeat",
                1);
    }

    private Node vllmLine() {
        return Source.of(folder.resolve("run/vllm.jsonl")).json();
    }

    @Test
    void anAnswerWithNoUsageHasTheTokensOfItsText() {
        try (ScriptedServer server = streaming(16, "")) {
            assertThat(bench(server, 128).findings()).contains("counted no tokens", "3 of 3 answers ended before");
        }
        assertThat(vllmLine().get("total_output_tokens").integer()).isEqualTo(48);
    }

    @Test
    void aSearchFindsNoCapacityUnderALimitPerTokenThatItCannotCheck() {
        try (ScriptedServer server = new ScriptedServer(call -> {
            call.start(200, "text/event-stream");
            Clock.sleep(0.1);
            call.event("{\"choices\":[{\"delta\":{\"tool_calls\":[{\"function\":{\"arguments\":\" a a\"}}]}}]}");
            end(call, "\"completion_tokens\":20");
        })) {
            Cli search = run(
                    server,
                    "bench",
                    "--tokenizer",
                    "tests/fixtures/workloads/tiny-tokenizer",
                    "--backend",
                    "openai-chat",
                    "--random-input-len",
                    200,
                    "--random-output-len",
                    20,
                    "--find-rate",
                    "--goodput",
                    "tpot:2",
                    "--repeat",
                    1);
            assertThat(search.findings()).contains("5 answers had no time per token", "were in no chunk");
            assertThat(Repro.read(folder.resolve("run")).answer()).contains("No rate kept");
        }
    }

    @Test
    void aCountInDoubtGivesNoThroughputAnywhere() {
        try (ScriptedServer server = streaming(16, "\"completion_tokens\":12800")) {
            Cli run = bench(server, 128);
            assertThat(run.findings()).contains("in doubt", "counted 12800 tokens, but streamed 16 chunks");
            Node point = run.json().at("/points/0");
            assertThat(List.of("output_throughput", "median_tpot_ms"))
                    .noneMatch(key -> point.get(key).present());
            assertThat(List.of("request_throughput", "median_ttft_ms", "median_e2el_ms"))
                    .allMatch(key -> point.get(key).present());
        }
        assertThat(folder.resolve("run/vllm.jsonl")).isEmptyFile();
        assertThat(Given.text(folder.resolve("run/report.md"))).doesNotContain("NaN");
        assertThat(Repro.read(folder.resolve("run")).mismatches()).isEmpty();
    }

    @Test
    void anIgnoredLimitAndACutPromptAreNamed() {
        try (ScriptedServer server = streaming(60, "\"completion_tokens\":60,\"prompt_tokens\":160")) {
            assertThat(bench(server, 10).findings())
                    .contains("60 tokens came where max_completion_tokens was 10", "cut the prompts to 160 tokens");
        }
    }

    @Test
    void theWarmUpIsNoLongerThanTheAnswersThatTheTimeLimitWasSetFor() {
        try (ScriptedServer server = streaming(4, "\"completion_tokens\":4")) {
            bench(server, 4);
            assertThat(server.posts)
                    .anyMatch(ScriptedServer.Call::warmUp)
                    .allMatch(call -> call.body().get("max_completion_tokens").asInt() <= 4);
        }
    }

    @Test
    void vllmsFileStartsAtTheFirstDeltaThatVllmWouldTime() {
        try (ScriptedServer server = new ScriptedServer(call -> {
            call.start(200, "text/event-stream");
            for (String delta :
                    List.of("\"role\":\"assistant\",\"content\":\"\"", "", "\"content\":\"\"", "\"content\":\"a\"")) {
                call.event("{\"choices\":[{\"delta\":{" + delta + "},\"token_ids\":[7]}]}");
            }
            end(call, "\"completion_tokens\":4");
        })) {
            bench(server, 4);
        }
        assertThat(Given.json(folder.resolve("run/record.json"))
                        .at("/runs/0/requests/0/chunks_us")
                        .numbers())
                .hasSize(4);
        assertThat(vllmLine().at("/itls/0").numbers()).hasSize(1);
    }

    @Test
    void theLoadSuiteLeavesHiddenReasoningOutOfItsPace() {
        try (ScriptedServer server = streaming(120, HIDDEN)) {
            assertThat(run(server, "vllm-load", "--pattern", "burst_2", "--seeds", 1, "--window", 0.2)
                            .findings())
                    .contains("40 of its 160 tokens");
        }
        assertThat(Repro.read(folder.resolve("run"))
                        .result()
                        .points()
                        .getFirst()
                        .runs()
                        .getFirst()
                        .requests())
                .hasSize(2)
                .allMatch(request ->
                        request.tokens().output() == 160 && request.tokens().paced() < 120);
    }

    @Test
    void theLoadSuiteGivesNoThroughputForACountInDoubt() {
        try (ScriptedServer server = streaming(16, "\"completion_tokens\":12800")) {
            assertThat(run(server, "vllm-load", "--pattern", "saturating", "--seeds", 1, "--window", 0.2)
                            .findings())
                    .contains("in doubt");
        }
        assertThat(Repro.read(folder.resolve("run"))
                        .result()
                        .points()
                        .getFirst()
                        .value("output_throughput"))
                .isNaN();
        assertThat(Given.text(folder.resolve("run/report.md"))).doesNotContain("NaN");
    }

    @Test
    void theQwenRateIsThatOfTheStreamedTokens() {
        Node row = qwenRow(120, HIDDEN);
        double[] chunksS = row.get("chunk_offsets_s").numbers();
        assertThat(row.get("tok_s_1_100_after_ttft").number()).isEqualTo(100 / (chunksS[99] - chunksS[0]));
    }

    @Test
    void theQwenSuiteGivesNoRateForACountInDoubt() {
        Node row = qwenRow(120, "\"completion_tokens\":12800");
        assertThat(List.of("tok_s_1_100_after_ttft", "tok_s_after_ttft_full", "tok_s_wall_full"))
                .noneMatch(key -> row.get(key).present());
    }

    private Node qwenRow(int chunks, String usage) {
        Path prompts = Given.file(folder.resolve("p.json"), "[{\"id\": \"a\", \"prompt\": \"Hello\"}]");
        try (ScriptedServer server = streaming(chunks, usage)) {
            run(server, "qwen-b70", "--prompts", prompts);
        }
        return Given.json(folder.resolve("run/record.json")).at("/rows/0");
    }
}
