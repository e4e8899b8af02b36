package repro.suite.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.analysis.Stats;
import repro.base.Clock;
import repro.base.Json;
import repro.base.Node;
import repro.base.Source;
import repro.result.Request;
import repro.testing.Cli;
import repro.testing.ScriptedServer;

class ServerMetricsTest {
    private static final String SMALL = "--random-input-len 12 --random-output-len 50 ";

    @TempDir
    Path folder;

    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger tokens = new AtomicInteger(7000);
    private final Semaphore slots = new Semaphore(2, true);

    @Test
    void aFullServerIsToldWithItsFlagAndItsCountsAreThoseOfTheRun() {
        try (ScriptedServer server = serving(1, () ->
                """
                # HELP vllm:num_requests_running 5
                vllm:num_requests_running{engine="0",model_name="a } b"} %s
                vllm:num_requests_waiting{engine="0"} %s 1700000000
                vllm:num_requests_waiting_by_reason{reason="capacity"} 99
                vllm:kv_cache_usage_perc{engine="0"} 2.5e-01
                vllm:gpu_cache_usage_perc{engine="0"} 0.25
                vllm:num_preemptions_total NaN
                vllm:generation_tokens_total %s
                vllm:spec_decode_num_draft_tokens_total %3$s
                vllm:spec_decode_num_accepted_tokens_total %s
                """.formatted(Math.min(2, open.get()), Math.max(0, open.get() - 2), tokens.get(), tokens.get() / 2))) {
            Node run = run(server, "--num-prompts 12 --max-concurrency 6");
            // The next request may come just before the server has counted the last one out.
            assertThat(run.at("/points/0/server/peak_waiting").number()).isBetween(4.0, 6.0);
            assertThat(List.of("peak_running", "kv_cache_share", "output_tokens", "draft_acceptance"))
                    .map(key -> run.at("/points/0/server/" + key).number())
                    .containsExactly(2.0, 0.25, 600.0, 0.5);
            assertThat(run.at("/points/0/server/preemptions").present()).isFalse();
            assertThat(Benches.findings(run))
                    .contains("saturated-slots")
                    .doesNotContain("server-shared", "no-server-metrics");
            assertThat(run.get("findings").json().toString()).contains("--max-num-seqs");
            assertThat(folder.resolve("run/figures/server.png")).exists();
        }
    }

    @Test
    void sglangsRepeatedLinesCountOnceAndAnotherUserIsNoticed() {
        try (ScriptedServer server = serving(3, () -> """
                sglang:num_running_reqs{priority="",pp_rank="0"} 1
                sglang:num_running_reqs{priority="",pp_rank="1"} 1
                sglang:num_running_reqs{priority="5",pp_rank="0"} 1
                sglang:generation_tokens_total{is_streaming="true"} %s
                sglang:generation_tokens_total{is_streaming="false"} 8
                """.formatted(tokens.get()))) {
            Node run = run(server, "--num-prompts 3 --max-concurrency 1");
            assertThat(run.at("/points/0/server/running").number()).isEqualTo(1);
            assertThat(run.get("findings").json().toString())
                    .contains("server-shared", "counted 450 output tokens, and our requests got 150");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "none, HTTP 404",
        "huge, larger than 4 MiB",
        "slow, took longer than 2 s",
        "other, has no metric",
        "moved, HTTP 302"
    })
    void aPageThatCannotBeReadCostsOnlyANoteAndIsAskedForOnce(String kind, String words) {
        AtomicInteger asked = new AtomicInteger();
        try (ScriptedServer server = ScriptedServer.steady(0.001).page("/metrics", call -> {
            asked.incrementAndGet();
            call.http().getResponseHeaders().set("Location", "/metrics");
            Clock.sleep(kind.equals("slow") ? 60 : 0);
            call.send(
                    kind.equals("none") ? 404 : kind.equals("moved") ? 302 : 200,
                    "text/plain",
                    "go_threads 9\n".repeat(kind.equals("huge") ? 500_000 : 1).getBytes(UTF_8));
        })) {
            Node run = run(server, "--num-prompts 2 --max-concurrency 1,2");
            assertThat(run.at("/points/1/completed").integer()).isEqualTo(2);
            assertThat(run.at("/points/1/server").present()).isFalse();
            assertThat(run.get("findings").json().toString()).contains("no-server-metrics", words);
            assertThat(asked).hasValue(1);
        }
    }

    @Test
    void theFlagLeavesThePageAloneAndOnlyThenIsTheEngineLaunchedWithoutIt() {
        try (ScriptedServer server = serving(1, () -> "" + tokens.getAndSet(-1_000_000))) {
            assertThat(Benches.findings(run(server, "--num-prompts 1 --no-server-metrics")))
                    .doesNotContain("no-server-metrics");
            assertThat(tokens).hasPositiveValue();
        }
        assertThat(Cli.run("bench", "--engine", "llama.cpp", "--dry-run").out()).contains(" --metrics");
        assertThat(Cli.run("bench", "--engine", "sglang", "--dry-run").out()).contains(" --enable-metrics");
        assertThat(Cli.run("bench", "--engine", "llama.cpp", "--dry-run", "--no-server-metrics")
                        .out())
                .doesNotContain("--metrics");
    }

    /** Eight of our requests are open throughout. The gauges repeat their values in turn. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4 | 4       | 4     | 0.2  | 0 | true  | SLOTS
              | 4       | 4     | 0.2  | 0 | false | SLOTS
            4 | 0 3     | 4     | 0.2  | 0 | true  | SLOTS
            4 | 4       | 4     | 0.95 | 0 | true  | SLOTS
              | 4       | 4     | 0.95 | 0 | true  | KV_CACHE
              | 2       | 6     | 0.7  | 0 | true  | KV_CACHE
            9 | 8       | 0     | 0.99 | 2 | true  | KV_CACHE
            9 | 8       | 0     | 0.99 | 0 | true  | COMPUTE
            9 | 3       | 5     | 0.1  | 0 | true  | COMPUTE
              | 2 3 4   | 6 5 4 | 0.1  | 0 | true  | COMPUTE
              | 8       | 0     | 0.1  | 0 | false |
              | 2       | 0     | 0.1  | 0 | true  |
            4 | 4 3 3 3 | 4 0 0 0 | 0.1 | 0 | false |
            """)
    void theCauseFollowsFromTheGauges(
            Double stated,
            String running,
            String waiting,
            double cache,
            int preemptions,
            boolean overloaded,
            Saturation.Cause cause) {
        ObjectNode run = Json.object().put("unit", "point 1");
        run.putObject("flags");
        for (int i = 0; i < 8; i++) {
            Request request = Request.ok(
                    new Request.Send(0, 0, 0), Request.Times.of(1, 12, 12), new Request.Tokens(9, 9, 9, 8, 9, 0, 9));
            run.withArrayProperty("requests")
                    .add(Source.of("row", RequestRows.write(i, request, 0, "").toString())
                            .json()
                            .json());
        }
        ObjectNode server = run.putObject("server").put("engine", "vllm").put("slots", stated);
        server.putObject("counts").put("preemptions", preemptions);
        double[] ran =
                Stream.of(running.split(" ")).mapToDouble(Double::parseDouble).toArray();
        double[] waited =
                Stream.of(waiting.split(" ")).mapToDouble(Double::parseDouble).toArray();
        for (int i = 0; i < 12; i++) {
            server.withArrayProperty("t").add(i + 0.5);
            server.withArrayProperty("running").add(ran[i % ran.length]);
            server.withArrayProperty("waiting").add(waited[i % waited.length]);
            server.withArrayProperty("kv_cache_share").add(cache);
        }
        assertThat(Saturation.cause(BenchRun.of(new Node("", "", run)).completed(), overloaded, Stats.max(ran)))
                .isEqualTo(Optional.ofNullable(cause));
    }

    /** It serves two at once, and counts each token so many times. */
    private ScriptedServer serving(int counted, Supplier<String> page) {
        return new ScriptedServer(call -> {
                    open.incrementAndGet();
                    slots.acquireUninterruptibly();
                    tokens.addAndGet(counted * call.maxTokens());
                    call.tokens(call.maxTokens(), call.warmUp() ? 0 : 0.008, " word", 0);
                    open.decrementAndGet();
                    slots.release();
                })
                .page(
                        "/metrics",
                        call -> call.send(200, "text/plain", page.get().getBytes(UTF_8)));
    }

    private Node run(ScriptedServer server, String flags) {
        return Benches.finished(Benches.run(server, folder.resolve("run"), SMALL + flags));
    }
}
