package repro.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

/** A unit during which the server was down, or refused everything, is not done. */
class UnservedTest {
    @TempDir
    Path folder;

    @Test
    void aServerThatDiesMidwayFailsTheRunAndResumeRunsTheRestAgain() {
        AtomicInteger requests = new AtomicInteger();
        AtomicReference<ScriptedServer> dying = new AtomicReference<>();
        dying.set(new ScriptedServer(call -> {
            if (!call.warmUp() && requests.incrementAndGet() == 4) {
                dying.get().close();
            }
            call.tokens(2, 0, " word", 0);
        }));
        String url = dying.get().url();
        // The listening socket may close just after the connections do. A second send is then reset, not refused.
        assertThat(load(url).exits(3).err())
                .contains("burst_2 seed 2 does not count", "repro resume")
                .containsAnyOf("down", "no request succeeded", "stopped serving");
        assertThat(Journal.read(folder).finished()).containsOnlyKeys("burst_2 seed 1");
        assertThat(folder.resolve("record.json")).doesNotExist();

        try (ScriptedServer _ = new ScriptedServer(URI.create(url).getPort(), call -> call.tokens(2, 0, " word", 0))) {
            resumesWithNoFailure();
        }
    }

    @Test
    void aUnitInWhichAllWasRefusedIsRunAgain() {
        AtomicBoolean mended = new AtomicBoolean();
        try (ScriptedServer server = new ScriptedServer(call -> {
            if (call.warmUp() || mended.get()) {
                call.tokens(2, 0, " word", 0);
            } else {
                call.send(502, "text/plain", "bad gateway".getBytes(UTF_8));
            }
        })) {
            assertThat(load(server.url()).exits(3).err()).contains("no request succeeded", "HTTP 502 bad gateway");
            assertThat(Journal.read(folder).finished()).isEmpty();
            mended.set(true);
            resumesWithNoFailure();
        }
    }

    @Test
    void aRestartWithinAUnitVoidsItButSlownessAndSomeRefusalsAreResults() {
        assertThat(after("", "cannot connect: Connection refused", "").fault())
                .contains("the server was down for 1 of 3 requests");
        assertThat(after("", "HTTP 503").fault()).isEmpty();
        assertThat(after("HTTP 503", "no complete answer within the time limit").fault())
                .isEmpty();
    }

    private static Answers after(String... errors) {
        Answers answers = new Answers();
        List.of(errors).forEach(error -> answers.count(error.isEmpty(), error));
        return answers;
    }

    private Cli load(String url) {
        return Cli.run(
                "vllm-load",
                "--url",
                url,
                "--pattern",
                "burst_2",
                "--seeds",
                "1,2,3",
                "--window",
                "0.1",
                "--out",
                folder);
    }

    private void resumesWithNoFailure() {
        // A busy machine may send late, which makes a run invalid and is not what is tested here.
        Cli cli = Cli.run("resume", folder);
        assertThat(cli.err()).isEmpty();
        List<Node> runs = Given.json(folder.resolve("record.json"))
                .at("/patterns/burst_2/runs")
                .list();
        assertThat(runs).extracting(run -> run.get("n_completed").integer()).containsExactly(2, 2, 2);
    }
}
