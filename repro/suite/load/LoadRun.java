package repro.suite.load;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import repro.analysis.Stats;
import repro.base.Node;
import repro.client.Arrivals;
import repro.result.LiveNotes;
import repro.result.Request;
import repro.result.Samples;
import repro.result.Signal;

/**
 * One pattern with one seed.
 *
 * @param live what a live run kept beside the publisher's fields; absent otherwise
 */
record LoadRun(
        String pattern,
        int index,
        Node node,
        Node live,
        Samples samples,
        List<Request> requests,
        List<Stretch> stretches,
        double startS) {
    /**
     * Our own runs note under this key, by its number, each answer whose tokens did not come one after the other: how many
     * came after the first arrival, or null if even their count is in doubt.
     */
    static final String PACED = "paced_tokens";

    /** A time during which at least one request was in flight. */
    record Stretch(double fromS, double toS) {}

    static String unit(String pattern, String seed) {
        return pattern + " seed " + seed;
    }

    static List<LoadRun> all(Node root) {
        List<LoadRun> runs = new ArrayList<>();
        root.get("patterns").members().forEach((pattern, entry) -> {
            List<Node> nodes = entry.get("runs").list();
            entry.get("runs").require(!nodes.isEmpty(), "a list with at least one run");
            IntStream.range(0, nodes.size()).forEach(i -> runs.add(of(root, pattern, i, nodes.get(i))));
        });
        root.get("patterns").require(!runs.isEmpty(), "an object with at least one pattern");
        return runs;
    }

    private static LoadRun of(Node root, String pattern, int index, Node node) {
        String unit = unit(pattern, seed(node, ""));
        Node live = root.at("/repro/runs").get(unit);
        double[] planned = live.get("planned_t").numbersOrNaN();
        List<Request> requests = new ArrayList<>();
        for (Node request : node.get("requests").list()) {
            requests.add(request(
                    request,
                    requests.size() < planned.length ? planned[requests.size()] : Double.NaN,
                    live.get(PACED).get("" + requests.size()),
                    live.get("max_tokens").numberOrNaN()));
        }
        node.get("wall_s").require(node.get("wall_s").number() > 0, "above 0");
        double startS = live.present()
                ? live.get("start_t").number()
                : Stats.min(Stats.of(requests, r -> r.send().sentS())) - firstArrivalS(pattern, node);
        Samples samples = LiveNotes.of(root).map(notes -> notes.samples(unit)).orElse(Samples.NONE);
        return new LoadRun(
                pattern,
                index,
                node,
                live,
                samples.between(startS, startS + node.get("wall_s").number()),
                requests,
                merged(requests, Request::endS),
                startS);
    }

    /** The format has no time for the last token, so the end of the answer stands for it. */
    private static Request request(Node row, double plannedS, Node paced, double required) {
        double tokens = row.get("n_tokens").present() ? row.get("n_tokens").integer() : 0;
        boolean ok = row.get("ok").flag();
        double sentS = row.get("send_t").number();
        double doneS = (ok ? row.get("done_t").number() : row.get("done_t").numberOrNaN()) - sentS;
        return new Request(
                ok ? Request.Status.OK : Request.Status.FAILED,
                row.get("error").textOr(""),
                new Request.Send(plannedS, sentS, 0),
                Request.Times.of(row.get("first_token_t").numberOrNaN() - sentS, doneS, doneS),
                paced.exists()
                        ? new Request.Tokens(
                                Double.NaN, paced.present() ? tokens : Double.NaN, required, paced.numberOrNaN())
                        : new Request.Tokens(Double.NaN, tokens, required));
    }

    /** A published run does not say when it began, but its seed says how long before the first request that was. */
    private static double firstArrivalS(String pattern, Node node) {
        return schedule(
                        TrafficPattern.parse(pattern)
                                .filter(load -> load.shape() == TrafficPattern.Shape.POISSON)
                                .map(TrafficPattern::size)
                                .orElse(Double.NaN),
                        node)
                .findFirst()
                .orElse(0);
    }

    private static DoubleStream schedule(double rate, Node node) {
        Node seed = node.get("arrival_seed");
        return Double.isNaN(rate) || !seed.json().canConvertToExactIntegral()
                ? DoubleStream.empty()
                : Arrivals.poisson(seed.json().longValue(), rate, Double.POSITIVE_INFINITY);
    }

    private static List<Stretch> merged(List<Request> requests, ToDoubleFunction<Request> end) {
        List<Stretch> stretches = new ArrayList<>();
        requests.stream()
                .filter(r -> Double.isFinite(r.endS()))
                .sorted(Comparator.comparingDouble(r -> r.send().sentS()))
                .forEach(request -> {
                    double toS = end.applyAsDouble(request);
                    if (!stretches.isEmpty()
                            && request.send().sentS() <= stretches.getLast().toS()) {
                        Stretch last = stretches.removeLast();
                        stretches.add(new Stretch(last.fromS(), Math.max(last.toS(), toS)));
                    } else {
                        stretches.add(new Stretch(request.send().sentS(), toS));
                    }
                });
        return stretches;
    }

    String seed() {
        return seed(node, "" + (index + 1));
    }

    /** A file that has been through a data frame may spell the seed 1 as 1.0. */
    private static String seed(Node node, String otherwise) {
        Node seed = node.get("arrival_seed");
        return seed.json().canConvertToExactIntegral()
                ? seed.json().bigIntegerValue().toString()
                : seed.textOr(otherwise);
    }

    double wallS() {
        return node.get("wall_s").number();
    }

    double windowS() {
        return live.present() ? live.get("window_s").number() : Math.rint(wallS());
    }

    boolean poisson() {
        return TrafficPattern.parse(pattern)
                .filter(load -> load.shape() == TrafficPattern.Shape.POISSON)
                .isPresent();
    }

    /** Requests a second; NaN unless they arrive at random. */
    double rate() {
        if (!poisson()) {
            return Double.NaN;
        }
        return live.present()
                ? live.get("rate").number()
                : TrafficPattern.of(pattern).size();
    }

    /** What its seed gives, for its own requests and one more. Empty for other patterns. */
    double[] schedule() {
        return schedule(rate(), node).limit(requests.size() + 1L).toArray();
    }

    /** The largest distance of a send from its place in the seed's schedule. */
    double scheduleErrorS() {
        double[] schedule = schedule();
        double[] sends = requests.stream()
                .mapToDouble(
                        r -> live.present() ? r.send().plannedS() : r.send().sentS())
                .sorted()
                .toArray();
        return schedule.length == 0
                ? Double.NaN
                : IntStream.range(0, sends.length)
                        .mapToDouble(i -> Math.abs(sends[i] - startS - schedule[i]))
                        .max()
                        .orElse(0);
    }

    double busy() {
        return node.get("gpu_busy_frac").numberOrNaN();
    }

    double inFlightS() {
        return lengthS(stretches);
    }

    /** The share of the run covered if each request kept the GPU "busy" for this long. */
    double covered(double eachS) {
        return Math.min(1, lengthS(merged(requests, request -> request.send().sentS() + eachS)) / wallS());
    }

    /** The share of samples that would be busy if each stretch of work gained one sampling period. */
    double modelledBusy(double intervalS) {
        return Math.min(1, lengthS(merged(requests, request -> request.endS() + intervalS)) / wallS());
    }

    double tokens() {
        return requests.stream()
                .filter(Request::ok)
                .mapToDouble(request -> request.tokens().output())
                .sum();
    }

    double energyJ() {
        return live.get("energy_j").present()
                ? live.get("energy_j").number()
                : node.get("mean_power_w").numberOrNaN() * wallS();
    }

    /** The fields that follow from the requests. */
    Map<String, Object> counts() {
        // The publisher counts an empty answer as completed.
        long completed = requests.stream()
                .filter(r -> r.ok() || r.status() == Request.Status.EMPTY)
                .count();
        return Map.of("n_requests", requests.size(), "n_completed", completed, "n_failed", requests.size() - completed);
    }

    double totalRequestS() {
        return Stats.sum(Stats.of(requests, request -> request.times().doneS()));
    }

    /** The fields that follow from the GPU's samples. */
    Map<String, Double> gpuFields() {
        double[] power = samples.total(Signal.POWER_W);
        return Map.of(
                "gpu_busy_frac",
                samples.busyFraction(),
                "mean_power_w",
                Stats.mean(power),
                "median_power_w",
                Stats.median(power),
                "p95_power_w",
                Stats.percentile(power, 95),
                "mean_mem_used_gib",
                Stats.mean(samples.total(Signal.MEMORY_GIB)));
    }

    private static double lengthS(List<Stretch> stretches) {
        return stretches.stream()
                .mapToDouble(stretch -> stretch.toS() - stretch.fromS())
                .sum();
    }
}
