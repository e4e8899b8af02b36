package repro.verdict;

import java.util.Optional;
import java.util.function.ToDoubleFunction;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.result.Point;
import repro.result.Run;

/**
 * One side of a point did less of the work than the other: more of its requests failed, or its answers are shorter.
 * Timings cover only what completed, so they cannot show this.
 *
 * @param verdict the best that the point can then get
 */
public record Shortfall(String point, Verdict verdict, boolean rerunWorse, String reason) {
    private static final double FALSE_ALARMS = 0.01;
    /** A significant excess of failures fails a rerun if it is at least one request in a hundred. */
    private static final double NOTABLE_EXCESS = 0.01;
    /** An excess of failures up to this share may be chance. */
    private static final double SMALL = 0.05;
    /** Beyond this share, more failures or shorter answers fail a rerun without a test. */
    private static final double GROSS = 0.25;
    /** Mean answers in real repeats differ by up to 2%, and tools count tokens a little differently. */
    private static final double SHORTER = 1.1;

    /** A side's requests over all its runs. Empty answers, those cut under a forced length, and audio that stalled or is no speech are among the bad. */
    private record Tally(double bad, double all) {
        static Tally of(Point point) {
            // A request that was to be sent, and is counted neither as completed nor as failed, was lost too.
            ToDoubleFunction<Run> lost =
                    run -> Stats.max(0, run.value(Run.FAILED), point.workload().count() - run.value(Run.COMPLETED));
            return new Tally(
                    sum(
                            point,
                            run -> Stats.sum(
                                    lost.applyAsDouble(run),
                                    run.value(Run.CUT_SHORT),
                                    Stats.max(run.value(Run.STALLED), run.value(Run.UNUSABLE)))),
                    sum(point, run -> Stats.sum(lost.applyAsDouble(run), run.value(Run.COMPLETED))));
        }

        /** A side that does not count its requests is taken to have made as many as the other, and lost none. */
        Tally or(Tally other) {
            return all > 0 ? this : new Tally(0, other.all);
        }

        double share() {
            return bad / all;
        }

        String words() {
            return Fmt.of("%.0f of %.0f", bad, all);
        }
    }

    /** {@code points} is the number of points in the verdict, which share its allowance of false alarms. */
    static Optional<Shortfall> of(String point, Point reference, Point rerun, int points) {
        Optional<Shortfall> failures = failures(
                point,
                Tally.of(reference),
                Tally.of(rerun),
                points,
                rerun.workload().speech() ? ", stalled or were no speech" : " or were cut short");
        Optional<Shortfall> lengths = lengths(
                point,
                answerLength(reference),
                answerLength(rerun),
                rerun.workload().speech() ? "s of audio" : "tokens");
        return lengths.filter(found -> found.verdict == Verdict.NOT_REPRODUCED)
                .map(found ->
                        failures.filter(other -> other.verdict == found.verdict).orElse(found))
                .or(() -> failures)
                .or(() -> lengths)
                .or(() -> unexplained(point, reference, rerun));
    }

    public String label() {
        return point.isEmpty() ? reason : "at " + point + ", " + reason;
    }

    private static Optional<Shortfall> failures(String point, Tally reference, Tally rerun, int points, String spoilt) {
        Tally before = reference.or(rerun);
        Tally after = rerun.or(reference);
        double excess = after.share() - before.share();
        if (!(Math.abs(excess) > 0)) {
            return Optional.empty();
        }
        double chance = excess > 0 ? chanceOfSoMany(after, before) : chanceOfSoMany(before, after);
        // A short run cannot make an excess significant, so one that is not small counts without that.
        if (chance >= FALSE_ALARMS && Math.abs(excess) <= SMALL) {
            return Optional.empty();
        }
        boolean fails = excess > GROSS || (excess >= NOTABLE_EXCESS && chance < FALSE_ALARMS / 2 / points);
        return Optional.of(new Shortfall(
                point,
                fails ? Verdict.NOT_REPRODUCED : Verdict.INCONCLUSIVE,
                excess > 0,
                Fmt.of(
                        "%s requests failed%s, against %s in the reference",
                        rerun.all() > 0 ? after.words() : "it is not known how many",
                        spoilt,
                        reference.all() > 0 ? before.words() : "none stated")));
    }

    private static double chanceOfSoMany(Tally worse, Tally other) {
        return Fisher.chanceOfSoMany(worse.bad(), worse.all(), other.bad(), other.all());
    }

    private static Optional<Shortfall> lengths(String point, double before, double after, String unit) {
        if (!(Math.max(before, after) > SHORTER * Math.min(before, after))) {
            return Optional.empty();
        }
        return Optional.of(new Shortfall(
                point,
                before > (1 + GROSS) * after ? Verdict.NOT_REPRODUCED : Verdict.INCONCLUSIVE,
                after < before,
                Fmt.of(
                        "answers have %s %s on average, against %s in the reference",
                        Fmt.number(after), unit, Fmt.number(before))));
    }

    /** Some tools count only the requests that completed. Far fewer of those may be a shorter run, or failures. */
    private static Optional<Shortfall> unexplained(String point, Point reference, Point rerun) {
        double before = reference.value(Run.COMPLETED);
        double after = rerun.value(Run.COMPLETED);
        Point fewer = after < before ? rerun : reference;
        return Double.isNaN(fewer.value(Run.FAILED)) && Math.max(before, after) > SHORTER * Math.min(before, after)
                ? Optional.of(new Shortfall(
                        point,
                        Verdict.INCONCLUSIVE,
                        after < before,
                        Fmt.of(
                                "%s requests completed, against %s in the reference, and it is not stated whether the others failed",
                                Fmt.number(after), Fmt.number(before))))
                : Optional.empty();
    }

    private static double answerLength(Point point) {
        return Stats.mean(Stats.of(
                point.runs(),
                run -> Stats.known(run.value(Run.AUDIO_SECONDS), run.value(Run.OUTPUT_TOKENS))
                        / run.value(Run.COMPLETED)));
    }

    private static double sum(Point point, ToDoubleFunction<Run> each) {
        return Stats.sum(Stats.of(point.runs(), each));
    }
}
