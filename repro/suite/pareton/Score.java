package repro.suite.pareton;

import java.util.Arrays;
import java.util.stream.IntStream;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Plot;
import repro.result.Quantity;

/** What a score means: it is the share of time saved. */
final class Score {
    private Score() {}

    static double timesAsFast(double score) {
        return 1 / (1 - score);
    }

    static String meaning(double score) {
        return Fmt.of(
                "%.1f%% %s time, or %.2f times as fast",
                100 * Math.abs(score), score >= 0 ? "less" : "more", timesAsFast(score));
    }

    static Quantity quantity(double score) {
        return Quantity.of("speed-up", "", Quantity.Faster.HIGHER, timesAsFast(score))
                .deciding(true);
    }

    static Figure figure(double score) {
        double from = Math.min(0, score);
        double to = Math.clamp(score, 0.75, 0.99);
        double[] scores = IntStream.rangeClosed(0, 60)
                .mapToDouble(i -> from + (to - from) * i / 60)
                .toArray();
        return Plot.xy("A score as a speed-up", "score (share of time saved)", "speed (times the baseline's)")
                .line(
                        "1 / (1 - score)",
                        scores,
                        Arrays.stream(scores).map(Score::timesAsFast).toArray())
                .points(
                        Fmt.of("%.4f is %.2f times as fast", score, timesAsFast(score)),
                        new double[] {score},
                        new double[] {timesAsFast(score)})
                .figure("score", "A score of 0.5 is twice the speed, not half as much again.");
    }
}
