package repro.lesson;

import java.util.Arrays;
import repro.Repro;
import repro.analysis.Stats;
import repro.base.Failure;
import repro.base.Fmt;
import repro.client.Arrivals;

/** Checks a student's answer. The right one is computed here, so a lesson gives nothing away. */
public final class Exercise {
    /** What an answer is until the student replaces it. */
    public static final double TODO = Double.NaN;

    static final String CORRECT = "Correct";
    private static final double TOLERANCE = 0.005;

    private Exercise() {}

    public static String check(String exercise, double answer) {
        double right = answer(exercise);
        if (Double.isNaN(answer)) {
            return exercise + ": replace Exercise.TODO with your answer.";
        }
        return Math.abs(answer - right) <= TOLERANCE * Math.abs(right)
                ? exercise + ": " + CORRECT + "."
                : exercise + ": not yet; " + Fmt.number(answer) + " is too " + (answer > right ? "high." : "low.");
    }

    private static double answer(String exercise) {
        return switch (exercise) {
            case "1a" -> Stats.percentile(column("qwen-b70", "requests", "interval_tok_s"), 10);
            case "1b" -> 100.0 / 9;
            case "2a" -> Arrivals.poisson(7, 0.5, 600).count();
            case "2b" -> 1e6 * 3.5 / 3600 / (0.5 * 128);
            case "3a" -> column("tts-pilot", "jobs", "waited_ms")[1] - column("tts-pilot", "jobs", "reported_ms")[1];
            case "3b" -> Stats.max(Arrays.copyOfRange(column("tts-pilot", "jobs", "buffer_ms"), 3, 6));
            case "4a" -> 1 - 1 / 3.0;
            case "4b" -> 0.30 - 0.1 * 8 / 32;
            case "5a" -> 0.80 / 1.10;
            case "5b" -> 3 * 2 * 2;
            case "6a" ->
                Repro.published("qwen-b70").number("tok_s_1_100_intervals_after_ttft")
                        / Repro.published("qwen-b70").number("tokens_per_chunk");
            case "6b" -> 5 * 4;
            default -> throw Failure.input("there is no exercise '%s'", exercise);
        };
    }

    private static double[] column(String suite, String table, String name) {
        return Repro.published(suite).table(table).doubleColumn(name).asDoubleArray();
    }
}
