package repro.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Clock;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

/** What a plan and the progress lines say of time. */
class DurationTest {
    private static final List<String> BENCH =
            List.of("bench", "--tokenizer", "tests/fixtures/workloads/tiny-tokenizer");

    @TempDir
    Path folder;

    @Test
    void aPlanDoesNotGuessAtAServersSpeed() {
        Node plan = plan("--max-concurrency", 4);
        assertThat(plan.get("duration").text()).startsWith("not known yet");
        assertThat(plan.get("duration_known").flag()).isFalse();
    }

    @Test
    void aStoredSweepGivesItsDurationAndAStoredSearchDoesNot() {
        for (String kind : new String[] {"sweep", "search"}) {
            Node plan = Cli.run(
                            "rerun", "tests/fixtures/format-1/" + kind, "--engine", "builtin", "--dry-run", "--json")
                    .exits(0)
                    .json();
            assertThat(plan.get("duration_known").flag()).as(kind).isEqualTo(kind.equals("sweep"));
        }
    }

    @Test
    void aRateGivesTheDuration() {
        Node plan = plan("--request-rate", "2,4", "--num-prompts", 40);
        assertThat(plan.get("duration").text()).startsWith("about 30 s of sending");
        assertThat(plan.get("duration_s").number()).isEqualTo(30);
    }

    @Test
    void aTraceGivesItsOwnCountAndLength() {
        Path trace = Given.file(
                folder.resolve("trace.jsonl"),
                IntStream.range(0, 6)
                        .mapToObj(i -> "{\"timestamp\": " + 4 * i
                                + ", \"input_length\": 16, \"output_length\": 4, \"hash_ids\": [" + i + "]}\n")
                        .collect(joining()));
        Node plan = plan("--dataset-name", "timed_trace", "--dataset-path", trace);
        assertThat(plan.get("workload").text()).startsWith("6 ");
        assertThat(plan.get("duration").text()).startsWith("about 20 s");
    }

    @Test
    @Tag("slow")
    void aLongWarmUpIsNotSilent() {
        AtomicBoolean first = new AtomicBoolean(true);
        try (ScriptedServer server = new ScriptedServer(call -> {
            Clock.sleep(first.getAndSet(false) ? 14 : 0);
            call.tokens(call.maxTokens(), 0, " word", 0);
        })) {
            assertThat(Cli.spawn(Map.of(), BENCH, "--url", server.url(), "--quick", "--out", folder)
                            .err())
                    .contains("Warming up the server (");
        }
    }

    private static Node plan(Object... flags) {
        try (ScriptedServer server = ScriptedServer.steady(0)) {
            return Cli.run(BENCH, "--url", server.url(), List.of(flags), "--dry-run", "--json")
                    .exits(0)
                    .json();
        }
    }
}
