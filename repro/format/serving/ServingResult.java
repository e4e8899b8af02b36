package repro.format.serving;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.audit.JsonValues;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Source;
import repro.check.Caveat;
import repro.check.Warning;
import repro.format.reading.Benchmark;
import repro.format.reading.StatedFigures;
import repro.format.reading.ToolReading;
import repro.format.reading.Workloads;
import repro.result.Metric;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Format.Fit;
import repro.study.Reading;

/** One result of vLLM's {@code benchmark_serving.py} or of a descendant: {@code vllm bench serve}, SGLang's, a fork. */
final class ServingResult {
    private static final Set<String> TOTALS = Set.of(
            Run.COMPLETED,
            Run.FAILED,
            Run.DURATION,
            Run.INPUT_TOKENS,
            Run.OUTPUT_TOKENS,
            StatedFigures.INPUT_THROUGHPUT,
            StatedFigures.TOTAL_THROUGHPUT);

    /** Other spellings of vLLM's keys. It wrote the colon itself for most of a year. */
    private static final Map<String, String> SPELLINGS =
            Map.of("request_goodput:", Metric.GOODPUT.id(), "total_throughput", StatedFigures.TOTAL_THROUGHPUT);

    /** Every version writes these. */
    private static final List<String> EXPECTED =
            List.of(Run.COMPLETED, Run.DURATION, Run.INPUT_TOKENS, Run.OUTPUT_TOKENS, Metric.OUTPUT_THROUGHPUT.id());

    private static final List<String> LOAD = List.of("num_prompts", "request_rate", "max_concurrency");

    private static final String PLACE = "place in the file";

    private final Node result;
    private final StatedFigures stated = new StatedFigures(0);

    ServingResult(Node result) {
        this.result = result;
        result.members().forEach((name, value) -> {
            String key = key(name);
            if (!key.isEmpty()) {
                // InferenceX's fork gives its times in seconds, under keys with no unit.
                stated.put(key, value, key.endsWith("_ms") && !name.endsWith("_ms") ? 1e3 : 1);
            }
        });
    }

    /** Our key for a member that holds a figure; empty for any other member. */
    static String key(String name) {
        String key = SPELLINGS.getOrDefault(name, name).replace("_e2e_latency_", "_e2el_");
        if (StatedFigures.TIME.matcher(key + "_ms").matches()) {
            return key + "_ms";
        }
        return TOTALS.contains(key)
                        || Metric.ofKey(key).isPresent()
                        || StatedFigures.TIME.matcher(key).matches()
                ? key
                : "";
    }

    /** Whether an object is such a result. Keys get lost or misspelt, so no single one is required. */
    private static boolean isOne(Node node) {
        long figures = node.members().entrySet().stream()
                .filter(member ->
                        !key(member.getKey()).isEmpty() && Double.isFinite(JsonValues.number(member.getValue())))
                .count();
        long totals = List.of(Run.COMPLETED, Run.DURATION, Run.OUTPUT_TOKENS).stream()
                .filter(key -> node.get(key).exists())
                .count();
        return totals == 3 || (totals >= 1 && figures >= 6);
    }

    /** How well a file fits, by those of its results that have the mark. One that only wraps them fits weakly. */
    static Fit fit(Source source, Predicate<Node> mark, Fit unwrapped) {
        if (JsonValues.objects(source).stream().anyMatch(mark.and(ServingResult::isOne))) {
            return unwrapped;
        }
        return Fit.WEAK.when(in(source).stream().anyMatch(mark));
    }

    /** The results in a file, also where a script has put them inside objects of its own. */
    private static List<Node> in(Source source) {
        return JsonValues.objects(source).stream()
                .flatMap(ServingResult::within)
                .toList();
    }

    private static Stream<Node> within(Node node) {
        if (node.json().isArray()) {
            return node.json().path(0).isContainerNode()
                    ? node.list().stream().flatMap(ServingResult::within)
                    : Stream.empty();
        }
        if (!node.json().isObject()) {
            return Stream.empty();
        }
        return isOne(node) ? Stream.of(node) : node.members().values().stream().flatMap(ServingResult::within);
    }

    /** Only results of the same list can be repeats, since what wraps them may say how they differ. */
    private static String place(Node result) {
        return Fmt.line(result.pointer().replaceFirst("/\\d+$", ""));
    }

    /** Reads every result in a file. Other objects among them are named, since they may be results that were damaged. */
    static Reading reading(Source source, String kind, String glossary, BiFunction<Node, Claims, Benchmark> reader) {
        Claims claims = new Claims();
        List<Node> objects = JsonValues.objects(source);
        List<Node> results = in(source);
        List<Benchmark> entries = results.stream()
                .map(result -> {
                    Benchmark entry = reader.apply(result, claims);
                    return entry.with(entry.setup().stated(PLACE, results.size() > 1 ? place(result) : ""));
                })
                .toList();
        if (entries.isEmpty()) {
            throw Failure.input("%s: no result of %s is in it", source.name(), kind);
        }
        List<Caveat> remarks = new ArrayList<>(List.of(ToolReading.glossary(glossary)));
        long skipped = objects.stream()
                .filter(object -> within(object).findAny().isEmpty())
                .count();
        if (skipped > 0) {
            remarks.add(Warning.SKIPPED_OBJECTS.of(
                    "%d of its %d objects are no results of this tool.", skipped, objects.size()));
        }
        source.documents().forEach(claims::close);
        return ToolReading.of(kind, entries, claims.list(), remarks);
    }

    StatedFigures stated() {
        return stated;
    }

    /** The load as both tools write it. */
    Workload load() {
        double count = JsonValues.number(result.get("num_prompts"));
        return Workload.UNKNOWN
                .withLoad(
                        // A ramp has no one rate, though the tool still saves that of its unused flag.
                        result.get("ramp_up_strategy").present()
                                ? Double.NaN
                                : JsonValues.limit(result.get("request_rate")),
                        JsonValues.limit(result.get("max_concurrency")))
                .withCount(count > 0 && Double.isFinite(count) ? count : Double.NaN);
    }

    /** Checks the result, against its rows if it has them. */
    Benchmark read(Claims claims, Workload workload, Setup setup, boolean gapsAsSaved, List<Caveat> own) {
        List<Caveat> findings = new ArrayList<>(own);
        Run run;
        ServingLists lists = new ServingLists(result, Stats.min(workload.count(), stated.value(Run.COMPLETED)));
        if (lists.giveRows()) {
            ServingRows rows = new ServingRows(
                    lists,
                    stated,
                    Double.isFinite(workload.requestRate()) && !Double.isFinite(workload.maxConcurrency()));
            rows.check(claims, gapsAsSaved);
            ServingLists.NUMBERS.forEach(key -> claims.raw(lists.whole(key)));
            run = rows.run(Double.isNaN(stated.value(Run.FAILED)) ? workload.count() : Double.NaN);
            findings.addAll(rows.findings(run));
        } else {
            run = stated.run(workload.count());
            findings.addAll(stated.findings());
        }
        findings.addAll(lists.findings(stated));

        stated.check(claims);
        EXPECTED.forEach(key -> claims.expect(result.get(key)));
        LOAD.stream()
                .map(result::get)
                .filter(value -> JsonValues.limit(value) > 0)
                .forEach(claims::raw);
        return new Benchmark(Workloads.filledFrom(workload, run), setup, run, stated.highestPercentile(), findings);
    }
}
