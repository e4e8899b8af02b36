package repro.suite.pareton;

import java.util.List;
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

    /** The score as the two times that it compares. */
    static Figure figure(double score, String other, String caption) {
        return Plot.rows(
                        Fmt.of("A score of %.4f means %s", score, meaning(score)),
                        "time for an answer (% of the baseline's)",
                        List.of("baseline", other))
                .bar("baseline", 0, 0, 100)
                .note(0, "100.0%")
                .bar(other, 1, 0, 100 * (1 - score))
                .note(1, Fmt.of("%.1f%%", 100 * (1 - score)))
                .figure("score", caption);
    }
}
