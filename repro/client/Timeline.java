package repro.client;

import java.util.Arrays;
import java.util.function.IntPredicate;
import repro.analysis.Stats;
import repro.client.Completion.Timing;

/**
 * When an answer's tokens came, by the finest of its signals that can be used.
 *
 * @param steps which of the signals' steps brought tokens
 * @param stepsS when each of those came
 * @param marks how many tokens had come by the end of each
 */
record Timeline(Timing timing, int[] steps, double[] stepsS, int[] marks) {
    /** Chunks closer than this came together. No engine makes 5,000 steps a second. */
    static final double TOGETHER_S = 0.2e-3;

    private static final int FEWEST_REPLAYED = 16;

    private static final double SHORTEST_WAIT_S = 0.1;

    /** Few engines make 500 steps a second. */
    private static final double REPLAYED_GAP_S = 2e-3;

    static Timeline ofIds(Signals said) {
        return of(
                said,
                Timing.TOKEN_IDS,
                said.idsSoFar,
                step -> said.hasText(step) || said.idsSoFar[step] > (step == 0 ? 0 : said.idsSoFar[step - 1]));
    }

    /** A running count may take in reasoning that was not streamed, either from its start or at its end. */
    static Timeline ofRunningCount(Signals said, int hidden, int streamed) {
        int before = said.countSoFar[0] > hidden ? hidden : 0;
        int[] marks = new int[said.steps];
        Arrays.setAll(marks, step -> Math.min(streamed, said.countSoFar[step] - before));
        return of(
                said,
                Timing.RUNNING_COUNT,
                marks,
                step -> said.hasText(step) || step == 0 || marks[step] > marks[step - 1]);
    }

    /** Each chunk of text counts as one, from this step on. */
    static Timeline ofChunks(Signals said, int from) {
        Timeline line = of(said, Timing.CHUNKS, said.idsSoFar, step -> step >= from && said.hasText(step));
        Arrays.setAll(line.marks, i -> i + 1);
        return line;
    }

    /** Some engines put 0, or nothing, in every chunk but the last, and others the same number in all. That is no running count. */
    static boolean countRuns(Signals said) {
        for (int step = 0; step < said.steps; step++) {
            if (said.countSoFar[step] < (step == 0 ? 1 : said.countSoFar[step - 1])) {
                return false;
            }
        }
        return said.textChunks > 0 && (said.steps == 1 || said.countSoFar[said.steps - 1] > said.countSoFar[0]);
    }

    private static Timeline of(Signals said, Timing timing, int[] marksOfAll, IntPredicate kept) {
        int[] steps = new int[said.steps];
        int count = 0;
        for (int step = 0; step < said.steps; step++) {
            if (kept.test(step)) {
                steps[count++] = step;
            }
        }
        double[] stepsS = new double[count];
        int[] marks = new int[count];
        for (int i = 0; i < count; i++) {
            stepsS[i] = said.stepS[steps[i]];
            marks[i] = marksOfAll[steps[i]];
        }
        return new Timeline(timing, steps, stepsS, marks);
    }

    int size() {
        return marks.length;
    }

    int tokens() {
        return size() == 0 ? 0 : marks[size() - 1];
    }

    /** From the first step to the last. */
    double spanS() {
        return stepsS[size() - 1] - stepsS[0];
    }

    double usualGapS() {
        return Math.max(TOGETHER_S, size() < 2 ? 0 : Stats.median(gapsS()));
    }

    /** Whether one gap is a tenth of the span, and long enough for half of so many tokens that were in no chunk. */
    boolean pausedFor(int unseen) {
        return unseen > 0
                && Stats.max(gapsS()) - usualGapS()
                        > Math.max(spanS() / 10, unseen / 2.0 * usualGapS() * size() / tokens());
    }

    /** Whether it came very fast after a wait ten times as long, as from a gateway that first reads the whole answer. */
    boolean replayed() {
        return size() >= FEWEST_REPLAYED
                && spanS() < REPLAYED_GAP_S * (size() - 1)
                && stepsS[0] > Math.max(10 * spanS(), SHORTEST_WAIT_S);
    }

    private double[] gapsS() {
        double[] gapsS = new double[size() - 1];
        Arrays.setAll(gapsS, i -> stepsS[i + 1] - stepsS[i]);
        return gapsS;
    }

    /** The last of the steps that came together with the first. */
    int endOfOpening() {
        int last = 0;
        while (last + 1 < size() && stepsS[last + 1] - stepsS[last] <= TOGETHER_S) {
            last++;
        }
        return last;
    }

    /** The arrival of each token, shared within a step. */
    double[] tokensS() {
        boolean oneEach = true;
        for (int i = 0; i < size() && oneEach; i++) {
            oneEach = marks[i] == i + 1;
        }
        if (oneEach) {
            return stepsS;
        }
        double[] tokensS = new double[tokens()];
        for (int i = 0; i < size(); i++) {
            Arrays.fill(tokensS, i == 0 ? 0 : marks[i - 1], marks[i], stepsS[i]);
        }
        return tokensS;
    }
}
