package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Source;
import repro.testing.Given;

/** Faults that other clients shipped, each with its right value. */
class CompletionTest {
    private static final String STREAM = """
            data: {"choices":[{"delta":{"content":"Grüße,"}}]}

            : keep-alive

            data:{"choices":[{"delta":
            data: {"content":" 世界 🌊"},"finish_reason":"stop"}]}

            data: [DONE]

            """;

    @Test
    void aRoleOnlyChunkIsNotTheFirstToken() {
        assertThat(new Recorded()
                        .delta(5, "{'role':'assistant','content':''}")
                        .delta(200, "{'content':'Hi'}")
                        .finish(210)
                        .ttftS())
                .isEqualTo(0.2);
    }

    @Test
    void aTokenIdWithNoTextIsAToken() {
        Completion answer = new Recorded()
                .event(10, "{'choices':[{'text':'','token_ids':[7]}]}")
                .event(20, "{'choices':[{'text':'世','token_ids':[8]}]}")
                .finish(20);
        assertThat(answer.tokenOffsetsS()).containsExactly(0.01, 0.02);
        assertThat(answer.chunkOffsetsS()).containsExactly(0.02);
    }

    @ParameterizedTest
    @ValueSource(strings = {"reasoning", "reasoning_content"})
    void reasoningStartsTheClock(String field) {
        assertThat(new Recorded()
                        .delta(100, "{'" + field + "':'Hm'}")
                        .delta(900, "{'content':'Hi'}")
                        .finish(900)
                        .ttftS())
                .isEqualTo(0.1);
    }

    @Test
    void tokensAreNotChunks() {
        Recorded stream = new Recorded();
        for (int i = 0; i < 4; i++) {
            stream.event(
                    100 + 30 * i,
                    "{'choices':[{'delta':{'content':'" + (i == 0 ? "a" : " b c d")
                            + "'}}],'usage':{'completion_tokens':" + (1 + 3 * i) + "}}");
        }
        Completion answer = stream.finish(190);
        assertThat(answer.tokens()).isEqualTo(10);
        assertThat(answer.tpotS()).isCloseTo(0.010, within(1e-12));
        assertThat(answer.chunkGapS()).isCloseTo(0.030, within(1e-12));
    }

    @Test
    void aLastChunkOfUsageIsNoToken() {
        Completion answer = new Recorded()
                .event(10, "{'choices':[{'text':'a','finish_reason':'stop'}]}")
                .event(50, "{'choices':[],'usage':{'completion_tokens':1}}")
                .completion();
        assertThat(answer.ok()).isTrue();
        assertThat(answer.tokenOffsetsS()).containsExactly(0.01);
    }

    @Test
    void usageInTheLastTextChunkIsNoRunningCount() {
        Completion answer = new Recorded()
                .delta(10, "{'content':'a'}")
                .event(20, "{'choices':[{'delta':{'content':'b'}}],'usage':{'completion_tokens':9}}")
                .finish(20);
        assertThat(answer.timing()).isEqualTo(Completion.Timing.CHUNKS);
        assertThat(answer.tokens()).isEqualTo(9);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void neitherLineEndsNorCutsChangeTheText(String lineEnd) {
        byte[] bytes = STREAM.replace("\n", lineEnd).getBytes(UTF_8);
        for (int cut = 1; cut < bytes.length; cut++) {
            Completion answer = new Recorded()
                    .bytes(1, Arrays.copyOf(bytes, cut))
                    .bytes(2, Arrays.copyOfRange(bytes, cut, bytes.length))
                    .completion();
            assertThat(answer.error()).isNull();
            assertThat(answer.text()).isEqualTo("Grüße, 世界 🌊");
            assertThat(answer.chunkOffsetsS()).hasSize(2).isSorted();
        }
    }

    @Test
    void anAnswerInOneReadEndsExactlyAtItsFirstToken() {
        new Random(1).longs(200, 1_000_000_000, 9_000_000_000L).forEach(sentNs -> {
            Recorded stream = new Recorded();
            stream.exchange.sentNs = 11_000_000_000_000L + sentNs;
            Completion answer = stream.delta(11_009_007, "{'content':'a'}").finish(11_009_007);
            assertThat(answer.ttftS()).isEqualTo(answer.elapsedS());
            assertThat(answer.sentS() + answer.ttftS()).isEqualTo(answer.doneS());
        });
    }

    @Test
    void anErrorInsideAStreamFailsIt() {
        Completion answer = new Recorded()
                .delta(10, "{'content':'a'}")
                .event(20, "{'error':{'message':'out of memory'}}")
                .finish(30);
        assertThat(answer.error()).contains("out of memory");
        assertThat(answer.ttftS()).isNaN();
    }

    @Test
    void aStreamWithNoFinishReasonFailed() {
        Completion answer =
                new Recorded().delta(10, "{'content':'a'}").event(20, "[DONE]").completion();
        assertThat(answer.error()).contains("no finish reason");
        assertThat(answer.tpotS()).isNaN();
    }

    @ParameterizedTest
    @CsvSource({
        "vllm-0.32-chat, 13, 13, TOKEN_IDS", "vllm-0.32-completion, 16, 16, TOKEN_IDS",
        "llama-server-9222-chat, 16, 15, RUNNING_COUNT", "llama-server-9222-completion, 16, 16, RUNNING_COUNT",
        "ollama-0.24-chat, 16, 16, CHUNKS", "ollama-0.24-completion, 16, 16, CHUNKS"
    })
    void capturedStreamsGiveTheirTrueCounts(String name, int tokens, int timed, Completion.Timing timing) {
        Completion answer = new Recorded()
                .bytes(1, Source.of(Given.outside("streams/" + name + ".sse")).bytes())
                .completion();
        assertThat(answer.error()).isNull();
        assertThat(answer.tokens()).isEqualTo(tokens);
        assertThat(answer.tokenOffsetsS()).hasSize(timed);
        assertThat(answer.timing()).isEqualTo(timing);
    }
}
