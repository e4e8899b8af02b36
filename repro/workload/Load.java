package repro.workload;

import static repro.workload.Flag.BURSTINESS;
import static repro.workload.Flag.MAX_CONCURRENCY;
import static repro.workload.Flag.RAMP_UP_END_RPS;
import static repro.workload.Flag.RAMP_UP_START_RPS;
import static repro.workload.Flag.RAMP_UP_STRATEGY;
import static repro.workload.Flag.REQUEST_RATE;

import java.util.Optional;
import java.util.OptionalInt;
import repro.base.Failure;
import repro.workload.random.LegacyRandom;

/**
 * When requests are due, and how many may be in flight.
 *
 * @param rate requests a second; infinite if all go at once, and also under a ramp or a trace's own times
 * @param selfTimed whether a trace's timestamps are the schedule
 */
public record Load(double rate, double burstiness, Optional<Ramp> ramp, OptionalInt maxConcurrency, boolean selfTimed) {
    /** A rate that rises from the first request to the last. */
    public record Ramp(boolean exponential, int startRps, int endRps) {
        double rateAt(double progress) {
            return exponential
                    ? startRps * Math.pow((double) endRps / startRps, progress)
                    : startRps + (endRps - startRps) * progress;
        }
    }

    static Load of(FlagValues values) {
        boolean trace = values.text(Flag.DATASET_NAME).equals("timed_trace");
        boolean conversations = values.text(Flag.DATASET_NAME).equals(ConversationTrace.NAME);
        if (!trace && !conversations && (values.has(Flag.SELF_TIMED) || values.has(Flag.NO_SELF_TIMED))) {
            throw Failure.input("--self-timed and --no-self-timed go only with --dataset-name timed_trace or "
                    + ConversationTrace.NAME);
        }
        boolean selfTimed = (trace || values.has(Flag.SELF_TIMED)) && !values.has(Flag.NO_SELF_TIMED);
        double rate = values.number(REQUEST_RATE, r -> r >= 1e-6, "a number above 0, or inf");
        Optional<Ramp> ramp = values.has(RAMP_UP_STRATEGY) ? Optional.of(ramp(values, rate)) : Optional.empty();
        return new Load(
                selfTimed ? Double.POSITIVE_INFINITY : rate,
                values.number(BURSTINESS, b -> b > 0, "a number above 0, or inf"),
                selfTimed ? Optional.empty() : ramp,
                values.has(MAX_CONCURRENCY)
                        ? OptionalInt.of(values.integer(MAX_CONCURRENCY, 1, Limits.PROMPTS))
                        : OptionalInt.empty(),
                selfTimed);
    }

    private static Ramp ramp(FlagValues values, double rate) {
        boolean exponential =
                values.choice(RAMP_UP_STRATEGY, "linear", "exponential").equals("exponential");
        if (Double.isFinite(rate)) {
            throw Failure.input("a ramp sets the rate, so %s does not go with %s", REQUEST_RATE, RAMP_UP_STRATEGY);
        }
        if (!values.has(RAMP_UP_START_RPS) || !values.has(RAMP_UP_END_RPS)) {
            throw Failure.input("%s needs %s and %s", RAMP_UP_STRATEGY, RAMP_UP_START_RPS, RAMP_UP_END_RPS);
        }
        int start = values.integer(RAMP_UP_START_RPS, 1, Limits.PROMPTS);
        return new Ramp(exponential, start, values.integer(RAMP_UP_END_RPS, start, Limits.PROMPTS));
    }

    /** Seconds from the start to each request.  */
    double[] arrivals(int count, LegacyRandom random, Release release) {
        double[] due = new double[count];
        if (count == 0 || (ramp.isEmpty() && Double.isInfinite(rate))) {
            return due;
        }
        double sum = 0;
        for (int i = 0; i < count; i++) {
            double now = ramp.isPresent() ? ramp.get().rateAt((double) i / Math.max(count - 1, 1)) : rate;
            double before = sum;
            sum += Double.isInfinite(burstiness) ? 1 / now : 1 / (now * burstiness) * random.gamma(burstiness);
            due[i] = release.stretchesSchedule() ? sum : before;
        }
        if (ramp.isEmpty() && sum != 0 && release.stretchesSchedule()) {
            // The schedule is stretched to end at count / rate, so that every seed offers the same load.
            double stretch = count / rate / sum;
            for (int i = 0; i < count; i++) {
                due[i] *= stretch;
            }
        }
        return due;
    }
}
