package repro.suite.pareton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Node;
import repro.result.Request;
import repro.suite.pareton.Race.Answer;
import repro.suite.pareton.Race.Lane;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

class RaceTest {
    private static final Lane BASELINE = lane(answer(10, 1), answer(10, 1), answer(10, 1), answer(10, 1));

    @TempDir
    Path folder;

    @Test
    void theScoreIsTheMedianLessThePenalty() {
        Lane candidate = lane(answer(10, 0.5), answer(9, 0.6), answer(20, 0.7), answer(8, 0.1));
        // 0.5, 0.4, 0.3, and 0 for the short one.
        assertThat(new Race(BASELINE, candidate, BASELINE).score(candidate)).isCloseTo(0.35 - 0.1 / 4, within(1e-12));
    }

    @Test
    void eachPromptCountsByItsMedianRepetition() {
        Lane lane = new Lane(List.of(List.of(answer(10, 3)), List.of(answer(0, 0)), List.of(answer(10, 1))));
        assertThat(lane.typical().getFirst().request().times().doneS()).isEqualTo(30);
    }

    @Test
    void driftOrSpreadVoidsTheRound() {
        assertThat(new Race(BASELINE, BASELINE, BASELINE).voided()).isEmpty();
        Lane slower = lane(answer(10, 1.06), answer(10, 1.06), answer(10, 1.06), answer(10, 1.06));
        assertThat(new Race(BASELINE, BASELINE, slower).voided())
                .singleElement()
                .asString()
                .contains("second baseline");
        Lane uneven = new Lane(DoubleStream.of(1, 1, 1.34)
                .mapToObj(gap -> Collections.nCopies(4, answer(10, gap)))
                .toList());
        assertThat(new Race(BASELINE, uneven, BASELINE).voided())
                .singleElement()
                .asString()
                .contains("spread");
    }

    @Test
    void eachLogProbabilityRuleCanFailAlone() {
        assertThat(new Quality(new double[] {-1}, new double[] {-2.4}, 0).faults())
                .isEmpty();
        assertThat(new Quality(new double[] {-1}, new double[] {-2.6}, 0).faults())
                .singleElement()
                .asString()
                .contains("under the baseline's");
        assertThat(new Quality(new double[] {-3}, new double[] {-4.1}, 0).faults())
                .singleElement()
                .asString()
                .contains("below -4");
        double[] oneRare = new double[1001];
        oneRare[0] = -13;
        assertThat(new Quality(new double[] {-1}, oneRare, 0).faults()).isEmpty();
        assertThat(new Quality(new double[] {-1}, Arrays.copyOf(oneRare, 1000), 0).faults())
                .singleElement()
                .asString()
                .contains("least likely");
    }

    @Test
    void anEngineAgainstItselfScoresNearZero() {
        try (ScriptedServer server = ScriptedServer.steady(0.015)) {
            Node json = race(server, server).exits(0).json();
            assertThat(json.get("score").number()).isBetween(-0.25, 0.25);
            assertThat(json.get("quality").text()).isEqualTo("quality unchecked");
            // Three turns, each with a warm-up request, a warm-up trace and three repetitions; then one try at scoring
            // text.
            assertThat(server.posts).hasSize(3 * (1 + 4 * 8) + 1);
        }
        Given.everyChangeIsNamed(folder.resolve("record.json"), folder.resolve("x.json"), 5);
    }

    @Test
    void cuttingAnswersShortDoesNotWin() {
        try (ScriptedServer baseline = ScriptedServer.steady(0.005);
                ScriptedServer cheat = new ScriptedServer(call -> call.tokens(call.maxTokens() / 2, 0, " word", 0))) {
            assertThat(race(baseline, cheat).exits(0).json().get("score").number())
                    .isEqualTo(-0.1);
        }
    }

    @Test
    void nonsenseIsDisqualifiedWhereTheBaselineCanScoreText() {
        try (ScriptedServer baseline = new ScriptedServer(call -> {
                    List<Double> logprobs = Stream.of(
                                    call.body().path("prompt").asText().split(" "))
                            .map(word -> word.equals("zxq") ? -15.0 : -1.0)
                            .toList();
                    if (call.body().has("echo")) {
                        call.json(Map.of(
                                "choices",
                                List.of(Map.of("logprobs", Map.of("token_logprobs", logprobs))),
                                "usage",
                                Map.of("prompt_tokens", logprobs.size())));
                    } else {
                        call.tokens(call.maxTokens(), 0.005, " word", 0);
                    }
                });
                ScriptedServer cheat = new ScriptedServer(call -> call.tokens(call.maxTokens(), 0, " zxq", 0))) {
            Node json = race(baseline, cheat).exits(1).json();
            assertThat(json.get("score").present()).isFalse();
            assertThat(json.get("quality").text()).isEqualTo("quality failed");
        }
    }

    private Cli race(ScriptedServer baseline, ScriptedServer candidate) {
        return Cli.run(
                "pareton",
                "--baseline-url",
                baseline.url(),
                "--candidate-url",
                candidate.url(),
                "--quick",
                "--json",
                "--out",
                folder);
    }

    private static Answer answer(int tokens, double gapS) {
        double[] offsetsS =
                IntStream.rangeClosed(1, tokens).mapToDouble(k -> k * gapS).toArray();
        return new Answer(
                Request.ok(
                        Request.Send.UNKNOWN,
                        Request.Times.ofChunks(offsetsS, tokens * gapS),
                        Request.Tokens.of(Double.NaN, tokens)),
                offsetsS,
                "",
                false);
    }

    private static Lane lane(Answer... answers) {
        return new Lane(List.of(List.of(answers)));
    }
}
