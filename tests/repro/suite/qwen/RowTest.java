package repro.suite.qwen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import repro.base.Json;
import repro.base.Node;

/** What follows from a row whose chunks are not single tokens with times of their own. */
class RowTest {
    private static QwenRow row(double[] chunksS, double[] tokensS, int tokens, String flag) {
        ObjectNode row = Json.object()
                .put("completion_tokens", tokens)
                .put("elapsed_s", 2)
                .put(flag, true);
        row.set("chunk_offsets_s", Json.tree(chunksS));
        return QwenRow.of(new Node("a row", "", row.set("token_id_offsets_s", Json.tree(tokensS))), Derived.WINDOW);
    }

    @Test
    void fourTokensAChunkGiveTheRateOfTheFinalCount() {
        double[] chunksS =
                IntStream.rangeClosed(1, 32).mapToDouble(i -> 0.01 * i).toArray();
        QwenRow row = row(chunksS, new double[0], 128, QwenRow.BY_FINAL_COUNT);
        assertThat(row.intervalRate()).isCloseTo(400, within(1e-9));
        assertThat(row.request().tpotMs() / 1e3).isCloseTo(0.31 / 127, within(1e-12));
        assertThat((Derived.WINDOW - 1) / row.windowSteps()).isCloseTo(4, within(1e-9));
    }

    @Test
    void twoEventsInOneReadAreTwoSteps() {
        double[] timesS =
                IntStream.range(0, 128).mapToDouble(i -> 0.01 * (1 + i / 2)).toArray();
        QwenRow row = row(timesS, timesS, 128, "unused");
        assertThat(row.stepSizes()).hasSize(128).containsOnly(1);
        assertThat(row.windowSteps()).isEqualTo(Derived.WINDOW - 1);
    }

    @Test
    void aBufferedRowHasNoTokenTimes() {
        double[] timesS =
                IntStream.range(0, 160).mapToDouble(i -> 0.4 * (1 + i / 80)).toArray();
        QwenRow row = row(timesS, timesS, 160, QwenRow.BUFFERED);
        assertThat(new double[] {row.ttftS(), row.request().tpotMs() / 1e3, row.publishedRate(), row.afterTtftRate()})
                .containsOnly(Double.NaN);
        assertThat(row.wallRate()).isEqualTo(80);
    }
}
