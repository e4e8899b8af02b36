package repro.format;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import repro.analysis.Claims;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Source;
import repro.report.Finding;
import repro.study.Format;
import repro.study.Study;

/** The results of {@code vllm bench serve}: a summary, one with --save-detailed, or several appended as lines. */
public final class VllmBench implements Format {
    private static final Pattern STATISTIC = Pattern.compile("(mean|median|std|p[\\d.]+)_(ttft|tpot|itl|e2el)_ms");
    private static final String GLOSSARY =
            "Its TPOT is our time per output token. Its ITL is the gap between chunks, pooled over all requests, which is another thing when a chunk holds several tokens.";

    private record Request(Timed timed, double[] gapsMs) {}

    public VllmBench() {}

    @Override
    public boolean recognises(Source source) {
        Node first = source.documents().getFirst();
        return first.get("completed").exists()
                && first.get("total_output_tokens").exists()
                && first.get("duration").exists();
    }

    @Override
    public Study read(Source source) {
        Claims claims = new Claims();
        List<Benchmark> benchmarks = source.documents().stream()
                .map(result -> benchmark(result, claims))
                .toList();
        return new PeerStudy("vllm bench serve", GLOSSARY, benchmarks, claims.list());
    }

    private static Benchmark benchmark(Node result, Claims claims) {
        boolean detailed = result.get("ttfts").present();
        List<Request> requests = detailed ? requests(result) : List.of();
        List<Timed> rows = requests.stream().map(Request::timed).toList();
        double completed = detailed ? rows.size() : result.get("completed").number();
        double inputs = detailed
                ? Stats.sum(Stats.of(rows, Timed::inputTokens))
                : result.get("total_input_tokens").numberOrNaN();
        double outputs = detailed
                ? Stats.sum(Stats.of(rows, Timed::outputTokens))
                : result.get("total_output_tokens").number();
        double sent = detailed
                ? result.get("ttfts").list().size()
                : Stats.max(
                        completed + Stats.sum(result.get("failed").numberOrNaN()),
                        result.get("num_prompts").numberOrNaN());
        double durationS = result.get("duration").number();
        Map<String, Double> rates = Map.of(
                "request_throughput",
                completed / durationS,
                "output_throughput",
                outputs / durationS,
                "total_token_throughput",
                (inputs + outputs) / durationS);
        if (detailed) {
            claims.recomputed(
                    result,
                    Map.of(
                            "completed",
                            completed,
                            "failed",
                            sent - completed,
                            "total_input_tokens",
                            inputs,
                            "total_output_tokens",
                            outputs),
                    "counted from the rows");
            claims.recomputed(result, rates, "the rows' totals over the duration");
            claims.crossCheck(
                    result.get("duration"),
                    !(Stats.max(Stats.of(rows, Timed::latencyMs)) > 1e3 * durationS),
                    "no shorter than the longest request");
            statistics(result, requests, claims);
        } else {
            claims.consistent(result, rates, 0, "the totals over the duration; " + Order.NO_ROWS);
            Stream.of("ttft", "tpot", "itl", "e2el").forEach(metric -> Order.check(claims, ranks(result, metric)));
        }
        result.members().forEach((key, value) -> {
            if (key.matches(
                    "(mean|median|std|p[\\d.]+|total|max(?!_concurrency))_.*|request_goodput:?|completed|failed|duration")) {
                claims.rest(value, detailed ? "the rows do not determine it" : Order.NO_ROWS);
            }
        });
        Timed stated = Benchmark.summary(
                result.get("median_ttft_ms").numberOrNaN(),
                result.get("median_tpot_ms").numberOrNaN(),
                result.get("median_e2el_ms").numberOrNaN(),
                inputs / completed,
                outputs / completed,
                Double.NaN);
        double rate = rate(result);
        return new Benchmark(
                result.get("model_id").textOr(""),
                PeerStudy.load(rate, result.get("max_concurrency").numberOrNaN()),
                completed,
                sent - completed,
                outputs / durationS,
                rows,
                stated,
                Stats.max(Stats.of(ranks(result, "\\w+").values(), Double::doubleValue)),
                remarks(result, requests, rate));
    }

    /** It may be the text "inf". */
    private static double rate(Node result) {
        return result.get("request_rate").json().asDouble(Double.NaN);
    }

    private static List<Request> requests(Node result) {
        double[] ttfts = result.get("ttfts").numbers();
        boolean scheduled = Double.isFinite(rate(result));
        List<Request> requests = new ArrayList<>();
        for (int i = 0; i < ttfts.length; i++) {
            double tokens = result.get("output_lens").get(i).number();
            // A failed request stays in the arrays, with no length.
            if (tokens > 0 && result.get("errors").get(i).textOr("").isEmpty()) {
                double[] gapsMs = Arrays.stream(result.get("itls").get(i).numbers())
                        .map(gap -> 1e3 * gap)
                        .toArray();
                Node latency = result.get("latencies").get(i);
                double latencyMs = latency.present() ? 1e3 * latency.number() : 1e3 * ttfts[i] + Stats.sum(gapsMs);

                double ttftMs = 1e3 * ttfts[i];
                requests.add(new Request(
                        new Timed(
                                ttftMs,
                                latencyMs,
                                latencyMs,
                                result.get("input_lens").get(i).numberOrNaN(),
                                tokens,
                                gapsMs.length + 1,
                                scheduled
                                        ? 1e3 * result.get("queue_times").get(i).numberOrNaN()
                                        : Double.NaN),
                        gapsMs));
            }
        }
        return requests;
    }

    private static void statistics(Node result, List<Request> requests, Claims claims) {
        Map<String, double[]> samples = Map.of(
                "ttft", Stats.of(requests, request -> request.timed().ttftMs()),
                "tpot", Stats.of(requests, request -> request.timed().tpotMs()),
                "e2el", Stats.of(requests, request -> request.timed().latencyMs()),
                "itl",
                        requests.stream()
                                .flatMapToDouble(request -> Arrays.stream(request.gapsMs()))
                                .toArray());
        result.members().forEach((key, published) -> {
            Matcher name = STATISTIC.matcher(key);
            if (name.matches()) {
                double[] found = requireNonNull(samples.get(name.group(2)));
                double[] values = found.length == 0 ? new double[] {0} : found;
                double value = switch (name.group(1)) {
                    case "mean" -> Stats.mean(values);
                    case "std" -> Stats.populationStdev(values);
                    default -> Stats.percentile(values, rank(published, name.group(1)));
                };
                // Older files lack the latencies, and the sum of the gaps misses the last chunk of usage.
                boolean exact =
                        result.get("latencies").present() || name.group(2).matches("ttft|itl");
                claims.recomputed(
                        published,
                        value,
                        exact ? 1e-6 * value : 2e-3 * Math.max(value, Stats.mean(values)),
                        "from the rows, by vLLM's definitions");
            }
        });
    }

    private static Map<Node, Double> ranks(Node result, String metric) {
        Map<Node, Double> ranks = new LinkedHashMap<>();
        result.members().forEach((key, value) -> {
            if (key.matches("(median|p[\\d.]+)_" + metric + "_ms")) {
                ranks.put(value, rank(value, key.substring(0, key.indexOf('_'))));
            }
        });
        return ranks;
    }

    private static double rank(Node place, String name) {
        place.require(name.matches("median|p(100(\\.0+)?|\\d{1,2}(\\.\\d+)?)"), "named for a percentile from 0 to 100");
        return name.equals("median") ? 50 : Double.parseDouble(name.substring(1));
    }

    private static List<Finding> remarks(Node result, List<Request> requests, double rate) {
        List<Finding> remarks = new ArrayList<>();
        long extra = requests.stream()
                .filter(request -> request.gapsMs().length >= request.timed().outputTokens())
                .count();
        if (extra > requests.size() / 2) {
            remarks.add(Finding.of(
                    "A chunk with no token is timed as one",
                    "%d of %d requests have as many gaps as tokens, which is one too many. On chat the tool takes the role chunk for the first token, so its TTFT can be early"
                            + " and its ITL holds gaps of nearly 0.",
                    extra,
                    requests.size()));
        }
        double[] startsS = result.get("start_times").numbersOrNaN();
        double sentRate = (startsS.length - 1) / (Stats.max(startsS) - Stats.min(startsS));
        if (startsS.length >= 20 && Double.isFinite(rate) && sentRate < 0.8 * rate) {
            remarks.add(Finding.of(
                    "The rate asked for was not reached",
                    "It asked for %s requests a second and sent %s.",
                    Fmt.number(rate),
                    Fmt.number(sentRate)));
        }
        return remarks;
    }
}
