package repro.suite.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Node;
import repro.testing.ScriptedServer;

/** A server that drops work looks quick, and that must not make a knee or a price. */
class LossesTest {
    private static final int REQUESTS = 8;

    @TempDir
    Path folder;

    @Test
    void theKneeAndThePriceLieBelowTheLoadThatFails() {
        Node json = sweep(call -> call.send(503, "text/plain", new byte[0]), "failing");
        assertThat(json.get("answer").text())
                .contains("The knee is at", "with 4 at once, 4 of 8 requests failed")
                .doesNotContain("ends before");
        assertThat(json.get("knees").list()).singleElement().matches(knee -> knee.integer() < 2);
        assertThat(json.get("max_output_throughput").number())
                .isIn(
                        json.at("/points/0/output_throughput").number(),
                        json.at("/points/1/output_throughput").number());
    }

    @Test
    void andBelowTheLoadThatCutsAnswersShort() {
        Node json = sweep(call -> call.tokens(2, 0.001, " word", 0), "cutting");
        assertThat(json.get("answer").text()).contains("with 4 at once, 4 of 8 answers were cut short");
        assertThat(json.get("knees").list()).singleElement().matches(knee -> knee.integer() < 2);
    }

    @Test
    void conversationsThatNeverFinishAreTheFinding() {
        try (ScriptedServer server = new ScriptedServer(call -> {
            if (call.body().path("messages").size() > 2) {
                call.send(400, "text/plain", new byte[0]);
            } else {
                call.tokens(2, 0, " word", 0);
            }
        })) {
            String flags = "--turns 2 --input-len 8 --output-len 2 --num-prompts 4 --max-concurrency 1,2,4";
            Node json = Benches.finished(Benches.run(server, folder, flags));
            assertThat(json.get("knees").list()).isEmpty();
            assertThat(json.get("answer").text())
                    .contains("4 of 4 conversations failed")
                    .doesNotContain("knee");
        }
    }

    /** The first half of the last point's requests get this treatment. */
    private Node sweep(ScriptedServer.Script spoil, String name) {
        AtomicInteger seen = new AtomicInteger();
        try (ScriptedServer server = new ScriptedServer(call -> {
            int place = call.warmUp() ? 0 : seen.getAndIncrement() - 2 * REQUESTS;
            if (!call.warmUp() && place >= 0 && place < REQUESTS / 2) {
                spoil.answer(call);
            } else {
                call.tokens(call.maxTokens(), 0.003, " word", 0);
            }
        })) {
            return Benches.finished(Benches.run(
                    server,
                    folder.resolve(name),
                    "--input-len 8 --output-len 8 --price 2 --max-concurrency 1,2,4 --num-prompts " + REQUESTS));
        }
    }
}
