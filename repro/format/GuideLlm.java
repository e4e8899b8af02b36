package repro.format;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import repro.analysis.Claims;
import repro.analysis.Stats;
import repro.base.Node;
import repro.base.Source;
import repro.format.GuideDistribution.Weighted;
import repro.study.Format;
import repro.study.Study;

/** The results of GuideLLM, in its old, unversioned schema and in the current one. */
public final class GuideLlm implements Format {
    /** A request's raw times, in epoch seconds. */
    private record Request(Node node, boolean old) {
        double time(String oldKey, String key) {
            return (old ? node.get(oldKey) : node.at("/info/timings").get(key)).numberOrNaN();
        }

        double startS() {
            return time("start_time", "request_start");
        }

        double endS() {
            return time("end_time", "request_end");
        }

        double firstS() {
            return time("first_token_time", "first_token_iteration");
        }

        double lastS() {
            return time("last_token_time", "last_token_iteration");
        }

        double tokens() {
            return node.get("output_tokens").numberOrNaN();
        }

        Timed timed(boolean scheduled) {
            double plannedS = (old
                            ? node.at("/scheduler_info/targeted_start_time")
                            : node.at("/info/timings/targeted_start"))
                    .numberOrNaN();
            return new Timed(
                    1e3 * (firstS() - startS()),
                    1e3 * (lastS() - startS()),
                    1e3 * (endS() - startS()),
                    node.get("prompt_tokens").numberOrNaN(),
                    tokens(),
                    node.at("/info/timings/token_iterations").numberOrNaN(),
                    scheduled ? 1e3 * (startS() - plannedS) : Double.NaN);
        }

        /** Its derived fields, by the tool's definitions. */
        Map<String, Double> metrics() {
            double fromS = old ? firstS() : startS();
            double toS = old || Double.isFinite(lastS()) ? lastS() : endS();
            return new TreeMap<>(Map.of(
                    "request_latency",
                    endS() - startS(),
                    "time_to_first_token_ms",
                    1e3 * (firstS() - startS()),
                    "time_per_output_token_ms",
                    1e3 * (toS - fromS) / tokens(),
                    "inter_token_latency_ms",
                    timed(false).tpotMs()));
        }
    }

    public GuideLlm() {}

    @Override
    public boolean recognises(Source source) {
        return source.documents().getFirst().at("/benchmarks/0/metrics").exists();
    }

    @Override
    public Study read(Source source) {
        Claims claims = new Claims();
        List<Node> nodes = source.json().get("benchmarks").list();
        boolean old = !nodes.getFirst().get("config").exists();
        List<Benchmark> benchmarks =
                nodes.stream().map(node -> benchmark(node, old, claims)).toList();
        return new PeerStudy(
                "GuideLLM",
                "Its ITL is our time per output token. Its TPOT is not: "
                        + (old
                                ? "it divides the same time by all the tokens, one more than the intervals."
                                : "it includes the wait for the first token.")
                        + " Its summaries of both weight each request by its tokens.",
                benchmarks,
                claims.list());
    }

    private static Benchmark benchmark(Node node, boolean old, Claims claims) {
        Node metrics = node.get("metrics");
        Node totals = old ? node.get("request_totals") : metrics.get("request_totals");
        double fromS = old ? Double.NEGATIVE_INFINITY : node.get("start_time").number();
        double toS = old ? Double.POSITIVE_INFINITY : node.get("end_time").number();
        List<Request> kept = node.at("/requests/successful").listOrEmpty().stream()
                .map(row -> new Request(row, old))
                .filter(request -> request.endS() >= fromS && request.startS() <= toS)
                .toList();
        kept.forEach(request -> request.metrics().forEach((key, value) -> {
            if (Double.isFinite(value)) {
                claims.recomputed(
                        request.node().get(key), value, 1e-6 * value + 1e-9, "a row's figure, from its raw times");
            }
        }));
        double completed = totals.get("successful").number();
        double failed =
                totals.get("errored").number() + totals.get("incomplete").number();
        boolean whole = !kept.isEmpty()
                && (kept.size() == completed
                        || kept.size()
                                == metrics.at("/request_latency/successful/count")
                                        .numberOrNaN());
        List<Request> requests = whole ? kept : List.of();
        if (whole) {
            claims.recomputed(totals.get("successful"), requests.size(), "counted from the rows");
            distributions(requests, fromS, toS)
                    .forEach((name, values) -> GuideDistribution.recompute(
                            claims, metrics.get(name).get("successful"), values, old));
        }
        claims.consistent(totals.get("total"), completed + failed, 0, "successful, errored and incomplete together");
        claims.consistent(
                node.get("duration"),
                node.get("end_time").number() - node.get("start_time").number(),
                1e-5,
                "the end less the start");
        remainder(claims, metrics);

        Node strategy = node.at(old ? "/args/strategy" : "/config/strategy");
        boolean scheduled = strategy.get("rate").json().isNumber();
        ToDoubleFunction<String> median =
                name -> metrics.get(name).at("/successful/median").numberOrNaN();
        double lateMs = 1e3
                * node.at(
                                old
                                        ? "/run_stats/request_start_time_targeted_delay_avg"
                                        : "/scheduler_metrics/request_targeted_start_delay_avg")
                        .numberOrNaN();
        Timed stated = Benchmark.summary(
                median.applyAsDouble("time_to_first_token_ms"),
                median.applyAsDouble("inter_token_latency_ms"),
                1e3 * median.applyAsDouble("request_latency"),
                median.applyAsDouble("prompt_token_count"),
                median.applyAsDouble("output_token_count"),
                scheduled ? lateMs : Double.NaN);
        double atOnce = strategy.get("type_").textOr("").equals("synchronous")
                ? 1
                : strategy.get("streams").numberOrNaN();
        return new Benchmark(
                node.at(old ? "/worker/backend_model" : "/config/backend/model").textOr(""),
                PeerStudy.load(strategy.get("rate").numberOrNaN(), atOnce),
                completed,
                failed,
                metrics.at("/output_token_count/successful/total_sum").numberOrNaN()
                        / node.get("duration").numberOrNaN(),
                requests.stream().map(request -> request.timed(scheduled)).toList(),
                stated,
                Stats.max(Stats.of(
                        GuideDistribution.ranks(metrics.at("/request_latency/successful"))
                                .values(),
                        rank -> rank < 100 ? rank : Double.NaN)),
                List.of());
    }

    private static Map<String, List<Weighted>> distributions(List<Request> requests, double fromS, double toS) {
        Map<String, List<Weighted>> all = new TreeMap<>();
        for (Request request : requests) {
            Map<String, Double> values = request.metrics();
            double prompt = request.node().get("prompt_tokens").numberOrNaN();
            values.putAll(Map.of(
                    "prompt_token_count",
                    prompt,
                    "output_token_count",
                    request.tokens(),
                    "total_token_count",
                    Stats.sum(prompt, request.tokens())));
            values.forEach((name, value) -> {
                double weight = switch (name) {
                    case "time_per_output_token_ms" -> request.tokens();
                    // The current schema leaves out what fell outside the measured window.
                    case "inter_token_latency_ms" -> request.firstS() > toS ? 0 : request.tokens() - 1;
                    case "time_to_first_token_ms" -> request.firstS() >= fromS ? 1 : 0;
                    default -> 1;
                };
                if (!request.old() || Double.isFinite(value)) {
                    all.computeIfAbsent(name, _ -> new ArrayList<>())
                            .add(new Weighted(Double.isFinite(value) ? value : 0, weight));
                }
            });
        }
        return all;
    }

    /** Cross-checks every summary that the rows did not settle. One of nothing claims nothing. */
    private static void remainder(Claims claims, Node place) {
        if (!place.get("percentiles").exists()) {
            place.members().values().stream()
                    .filter(inner -> inner.json().isObject())
                    .forEach(inner -> remainder(claims, inner));
        } else if (place.get("count").numberOrNaN() > 0) {
            if (!claims.has(place.get("mean"))) {
                GuideDistribution.crossCheck(claims, place);
            }
            place.members().values().stream()
                    .filter(inner -> inner.json().isNumber())
                    .forEach(inner -> claims.rest(inner, Order.NO_ROWS));
        }
    }
}
