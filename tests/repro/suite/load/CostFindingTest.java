package repro.suite.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import repro.base.Json;
import repro.base.Node;
import repro.report.Finding;

/** The finding on prices names a cause only where that cause was measured. */
class CostFindingTest {
    private static final int WINDOW_S = 10;

    private final ObjectNode record = Json.object();

    @Test
    void aMachineThatNeverWaitsIsNotSaidTo() {
        pattern("concurrent_1", 1, WINDOW_S, 100);
        pattern("concurrent_64", 64, WINDOW_S, 100);
        assertThat(cost().orElseThrow())
                .contains("64 times as much", "fewer requests together")
                .doesNotContain("waits");
    }

    @Test
    void aMachineThatMostlyWaitsIs() {
        pattern("concurrent_1", 1, WINDOW_S, 100);
        pattern("burst_1", 1, 1, 100);
        assertThat(cost().orElseThrow()).contains("10 times as much, since the machine is paid for while it waits");
    }

    @Test
    void noCauseIsNamedWhereNeitherExplainsIt() {
        pattern("concurrent_1", 1, WINDOW_S, 100);
        pattern("concurrent_2", 2, WINDOW_S, 10);
        assertThat(cost().orElseThrow()).endsWith("5.0 times as much.");
    }

    @Test
    void equalPricesAreNoFinding() {
        pattern("concurrent_1", 1, WINDOW_S, 100);
        pattern("concurrent_2", 2, WINDOW_S, 50);
        assertThat(cost()).isEmpty();
    }

    /** Each request takes a second, and they go for the first {@code seconds} of the window. */
    private void pattern(String name, int atOnce, int seconds, int tokens) {
        ArrayNode requests = record.withObjectProperty("patterns")
                .putObject(name)
                .putArray("runs")
                .addObject()
                .put("wall_s", WINDOW_S)
                .putArray("requests");
        for (int i = 0; i < atOnce * seconds; i++) {
            int sent = i / atOnce;
            requests.addObject()
                    .put("ok", true)
                    .put("n_tokens", tokens)
                    .put("send_t", sent)
                    .put("first_token_t", sent + 0.1)
                    .put("done_t", sent + 1);
        }
    }

    private Optional<String> cost() {
        return LoadFindings.cost(Pooled.of(LoadRun.all(new Node("test", "", record)), 2))
                .map(Finding::text);
    }
}
