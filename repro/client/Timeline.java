package repro.client;

import java.util.Arrays;
import java.util.function.IntPredicate;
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
