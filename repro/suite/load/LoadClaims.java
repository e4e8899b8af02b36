package repro.suite.load;

import com.fasterxml.jackson.databind.node.NullNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.base.Node;
import repro.result.Request;

/** Checks every derived number in a record of the load format. */
final class LoadClaims {
    private static final String UNPUBLISHED = "the GPU samples (samples_csv) were not published";
    /** Fractions are rounded to five places. */
    private static final double ROUNDING = 0.5e-5;
    /** The publisher's timer was off by up to 82 ms; another seed is off by seconds. */
    static final double TIMER_SLACK_S = 0.25;

    private static final String[] RAW = {
        "/meta/sampler_interval_s",
        "/meta/max_tokens",
        "/meta/temperature",
        "/meta/hourly_rate_usd",
        "/patterns/*/runs/*/arrival_seed",
        "/patterns/*/runs/*/requests/*/send_t",
        "/patterns/*/runs/*/requests/*/first_token_t",
        "/patterns/*/runs/*/requests/*/done_t",
        "/patterns/*/runs/*/requests/*/n_tokens",
        "/patterns/*/runs/*/requests/*/ok",
        "/repro"
    };

    private LoadClaims() {}

    static List<Claim> of(Node root, List<LoadRun> runs, List<Pooled> patterns) {
        Claims claims = new Claims();
        double intervalS = LoadRecord.intervalS(root);
        claims.expect(root.at("/meta/sampler_interval_s"));
        for (LoadRun run : runs) {
            requests(claims, run);
            if (run.live().present()) {
                claims.recomputed(run.node(), run.gpuFields(), "from the raw GPU samples");
                claims.recomputed(
                        run.node().get("samples"),
                        run.samples().times().length > 0 ? run.samples().times().length : null,
                        "from the raw GPU samples");
                claims.recomputed(run.live().get("energy_j"), run.samples().energyJ(), "from the GPU's energy counter");
            } else {
                unpublished(claims, run, intervalS);
            }
        }
        for (Pooled pooled : patterns) {
            Node node = root.get("patterns").get(pooled.pattern());
            claims.expect(node.get("mean_gpu_busy_frac"));
            if (pooled.runs().getFirst().live().present()) {
                claims.recomputed(
                        node,
                        summary(Stats.of(pooled.runs(), run -> run.samples().busyFraction())),
                        "from the raw GPU samples");
            } else {
                claims.consistent(
                        node,
                        summary(pooled.busy()),
                        2 * ROUNDING,
                        "the mean and extremes of the runs' own busy fractions");
            }
        }
        // A figure that is absent claims nothing.
        return claims.close(root, RAW).stream()
                .filter(claim -> !claim.published().equals("null") || claim.status() == Claim.Status.MISMATCH)
                .toList();
    }

    static Map<String, Object> summary(double[] busy) {
        return Map.of(
                "mean_gpu_busy_frac",
                Stats.mean(busy),
                "range",
                busy.length == 0 ? NullNode.instance : List.of(Stats.min(busy), Stats.max(busy)));
    }

    private static void requests(Claims claims, LoadRun run) {
        Node node = run.node();
        run.counts().keySet().stream().sorted().forEach(key -> claims.expect(node.get(key)));
        claims.recomputed(node, run.counts(), "counted from the requests");
        claims.recomputed(
                node.get("total_request_s"),
                run.totalRequestS(),
                0.011 + 1e-4 * Math.sqrt(run.requests().size() / 100.0),
                "the sum of done_t - send_t");
        // The publisher's last request may end after the window.
        double[] sendsS = Stats.of(run.requests(), r -> r.send().sentS());
        claims.crossCheck(
                node.get("wall_s"),
                !(Stats.max(sendsS) - Stats.min(sendsS) > run.wallS() + 0.01),
                "long enough to hold the sends");
        for (int i = 0; i < run.requests().size(); i++) {
            Request request = run.requests().get(i);
            // A first token's time is often a sum, which may round to a hair past the end.
            Request.Times times = request.times();
            if (times.firstTokenS() < 0 || times.doneS() < times.firstTokenS() - 1e-6 || times.doneS() < 0) {
                claims.crossCheck(
                        node.get("requests").get(i),
                        false,
                        "a request is sent, then has its first token, then is done");
            }
        }
        double[] schedule = run.schedule();
        if (schedule.length > 0) {
            // The window ends with the run, or earlier if the last requests outlasted it.
            double endS = run.live().present()
                    ? run.windowS()
                    : run.wallS()
                            - Stats.sum(Stats.max(
                                    Stats.of(run.requests(), r -> r.times().doneS())));
            boolean regenerates =
                    run.scheduleErrorS() <= TIMER_SLACK_S && schedule[schedule.length - 1] >= endS - TIMER_SLACK_S;
            Node seed = node.get("arrival_seed");
            claims.add(
                    seed.pointer(),
                    run.seed(),
                    regenerates ? run.seed() : "",
                    regenerates ? Claim.Status.RECOMPUTED : Claim.Status.MISMATCH,
                    "CPython's generator gives these arrivals for this seed");
        }
    }

    private static void unpublished(Claims claims, LoadRun run, double intervalS) {
        Node node = run.node();
        double samples = node.get("samples").numberOrNaN();
        if (samples > 0) {
            claims.crossCheck(
                    node.get("samples"),
                    Math.abs(samples * intervalS - run.wallS()) <= 0.05 * run.wallS() + 2 * intervalS,
                    "about one for each sampling period");
        }
        if (samples > 0 && Double.isFinite(run.busy())) {
            double busySamples = run.busy() * samples;
            boolean whole = Math.abs(busySamples - Math.rint(busySamples)) <= 1.01 * ROUNDING * samples
                    && run.busy() >= 0
                    && run.busy() <= 1;
            double modelled = run.modelledBusy(intervalS) * samples;
            if (!whole || Math.abs(busySamples - modelled) <= 0.25 * modelled + 3) {
                claims.crossCheck(
                        node.get("gpu_busy_frac"),
                        whole,
                        "a whole number of samples, near the time in flight plus one period for each stretch of work; "
                                + UNPUBLISHED);
            } else {
                claims.unverifiable(node.get("gpu_busy_frac"), "far from what the requests explain; " + UNPUBLISHED);
            }
        } else {
            claims.unverifiable(node.get("gpu_busy_frac"), UNPUBLISHED);
        }
        if (node.get("median_power_w").present() && node.get("p95_power_w").present()) {
            boolean ordered = node.get("median_power_w").number()
                    <= node.get("p95_power_w").number();
            Stream.of("median_power_w", "p95_power_w")
                    .forEach(key -> claims.crossCheck(
                            node.get(key), ordered, "the median is not above the 95th percentile; " + UNPUBLISHED));
        }
        Stream.of("mean_power_w", "mean_mem_used_gib").forEach(key -> claims.unverifiable(node.get(key), UNPUBLISHED));
    }
}
