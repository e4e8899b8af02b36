package repro.suite.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.base.Clock;
import repro.base.Node;
import repro.base.Source;
import repro.engine.EngineSpec;
import repro.result.Point;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;
import repro.testing.ScriptedServer.Call;

class BenchTest {
    private static final List<String> SMALL = List.of(
            "bench",
            "--tokenizer",
            "tests/fixtures/workloads/tiny-tokenizer",
            "--random-input-len",
            "12",
            "--random-output-len",
            "4",
            "--json");

    @TempDir
    Path folder;

    @Test
    void aSweepGivesAPointForEachValueAndReadsBack() {
        try (ScriptedServer server = slots(2, 0.02)) {
            Cli run = bench(
                    server,
                    "--num-prompts",
                    8,
                    "--max-concurrency",
                    "1,2,8",
                    "--goodput",
                    "ttft:60000",
                    "--price",
                    3.6);
            List<Node> points = finished(run).get("points").list();
            assertThat(points)
                    .map(point -> point.get("max_concurrency").integer())
                    .containsExactly(1, 2, 8);
            assertThat(points).allSatisfy(point -> {
                assertThat(point.get("request_rate").text()).isEqualTo("inf");
                assertThat(List.of("input_len", "output_len", "completed", "failed", "repeats"))
                        .map(key -> point.get(key).integer())
                        .containsExactly(12, 4, 8, 0, 1);
                assertThat(point.get("request_goodput").number())
                        .isEqualTo(point.get("request_throughput").number());
                assertThat(point.get("p99_ttft_ms").number()).isGreaterThanOrEqualTo(20);
            });
            // $3.60 an hour is a tenth of a cent a second.
            assertThat(run.json().get("usd_per_million_tokens").number())
                    .isCloseTo(1000 / run.json().get("max_output_throughput").number(), within(1e-9));
            assertThat(run.findings()).contains("Too few requests for its percentiles", "A p99 from 8 requests");
            assertThat(Repro.read(out())
                            .table("points")
                            .doubleColumn("max_concurrency")
                            .asList())
                    .containsExactly(1.0, 2.0, 8.0);
            assertThat(measured(server).map(call -> call.body().get("prompt")).distinct())
                    .as("each point has prompts of its own, though in so small a vocabulary a few meet by chance")
                    .hasSizeGreaterThan(16);

            Point first = Repro.read(out()).result().points().getFirst();
            assertThat(first.json()
                            .putNull("limit_tok_s")
                            .putNull("share_of_limit")
                            .toString())
                    .isEqualTo(points.getFirst().json().toString());
            assertThat(first.workload().setting("seed")).isEqualTo("0");
            assertThat(first.runs().getFirst().requests())
                    .allMatch(request -> request.tokens().required() == 4);
            assertThat(Given.text(out().resolve("record.json")))
                    .doesNotContain(Path.of("").toAbsolutePath().toString());
            Given.everyChangeIsNamed(out().resolve("record.json"), folder.resolve("edited.json"), 8);

            List<Node> lines = Source.of(out().resolve("vllm.jsonl")).documents();
            assertThat(lines)
                    .hasSize(3)
                    .allMatch(line -> line.get("itls").get(7).numbers().length == 3);
            assertThat(Repro.read(out().resolve("vllm.jsonl")).mismatches()).isEmpty();
            assertThat(lines.getFirst().get("median_ttft_ms").number()).isEqualTo(first.value("median_ttft_ms"));
        }
    }

    @Test
    void failuresShortAnswersAndCacheHitsAreNamed() {
        AtomicInteger count = new AtomicInteger();
        try (ScriptedServer server = new ScriptedServer(call -> {
            switch (call.warmUp() ? -1 : count.incrementAndGet()) {
                case 1, 2 -> call.send(500, "text/plain", "out of memory".getBytes(UTF_8));
                case 3 -> call.tokens(0, 0, "", 0);
                case 4 -> call.tokens(2, 0, " word", 8);
                default -> call.tokens(call.maxTokens(), 0, " word", 8);
            }
        })) {
            Cli run = bench(server, "--num-prompts", 10, "--max-concurrency", 1);
            assertThat(finished(run).at("/points/0/failed").integer()).isEqualTo(3);
            assertThat(run.findings())
                    .contains("3 of 10 requests failed", "2 server-error", "out of memory")
                    .contains("1 of 7 answers ended before", "89% of the prompt tokens were cached");
            assertThat(Repro.read(out().resolve("vllm.jsonl")).mismatches()).isEmpty();
        }
    }

    @Tag("slow")
    @Test
    void theWaitBehindTheCapIsShownApartFromLatency() {
        try (ScriptedServer server = ScriptedServer.steady(0.02)) {
            Cli run = bench(server, "--num-prompts", 20, "--max-concurrency", 1, "--request-rate", 1000);
            assertThat(run.findings()).contains("waited behind the cap", "The queue kept growing");
            double waitMs = Repro.read(out())
                    .table("points")
                    .doubleColumn("median_wait_ms")
                    .get(0);
            assertThat(waitMs)
                    .isGreaterThan(700)
                    .isGreaterThan(finished(run).at("/points/0/median_e2el_ms").number());
        }
    }

    @Test
    void aPointPastTheStatedContextIsRefusedBeforeAnyIsMeasured() {
        try (ScriptedServer server = ScriptedServer.steady(0)) {
            server.page(
                    "/v1/models", call -> call.json(Map.of("data", List.of(Map.of("id", "m", "max_model_len", 100)))));
            bench(server, "--num-prompts", 2, "--random-input-len", "12,98")
                    .refuses("needs 101 tokens (97 in and 4 out), but the engine's context is 100");
            assertThat(measured(server)).isEmpty();
        }
    }

    @Tag("slow")
    @Test
    void aContextThatIsNotStatedIsFoundByATrial() {
        try (ScriptedServer server = new ScriptedServer(call -> {
            if (call.body().get("prompt").asText().length() > 200) {
                call.send(400, "text/plain", "the request exceeds the available context size".getBytes(UTF_8));
            } else {
                call.tokens(call.maxTokens(), 0, " word", 0);
            }
        })) {
            bench(server, "--num-prompts", 2, "--random-input-len", 400).refuses("exceeds the available context size");
            assertThat(measured(server)).isEmpty();
        }
    }

    @Tag("slow")
    @Test
    void aResumedRunKeepsItsFinishedPointsAndNeverSavesAHeader() throws IOException {
        AtomicBoolean broken = new AtomicBoolean(true);
        AtomicInteger count = new AtomicInteger();
        try (ScriptedServer server = new ScriptedServer(call -> {
            if (!call.warmUp() && count.incrementAndGet() > 3 && broken.get()) {
                call.send(503, "text/plain", "restarting".getBytes(UTF_8));
            } else {
                call.tokens(call.maxTokens(), 0, " word", 0);
            }
        })) {
            bench(server, "--num-prompts", 3, "--repeat", 2, "--header", "x-api-key=k3y", "x-team=blue7")
                    .exits(3);
            broken.set(false);
            Cli.run("resume", out()).refuses("give it again with --header");
            Cli resumed = Cli.run("resume", out(), "--json", "--header", "x-api-key=k3y", "--header=x-team=blue7");
            assertThat(finished(resumed).at("/points/0/repeats").integer()).isEqualTo(2);
            assertThat(measured(server).map(call -> call.body().get("prompt")).toList())
                    .hasSize(9)
                    .doesNotHaveDuplicates();
            assertThat(server.posts)
                    .allMatch(
                            call -> "k3y".equals(call.http().getRequestHeaders().getFirst("x-api-key")));
            try (Stream<Path> files = Files.walk(out())) {
                assertThat(files.filter(file -> file.toString().matches(".*\\.(jsonl?|md|csv|log)"))
                                .map(Given::text))
                        .noneMatch(text -> text.contains("k3y") || text.contains("blue7"));
            }
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"4, true", "6, true", "6, false"})
    void aServerThatStopsServingAtTheLastPointLeavesItToResume(int served, boolean hangs) {
        AtomicBoolean broken = new AtomicBoolean(true);
        AtomicInteger count = new AtomicInteger();
        try (ScriptedServer server = new ScriptedServer(call -> {
            if (call.warmUp() || count.incrementAndGet() <= served || !broken.get()) {
                call.tokens(call.maxTokens(), 0, " word", 0);
            } else if (hangs) {
                Clock.sleep(60);
            } else {
                call.send(500, "text/plain", "engine dead".getBytes(UTF_8));
            }
        })) {
            Cli run = bench(server, "--num-prompts", 4, "--max-concurrency", "1,4", "--timeout", 2);
            assertThat(run.exits(3).json().get("error").text())
                    .contains("point 2, repeat 1 does not count", "stopped serving", "repro resume");
            broken.set(false);
            assertThat(finished(Cli.run("resume", out(), "--json"))
                            .get("points")
                            .list())
                    .map(point -> point.get("completed").integer())
                    .containsExactly(4, 4);
        }
    }

    @Test
    void failuresAtTheEndAreAResultIfTheServerStillServes() {
        AtomicInteger count = new AtomicInteger();
        try (ScriptedServer server = new ScriptedServer(call -> {
            if (!call.warmUp() && count.incrementAndGet() == 2) {
                call.send(503, "text/plain", "overloaded".getBytes(UTF_8));
            } else {
                call.tokens(call.maxTokens(), 0, " word", 0);
            }
        })) {
            Node json = finished(bench(server, "--num-prompts", 2, "--max-concurrency", 1));
            assertThat(json.at("/points/0/failed").integer()).isEqualTo(1);
        }
    }

    @Test
    void badOptionsAreRefusedInOneLine() {
        Map.of(
                        "--find-rate", "needs the limits",
                        "--attainment 90", "needs --find-rate",
                        "--find-rate --goodput ttft:9 --attainment 0.95", "a percentage",
                        "--find-rate --goodput ttft:9 --max-concurrency 1,2", "one workload",
                        "--price 0", "above 0",
                        "--vary --slots=1", "different values",
                        "--vary --slots=1,4 --port 9", "not a URL",
                        "--port 9 --engine vllm", "do not go with",
                        "--model a/b", "give --base-url",
                        "--dataset-name custom --dataset-path nowhere.jsonl", "nowhere.jsonl")
                .forEach((flags, cause) ->
                        Cli.run("bench", List.of(flags.split(" ")), "--dry-run").refuses(cause));
    }

    @Test
    void aVariedFlagThatNamesTheWeightsIsAnotherModel() {
        EngineSpec vllm = EngineSpec.recipe("vllm", "org/base", List.of());
        assertThat(BenchPlan.Vary.of("--model", List.of("org/a", "org/b"), vllm).engines())
                .map(engine -> engine.model() + engine.flags())
                .containsExactly("org/a[]", "org/b[]");
    }

    @Test
    void variedEnginesAlternateAndEachSearchIsOneClusterTask() {
        Node plan = Cli.run("bench", "--vary", "--slots=1,4", "--dry-run", "--json")
                .exits(0)
                .json();
        assertThat(plan.get("units").texts())
                .map(unit -> unit.replaceFirst(".* ", ""))
                .containsExactly("1", "4", "4", "1", "1", "4");
        assertThat(Cli.run(
                                "bench",
                                "--engine",
                                "vllm",
                                "--goodput",
                                "ttft:9",
                                "--find-rate",
                                "--repeat",
                                2,
                                "--slurm",
                                "--dry-run")
                        .exits(0)
                        .out())
                .contains("--array=0,1 ");
        assertThat(Cli.run("bench", "--host", "::1", "--dry-run").exits(0).out())
                .contains("http://[::1]:8000");
    }

    @Tag("slow")
    @Test
    void aSearchResumesAndBracketsAServerOfKnownCapacity() {
        // Two slots of 40 ms each serve 50 requests a second at most.
        Semaphore slots = new Semaphore(2, true);
        AtomicInteger count = new AtomicInteger();
        AtomicBoolean broken = new AtomicBoolean(true);
        try (ScriptedServer server = new ScriptedServer(call -> {
            if (!call.warmUp() && count.incrementAndGet() > 5 && broken.get()) {
                call.send(503, "text/plain", "restarting".getBytes(UTF_8));
            } else {
                serve(call, slots, 0.01);
            }
        })) {
            bench(server, "--goodput", "ttft:60000", "--find-rate", "--num-prompts", 150, "--price", 2)
                    .exits(3);
            broken.set(false);
            Node json = finished(Cli.run("resume", out(), "--json"));
            double[] bracket = json.get("bracket").numbers();
            assertThat(json.get("max_rate").number()).isEqualTo(bracket[0]).isLessThan(1.15 * 50);
            assertThat(bracket[1] / bracket[0]).isBetween(1.0, 1.1);
            assertThat(json.get("probes").list())
                    .map(probe -> probe.get("outcome").text())
                    .contains("queue grew", "sustained");
            assertThat(json.get("probes")
                            .list()
                            .getLast()
                            .get("max_concurrency")
                            .integer())
                    .as("it ends by repeating the first probe")
                    .isEqualTo(1);
            assertThat(Given.text(out().resolve("journal.jsonl"))
                            .lines()
                            .filter(line -> line.contains("\"probe 1, repeat 1\",\"type\":\"begin\"")))
                    .hasSize(1);
            assertThat(json.get("usd_per_million_tokens").number()).isPositive();
        }
    }

    /** It compares real timings, so it needs a machine that does nothing else. */
    @Tag("large-engine")
    @Test
    void theBuiltInEngineIsFasterUnderLoadWithFourSlotsThanWithOne() {
        List<String> load =
                List.of("--num-prompts", "8", "--input-len", "4", "--output-len", "16", "--max-concurrency", "4");
        List<Node> values = Cli.run("bench", load, "--vary", "--slots=1,4", "--repeat", 2, "--json", "--out", out())
                .json()
                .get("runs")
                .list();
        assertThat(values).map(value -> value.get("name").text()).containsExactly("--slots 1", "--slots 4");
        Node one = values.getFirst().at("/points/0");
        Node four = values.getLast().at("/points/0");
        assertThat(four.get("repeats").integer()).isEqualTo(2);
        assertThat(four.get("median_ttft_ms").number())
                .isLessThan(one.get("median_ttft_ms").number());
        assertThat(four.get("output_throughput").number())
                .isGreaterThan(one.get("output_throughput").number());
    }

    private Cli bench(ScriptedServer server, Object... flags) {
        return Cli.run(SMALL, "--base-url", server.url(), "--out", out(), List.of(flags));
    }

    private Path out() {
        return folder.resolve("run");
    }

    /** A busy machine may make the client late, and the run invalid for that reason alone. */
    private static Node finished(Cli run) {
        assertThat(run.json().get("error").textOr("")).isEmpty();
        List<String> invalid = run.json().get("invalid").texts();
        assertThat(invalid).allMatch(reason -> reason.contains("fell behind"));
        return run.exits(invalid.isEmpty() ? 0 : 3).json();
    }

    private static Stream<Call> measured(ScriptedServer server) {
        return server.posts.stream().filter(call -> !call.warmUp());
    }

    private static ScriptedServer slots(int count, double gapS) {
        Semaphore slots = new Semaphore(count, true);
        return new ScriptedServer(call -> serve(call, slots, gapS));
    }

    private static void serve(Call call, Semaphore slots, double gapS) throws IOException {
        slots.acquireUninterruptibly();
        try {
            call.tokens(call.maxTokens(), call.warmUp() ? 0 : gapS, " word", 0);
        } finally {
            slots.release();
        }
    }
}
