package repro.rerun;

import static org.assertj.core.api.Assertions.assertThat;
import static repro.rerun.RerunTest.TOKENIZER;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Node;
import repro.engine.EngineSpec;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

/** Nothing that a file or another's run folder names is run, contacted or read. Every host and path here is the test's own. */
class StrangersTextTest {
    @TempDir
    Path folder;

    private final AtomicInteger visits = new AtomicInteger();
    private final ScriptedServer theirs =
            new ScriptedServer(_ -> visits.incrementAndGet()).page("/v1/models", _ -> visits.incrementAndGet());
    private final ScriptedServer ours = ScriptedServer.steady(0.001);
    private Path marker;
    private Path theirHome;

    @BeforeEach
    void setTraps() {
        marker = folder.resolve("ran");
        theirHome = folder.resolve("home-of-theirs");
        // Reading either of these as a tokenizer or a dataset would end the run with an error.
        Given.file(theirHome.resolve("model/tokenizer.json"), "not a tokenizer");
        Given.file(theirHome.resolve("prompts.json"), "not a dataset");
    }

    @AfterEach
    void nothingWasRunOrContacted() {
        theirs.close();
        ours.close();
        assertThat(marker).doesNotExist();
        assertThat(visits).hasValue(0);
    }

    private Path claim(String moreFlags) {
        return Given.file(folder.resolve("claim.yaml"), """
                source: %2$s/v1/models
                serve: vllm serve %3$s/model --max-num-seqs 7 --chat-template '$(touch %1$s)' --host 0.0.0.0; touch %1$s
                command: touch %1$s; vllm bench serve --base-url %2$s --endpoint /api/delete --model %3$s/model --tokenizer %3$s/model
                  --random-input-len 8 --random-output-len 2 --num-prompts 2 --header Cookie=theirs %4$s
                  --extra-body '{"image_url":"%2$s"}' --result-dir %1$s
                points: [{max_concurrency: 1, output_throughput: 95}]
                """.formatted(marker, theirs.url(), theirHome, moreFlags));
    }

    @Test
    void aFilesHostsPathsAndHeadersReachNoRequest() {
        Cli run = Cli.run(
                "rerun",
                claim(""),
                TOKENIZER,
                "--url",
                ours.url(),
                "--repeat",
                1,
                "--json",
                "--out",
                folder.resolve("out"));
        assertThat(run.exits(0).findings()).contains("--extra-body", "--max-num-seqs 7");
        assertThat(ours.posts).isNotEmpty().allSatisfy(call -> {
            assertThat(call.http().getRequestURI().getPath()).isEqualTo("/v1/completions");
            assertThat(call.http().getRequestHeaders()).doesNotContainKey("Cookie");
            assertThat(call.body().toString()).doesNotContain("image_url", "home-of-theirs");
        });
        Cli.run(
                        "rerun",
                        claim("--dataset-name sharegpt --dataset-path " + theirHome.resolve("prompts.json")),
                        "--dry-run")
                .refuses("give --dataset-path with your copy");
    }

    @Test
    void engineFlagsArePassedOnlyWithServeFlagsAndThenAsPlainWords() {
        List<Object> plan = List.of("rerun", claim(""), "--dry-run", "--json");
        Node without = Cli.run(plan, "--engine", "vllm").exits(0).json();
        assertThat(without.get("command").text()).doesNotContain("max-num-seqs 7", "home-of-theirs");
        assertThat(Cli.run(plan, "--engine-cmd", "serve {port}", "--serve-flags")
                        .exits(0)
                        .json()
                        .get("command")
                        .text())
                .isEqualTo("serve {port} --max-num-seqs 7 --chat-template '$(touch " + marker + ")'");
        Cli.run(plan, "--url", ours.url(), "--serve-flags").exits(2);
    }

    @Test
    void onlyANameOnTheHubCountsAsAModel() {
        assertThat(Stream.of("acme/small", "/root/hub/models--acme--small/snapshots/1f")
                        .map(Untrusted::hubName))
                .allSatisfy(name -> assertThat(name).hasValue("acme/small"));
        assertThat(Stream.of(
                                "/etc/small",
                                "../small",
                                "acme/../x.gguf",
                                "tests/fixtures",
                                "http://a/b",
                                "C:\\m",
                                "~/small")
                        .map(Untrusted::hubName))
                .allSatisfy(name -> assertThat(name).isEmpty());
    }

    @Test
    void aRunFolderOfEachSuiteIsPlannedAsItWasWithNoneOfItsCommandsOrPaths() throws IOException {
        for (String suite : List.of("qwen-b70", "vllm-load", "tts-pilot", "pareton")) {
            Path copy = stored(suite);
            Node before = Given.json(copy.resolve("run.json"));
            Given.edited(copy.resolve("run.json"), copy.resolve("run.json"), run -> {
                Given.set(run, "/plan/engine/directory", theirHome.toString());
                Given.set(run, "/plan/engine/flags", List.of("--log", theirHome + "/log"));
                Given.set(
                        run,
                        "/plan/engine/tuning",
                        Map.of("all", Map.of("args", List.of("--theirs"), "env", Map.of())));
                Given.set(run, "/plan/sbatch", List.of("--wrap=touch " + marker));
            });
            Cli plan = Cli.run("rerun", copy, "--dry-run", "--json").exits(0);
            assertThat(plan.out())
                    .doesNotContain("home-of-theirs", "--theirs", "sbatch")
                    .contains("exactly");
            assertThat(plan.json().get("engine").text())
                    .isEqualTo(before.at("/plan/engine/name").text());

            for (Map.Entry<String, String> engine : Map.of(
                            "command", "touch " + marker + " {port}", "url", theirs.url())
                    .entrySet()) {
                Given.edited(copy.resolve("run.json"), copy.resolve("run.json"), run -> {
                    Given.set(run, "/plan/engine/name", engine.getKey());
                    Given.set(run, "/plan/engine/target", engine.getValue());
                });
                Cli.run("rerun", copy, "--out", folder.resolve("out")).refuses("give --engine, --engine-cmd or --url");
            }
        }
    }

    @Test
    @Tag("slow")
    void aColleaguesRunsAreRepeatedRequestForRequest() throws IOException {
        Path data = Given.file(theirHome.resolve("own.jsonl"), "{\"prompt\": \"one two\"}\n{\"prompt\": \"three\"}\n");
        List<Object> bench = List.of(
                "bench",
                TOKENIZER.getFirst(),
                TOKENIZER.getLast(),
                "--dataset-name",
                "custom",
                "--dataset-path",
                data,
                "--skip-chat-template",
                "--custom-output-len",
                3,
                "--num-prompts",
                2,
                "--top-k",
                5);
        List<Object> load = List.of("vllm-load", "--pattern", "poisson_9", "--window", 1, "--seeds", 7);
        Path copy = Files.copy(data, folder.resolve("my-copy.jsonl"));
        for (List<Object> command : List.of(bench, load)) {
            Path first = theirHome.resolve("run-" + command.getFirst());
            Path second = folder.resolve("again-" + command.getFirst());
            try (ScriptedServer before = ScriptedServer.steady(0);
                    ScriptedServer after = ScriptedServer.steady(0)) {
                Cli.run(command, "--url", before.url(), "--out", first);
                int sent = before.posts.size();
                List<Object> mine = command == bench
                        ? List.of(TOKENIZER.getFirst(), TOKENIZER.getLast(), "--dataset-path", copy, "--repeat", 1)
                        : List.of();
                Node json = Cli.run(
                                "rerun", first, "--url", after.url(), mine, "--same-setup", "--json", "--out", second)
                        .json();
                assertThat(json.get("verdict").text()).isNotEqualTo("not-comparable");
                assertThat(before.posts).hasSize(sent);
                assertThat(bodies(after)).isNotEmpty().containsExactlyInAnyOrderElementsOf(bodies(before));
                assertThat(Given.json(second.resolve("run.json"))
                                .get("plan")
                                .json()
                                .toString())
                        .doesNotContain("home-of-theirs", before.url());
            }
        }
    }

    @Test
    @Tag("slow")
    void aVariedFlagIsGivenToOurEngineAndTheirsIsNeverLaunched() {
        Path run = theirHome.resolve("varied");
        Cli.run(
                        "bench",
                        TOKENIZER,
                        "--url",
                        ours.url(),
                        "--num-prompts",
                        1,
                        "--input-len",
                        8,
                        "--output-len",
                        2,
                        "--out",
                        run)
                .exits(0);
        List<EngineSpec> engines = List.of(EngineSpec.command("touch " + marker + " {port}", ""));
        Given.edited(
                run.resolve("run.json"),
                run.resolve("run.json"),
                json -> Given.set(
                        json,
                        "/plan/workload/vary",
                        Map.of("flag", "--slots", "values", List.of("2"), "engines", engines)));
        List<Object> plan = List.of("rerun", run, "--engine-cmd", "serve {port}", "--dry-run", "--json");
        Cli.run(plan).refuses("add --serve-flags");
        assertThat(Cli.run(plan, "--serve-flags").exits(0).json().get("command").text())
                .isEqualTo("serve {port} --slots 2");
    }

    private static List<String> bodies(ScriptedServer server) {
        return server.posts.stream()
                .filter(call -> !call.warmUp())
                .map(call -> call.body().toString())
                .toList();
    }

    private Path stored(String suite) throws IOException {
        Path copy = Files.createDirectories(folder.resolve(suite));
        for (String name : List.of("run.json", "record.json")) {
            Files.copy(Path.of("tests/fixtures/format-1", suite, name), copy.resolve(name));
        }
        return copy;
    }
}
