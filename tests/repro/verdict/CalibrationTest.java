package repro.verdict;

import static org.assertj.core.api.Assertions.assertThat;
import static repro.verdict.Simulation.EQUAL;
import static repro.verdict.Verdict.NOT_REPRODUCED;
import static repro.verdict.Verdict.REPRODUCED;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import repro.base.Fmt;

/** The error rates of the whole verdict and of the gate, by seeded simulation. docs/verdicts.md carries the tables. */
@Tag("slow")
class CalibrationTest {
    private static final int TRIALS = 2000;
    /** Rates that lie far from their goal need fewer trials. */
    private static final int FEWER = 200;

    private static final List<Integer> POINTS = List.of(1, 4, 12);
    private static final double[] TWICE = {2, 2, 2};

    private final List<String> missed = new ArrayList<>();

    @Test
    void aLoneNumberAgainstThreeRepeats() {
        StringBuilder table = new StringBuilder();
        for (Shape shape : Shape.values()) {
            for (int points : POINTS) {
                Simulation three = new Simulation(shape, Double.NaN, points, 1, 3, Criteria.DEFAULT);
                Simulation lone = new Simulation(shape, Double.NaN, points, 1, 1, Criteria.DEFAULT);
                double atMargin = IntStream.range(0, 3)
                        .mapToDouble(m -> three.share(
                                points == 1 ? TRIALS : FEWER, Simulation.one(m, 1 + Margins.WIDEST), REPRODUCED))
                        .max()
                        .orElseThrow();
                table.append(Fmt.of(
                        "| %s | %d | %s | %s | %s | %s | %s |\n",
                        shape,
                        points,
                        held(atMargin, 0, 0.05),
                        held(three.share(TRIALS, EQUAL, NOT_REPRODUCED), 0, 0.01),
                        held(three.share(points == 1 ? TRIALS : FEWER, EQUAL, REPRODUCED), points == 1 ? 0.85 : 0, 1),
                        held(three.share(FEWER, TWICE, NOT_REPRODUCED), 0.99, 1),
                        held(lone.share(FEWER, TWICE, NOT_REPRODUCED), 0.99, 1)));
            }
        }
        assertThat(missed).as("%s", table).isEmpty();
        Simulation.assertDocumented(table);
    }

    /** It holds no goal, and is slow. */
    @Test
    @EnabledIfEnvironmentVariable(named = "REPRO_CALIBRATE", matches = ".+")
    void moreRepeatsCannotMakeUpForALoneReferenceWithManyPoints() {
        StringBuilder table = new StringBuilder();
        for (int points : List.of(4, 12)) {
            table.append(Fmt.of("| %d |", points));
            for (int[] runs : new int[][] {{1, 10}, {1, 30}, {6, 6}, {10, 10}}) {
                Criteria wide = Criteria.DEFAULT.withMargin(OptionalDouble.of(Margins.WIDEST));
                Simulation equal = new Simulation(Shape.NORMAL, Double.NaN, points, runs[0], runs[1], wide);
                table.append(Fmt.of(" %.0f%% |", 100 * equal.share(FEWER, EQUAL, REPRODUCED)));
            }
            table.append('\n');
        }
        Simulation.assertDocumented(table);
    }

    @Test
    void threeRepeatsOnEachSide() {
        Predicate<Comparison> fails =
                comparison -> !Gate.of(comparison).regressions().isEmpty();
        StringBuilder table = new StringBuilder();
        for (Shape shape : Shape.values()) {
            for (int points : POINTS) {
                Simulation verdict = new Simulation(shape, 0.02, points, 3, 3, Criteria.DEFAULT);
                Simulation gate = new Simulation(shape, 0.02, points, 3, 3, Criteria.DEFAULT.asGate());
                double single = IntStream.range(0, 3)
                        .mapToDouble(m -> gate.share(FEWER, Simulation.one(m, 1.2), fails))
                        .min()
                        .orElseThrow();
                table.append(Fmt.of(
                        "| %s | %d | %s | %s | %s | %s | %s |\n",
                        shape,
                        points,
                        held(verdict.share(TRIALS / 4, EQUAL, NOT_REPRODUCED), 0, 0.01),
                        held(verdict.share(FEWER, EQUAL, REPRODUCED), 0, 1),
                        held(gate.share(TRIALS / 4, EQUAL, fails), 0, 0.01),
                        held(gate.share(FEWER, new double[] {1.2, 1.2, 1.2}, fails), 0.9, 1),
                        held(single, points == 1 ? 0.9 : 0, 1)));
            }
        }
        assertThat(missed).as("%s", table).isEmpty();
        Simulation.assertDocumented(table);
    }

    private String held(double share, double least, double most) {
        String text = Fmt.of("%.1f%%", 100 * share);
        if (share < least || share > most) {
            missed.add(text);
        }
        return text;
    }
}
