package repro.suite.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleToIntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Node;
import repro.engine.Recipe;
import repro.result.Request;
import repro.result.Run;
import repro.result.ServerFigure;

/**
 * What a server's own metrics said during one run.
 *
 * @param node as {@link ServerWatch} wrote it; absent if they were not asked for
 */
record ServerLog(Node node, Run run) {
    /** Samples lie unevenly, so their statistics are taken at this many even times. */
    private static final int MOMENTS = 200;

    /** The gauges at one time; NaN for one that the engine lacks. {@code ours} is how many of our requests were open then. */
    record Moment(double atS, int ours, double running, double waiting, double cacheShare, double draftAcceptance) {}

    /** The engine whose names the page had, as far as it is one of ours. */
    Optional<Recipe> engine() {
        return Optional.of(node.get("engine").textOr(""))
                .filter(Recipe.names()::contains)
                .map(Recipe::named);
    }

    /** Why some or all of the metrics are missing; empty if none is. */
    String note() {
        return node.get("note").textOr("");
    }

    /** How many requests it serves at once; NaN if it does not say. */
    double slots() {
        double stated = node.get("slots").numberOrNaN();
        // A limit that was passed is that of one engine among several.
        return Stats.max(node.get("running").numbersOrNaN()) > stated ? Double.NaN : stated;
    }

    /** The samples that were taken while the run was under way. Where the engine's count lags, at least those of ours that were streaming ran. */
    List<Moment> samples() {
        double[] times = node.get("t").numbersOrNaN();
        DoubleToIntFunction open = open(_ -> 0);
        DoubleToIntFunction streaming = open(request ->
                Stats.known(request.times().firstTokenS(), request.times().doneS()));
        boolean lags = engine().filter(Recipe::runningLags).isPresent();
        return IntStream.range(0, times.length)
                .filter(i -> times[i] >= 0 && times[i] <= run.value(Run.DURATION))
                .mapToObj(i -> {
                    int ours = open.applyAsInt(times[i]);
                    double waiting = gauge("waiting", i);
                    double least = lags ? Stats.min(streaming.applyAsInt(times[i]), ours - waiting) : 0;
                    return new Moment(
                            times[i],
                            ours,
                            Math.max(gauge("running", i), least),
                            waiting,
                            gauge("kv_cache_share", i),
                            gauge("draft_acceptance", i));
                })
                .toList();
    }

    /** The sample that is nearest to each of some even times of the run; none if there is no sample. */
    List<Moment> evenly() {
        List<Moment> samples = samples();
        List<Moment> even = new ArrayList<>();
        int place = 0;
        for (int i = 0; i < MOMENTS && !samples.isEmpty(); i++) {
            double atS = (i + 0.5) / MOMENTS * run.value(Run.DURATION);
            while (place + 1 < samples.size()
                    && samples.get(place).atS() + samples.get(place + 1).atS() < 2 * atS) {
                place++;
            }
            even.add(samples.get(place));
        }
        return even;
    }

    /** What a run states of it. Without a count of the server's own, the hits are those that its answers reported. */
    Map<String, Double> figures() {
        if (engine().isEmpty()) {
            return Map.of();
        }
        List<Moment> even = evenly();
        List<Moment> all = samples();
        boolean reported =
                run.requests().stream().anyMatch(request -> request.tokens().cached() >= 0);
        return Stream.of(ServerFigure.values()).collect(Collectors.toMap(ServerFigure::key, figure -> switch (figure) {
            case RUNNING -> Stats.median(Stats.of(even, Moment::running));
            case WAITING -> Stats.median(Stats.of(even, Moment::waiting));
            case KV_CACHE_SHARE -> Stats.median(Stats.of(even, Moment::cacheShare));
            case PEAK_RUNNING -> Stats.max(Stats.of(all, Moment::running));
            case PEAK_WAITING -> Stats.max(Stats.of(all, Moment::waiting));
            case PEAK_KV_CACHE_SHARE -> Stats.max(Stats.of(all, Moment::cacheShare));
            case PREFIX_HIT_SHARE ->
                Stats.known(
                        count("prefix_hits") / count("prefix_queries"),
                        reported ? run.tokens(Request.Tokens::cached) / run.value(Run.INPUT_TOKENS) : Double.NaN);
            // SGLang has a gauge for it, which is 0 with no speculation.
            case DRAFT_ACCEPTANCE ->
                Stats.known(
                        count("accepted_tokens") / count("draft_tokens"),
                        Stats.mean(Stats.of(
                                even, moment -> moment.draftAcceptance() > 0 ? moment.draftAcceptance() : Double.NaN)));
            case PREEMPTIONS, REQUESTS, PROMPT_TOKENS, OUTPUT_TOKENS -> count(figure.id());
        }));
    }

    /** How many of our requests were at the server, on average over the run. */
    double meanInFlight() {
        return Stats.sum(Stats.of(run.requests(), request -> request.times().doneS())) / run.value(Run.DURATION);
    }

    /** The most of our requests that were at the server together. */
    int mostInFlight() {
        return Arrays.stream(Stats.of(run.requests(), request -> request.send().sentS()))
                .mapToInt(open(_ -> 0))
                .max()
                .orElse(0);
    }

    /** How many of our requests were open at a time, each counted from so many seconds after its send. */
    private DoubleToIntFunction open(ToDoubleFunction<Request> afterS) {
        double[] sentS = Stats.of(run.requests(), request -> request.send().sentS() + afterS.applyAsDouble(request));
        double[] endS = Stats.of(run.requests(), Request::endS);
        Arrays.sort(sentS);
        Arrays.sort(endS);
        // Times are whole microseconds, so half of one later is no time in the lists.
        return atS -> Arrays.binarySearch(endS, atS + 5e-7) - Arrays.binarySearch(sentS, atS + 5e-7);
    }

    private double gauge(String role, int sample) {
        return node.get(role).get(sample).numberOrNaN();
    }

    private double count(String role) {
        return node.get("counts").get(role).numberOrNaN();
    }
}
