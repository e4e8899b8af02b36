package repro.summary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import repro.Repro;
import repro.result.Condition;
import repro.result.Point;
import repro.result.Request;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;
import repro.verdict.Comparison;
import repro.verdict.Criteria;
import repro.verdict.Ratio;

class SummaryTest {
    private static final Path STORED = Path.of("tests/fixtures/format-1");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"qwen-b70", "vllm-load", "tts-pilot", "pareton"})
    void aSummaryGetsTheVerdictThatItsFolderGets(String suite) {
        SummaryWriter.save(Repro.read(STORED.resolve(suite)), folder);
        Result whole = Repro.read(STORED.resolve(suite)).result();
        Result summary = Repro.read(folder.resolve("summary.json")).result();
        Criteria vouched = Criteria.DEFAULT.with(Criteria.Setups.VOUCHED);
        for (Result other : List.of(whole, Repro.published(suite).result())) {
            for (Criteria rules : List.of(vouched, vouched.withMetrics(List.of("p99_ttft_ms", "throughput")))) {
                assertThat(judged(other, summary, rules)).isEqualTo(judged(other, whole, rules));
                assertThat(judged(summary, other, rules)).isEqualTo(judged(whole, other, rules));
            }
        }
        assertThat(Comparison.of("a", whole, "b", summary, Criteria.DEFAULT).ratios())
                .isNotEmpty();
        assertThat(summary.conditions()).isEqualTo(whole.conditions());
        assertThat(folder.resolve("summary.json").toFile().length()).isLessThan(20_000);
    }

    @Test
    void resumeAddsASummaryToAnOldFolderButSparesTheUsersFileOfThatName() throws IOException {
        for (String name : List.of("run.json", "journal.jsonl", "record.json")) {
            Files.copy(STORED.resolve("tts-pilot").resolve(name), folder.resolve(name));
        }
        Path summary = Given.file(folder.resolve("summary.json"), "{\"mine\": 1}");
        Cli.run("resume", folder).exits(0);
        assertThat(summary).hasContent("{\"mine\": 1}");
        Files.delete(summary);
        Cli.run("resume", folder).exits(0);
        assertThat(Cli.run("audit", summary, "--out", folder.resolve("audit"), "--json")
                        .exits(0)
                        .json()
                        .get("workload_sha256")
                        .text())
                .hasSize(64)
                .isEqualTo(Given.json(summary).get("workload_sha256").text());
    }

    @Test
    void aLiveRunLeavesOutItsPromptsAnswersErrorsAndPlaces() {
        AtomicInteger count = new AtomicInteger();
        Path prompts = Given.file(folder.resolve("private-patients.jsonl"), "{\"prompt\": \"private question\"}\n");
        try (ScriptedServer server = new ScriptedServer(call -> {
            if (!call.warmUp() && count.incrementAndGet() == 2) {
                call.send(500, "text/plain", "private error on private-host".getBytes(UTF_8));
            } else {
                call.tokens(call.maxTokens(), 0, " privateanswer", 0);
            }
        })) {
            Cli.run(
                    List.of("bench", "--base-url", server.url(), "--out", folder.resolve("run")),
                    List.of(
                            "--tokenizer",
                            Path.of("tests/fixtures/workloads/tiny-tokenizer").toAbsolutePath()),
                    List.of("--model", "/home/private/models/tiny", "--served-model-name", "private-name"),
                    List.of("--dataset-name", "custom", "--dataset-path", prompts, "--skip-chat-template"),
                    List.of("--custom-output-len", 4, "--num-prompts", 4, "--max-concurrency", 1),
                    List.of("--extra-body", "{\"user\": \"private\"}", "--request-id-prefix", "private"));
        }
        Path summary = folder.resolve("run/summary.json");
        assertThat(Given.text(summary))
                .doesNotContainIgnoringCase("private")
                .doesNotContain(
                        "127.0.0.1",
                        "localhost",
                        folder.toString(),
                        Path.of("").toAbsolutePath().toString());
        assertThat(Given.json(summary).at("/points/0/repeats/0/metrics/failed").integer())
                .isEqualTo(1);
        assertThat(Repro.compare(summary, folder.resolve("run"))
                        .table("setup")
                        .stringColumn("status")
                        .asList())
                .as("what is hidden on one side is no difference")
                .doesNotContain("differs");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            model ¦ Qwen/Qwen2.5-7B ¦ Qwen/Qwen2.5-7B
            model ¦ /home/private/models/tiny.gguf ¦ tiny.gguf
            model ¦ ../private/tiny/ ¦ tiny
            model ¦ C:\\Users\\private\\tiny ¦ tiny
            model ¦ /home/private/.cache/hub/models--Qwen--Qwen2.5-7B/snapshots/abc ¦ Qwen2.5-7B
            model ¦ s3://private-bucket/tiny ¦ tiny
            model ¦ http://private:8000 ¦ #
            engine ¦ vllm 0.24.0 at http://private:8000/v1 from /opt/private ¦ vllm 0.24.0 at # from #
            cpu ¦ Intel(R) Xeon(R) CPU @ 2.20GHz w/ Radeon ¦ Intel(R) Xeon(R) CPU @ 2.20GHz w/ Radeon
            engine flags ¦ --max-num-seqs 8 --kv-cache-dtype=fp8 -ngl 99 ¦ --max-num-seqs 8 --kv-cache-dtype=fp8 -ngl 99
            engine flags ¦ --host private --download-dir=/private --peer 10.0.0.7 ¦ --host # --download-dir=# --peer #
            engine flags ¦ --system 'private --private 7' -uprivate ¦ --system # #
            engine flags ¦ USER=private ssh private@private vllm serve ~/private --port {port} ¦ USER=# # # vllm serve # --port {port}
            """)
    void onlyHarmlessWordsOfASetUpStay(String fact, String value, String kept) {
        Result redacted = Redaction.of(result(Setup.UNKNOWN.stated(fact, value), Run.of(List.of())));
        assertThat(redacted.setup().value(fact).replaceAll("\\[hidden:\\w{4}]", "#"))
                .isEqualTo(kept);
        assertThat(Redaction.of(redacted)).isEqualTo(redacted);
    }

    @Test
    void anInvalidRunStaysInvalidWithoutItsErrors() {
        Run run = Run.of(List.of(Request.failed("private")))
                .with(new Condition("every request succeeded", "1 request failed, the first with: private"));
        Path file = Summarised.save(folder.resolve("s.json"), result(Setup.UNKNOWN, run));
        assertThat(Given.text(file)).doesNotContain("private");
        assertThat(Repro.read(file).result().invalid())
                .containsExactly("nothing completed", "it does not hold that every request succeeded");
    }

    @Test
    void aNewerOrDamagedSummaryIsRefusedInOneLine() {
        Path file = Summarised.save(
                folder.resolve("s.json"), Repro.read(STORED.resolve("qwen-b70")).result());
        Path edited = folder.resolve("edited.json");
        Cli.run("audit", Given.edited(file, edited, json -> json.put("version", 2)))
                .refuses("newer repro");
        Cli.run("audit", Given.edited(file, edited, json -> json.putArray("points")))
                .refuses("at least one point");
        Cli.run("audit", Given.edited(file, edited, json -> Given.set(json, "/points/0/repeats/0/metrics/failed", -1)))
                .refuses("/metrics/failed should be 0 or more");
    }

    private static Result result(Setup setup, Run run) {
        return new Result("bench", List.of(Point.of(Workload.UNKNOWN, setup, run)));
    }

    private static List<Object> judged(Result first, Result second, Criteria rules) {
        Comparison comparison = Comparison.of("a", first, "b", second, rules);
        return List.of(
                comparison.reason(),
                comparison.shortfalls(),
                comparison.ratios().stream().map(Ratio::json).toList());
    }
}
