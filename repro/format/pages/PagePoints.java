package repro.format.pages;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.audit.JsonValues;
import repro.base.Fmt;
import repro.base.Secrets;
import repro.check.Caveat;
import repro.format.pages.words.Lexicon;
import repro.format.pages.words.Mentions;
import repro.format.pages.words.Sense;
import repro.format.pages.words.Tool;
import repro.format.reading.Benchmark;
import repro.format.reading.Workloads;
import repro.result.Fact;
import repro.result.Fact.Basis;
import repro.result.Hardware;
import repro.result.Metric;
import repro.result.Place;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;

/** Turns stated speeds into points. The speeds of one row that share their set-up and their words are one point. */
final class PagePoints {
    /** A longer "length" is a total over many requests. */
    private static final double LONGEST_ANSWER = 32_768;

    private static final Map<String, String> OF_THE_SETUP = Map.of(
            Mentions.PROCESSOR,
            Setup.CPU,
            Mentions.MODEL,
            Setup.MODEL,
            Mentions.PRECISION,
            Setup.PRECISION,
            Mentions.ENGINE,
            Setup.ENGINE,
            "price",
            Setup.PRICE,
            "price_million",
            Setup.PRICE_A_MILLION,
            "price_to_buy",
            Setup.PRICE_TO_BUY,
            RowFacts.SPECULATION,
            Setup.SPECULATION,
            RowFacts.OFFLOAD,
            RowFacts.OFFLOAD);

    final SelfChecks checks = new SelfChecks();
    private final Map<List<Object>, Setup> setups = new HashMap<>();
    private final Map<String, String> safe = new HashMap<>();

    /** {@code batched} is whether the sheet speaks of batches, and {@code title} names a point that has no label of its own. */
    List<Benchmark> of(List<Stated> speeds, Optional<Tool> tool, boolean batched, String title) {
        List<List<Stated>> points = grouped(speeds);
        Map<Integer, Caveat> doubts = checks.check(points, tool);
        Map<Integer, Long> inRow =
                points.stream().collect(Collectors.groupingBy(point -> point.getFirst().row, Collectors.counting()));
        List<Benchmark> benchmarks = new ArrayList<>();
        for (List<Stated> point : points) {
            Stated first = point.getFirst();
            Map<String, String> inferred = new TreeMap<>();
            point.forEach(speed -> speed.inferred.forEach((topic, words) -> inferred.put(topic, safe(words))));
            inferred.keySet().removeAll(List.of(RowFacts.SPECULATION, RowFacts.OFFLOAD));
            boolean apart =
                    inRow.getOrDefault(first.row, 0L) > 1 || !first.sense.rest().isEmpty();
            String label = Stream.of(
                            first.label,
                            apart && !first.label.contains(first.head)
                                    ? (first.head + " " + first.amount.words()).strip()
                                    : "")
                    .filter(part -> !part.isEmpty())
                    .collect(Collectors.joining(", "));
            Place place = new Place(first.line, safe(label.isEmpty() ? title : label), inferred, tool.isEmpty());
            benchmarks.add(new Benchmark(
                    workload(
                            first,
                            batched
                                    || first.batched
                                    || (first.key.equals(Metric.UNCLEAR.id())
                                            && first.sense.traits().stream()
                                                    .anyMatch(trait -> !trait.matches("one-stream|any-speed")))),
                    setup(first.facts, first.inferred),
                    Run.ofSummary(figures(point), 0).at(place),
                    Stream.ofNullable(doubts.get(benchmarks.size())).toList()));
        }
        return benchmarks;
    }

    private static List<List<Stated>> grouped(List<Stated> speeds) {
        List<List<Stated>> points = new ArrayList<>();
        Map<List<Object>, List<Stated>> open = new LinkedHashMap<>();
        for (Stated speed : speeds) {
            List<Object> key = List.of(
                    speed.row,
                    speed.sense.rest(),
                    speed.facts,
                    speed.sense.statistic().equals("mean") ? "" : speed.sense.statistic());
            List<Stated> point = open.get(key);
            if (point == null || point.stream().anyMatch(other -> other.key.equals(speed.key))) {
                List<Stated> fresh = new ArrayList<>();
                open.putIfAbsent(key, fresh);
                points.add(fresh);
                point = fresh;
            }
            point.add(speed);
        }
        return points;
    }

    private static Map<String, Double> figures(List<Stated> point) {
        Map<String, Double> figures = new HashMap<>();
        Stated first = point.getFirst();
        if (!first.sense.statistic().equals("median") || point.size() > 1) {
            first.numbers.forEach((role, range) -> {
                String key = role.matches("((median|p9.)_)?(ttft|tpot|itl|e2el)")
                        ? (role.contains("_") ? role : "mean_" + role) + "_ms"
                        : role;
                double scale = key.endsWith("_ms") ? 1e3 : 1;
                if (Metric.ofKey(key).isPresent()
                        ? range.low() > 0
                        : List.of(Run.COMPLETED, Run.FAILED, Run.DURATION).contains(key)) {
                    figures.put(
                            key, Double.parseDouble(Fmt.of("%.12g", scale * (range.low() > 0 ? range.middle() : 0))));
                    if (Metric.ofKey(key).isPresent()) {
                        figures.put(Run.ROUNDING_OF + key, scale * (range.high() - range.middle()));
                    }
                }
            });
        }
        for (Stated speed : point) {
            double value = speed.amount.value();
            if (speed.key.equals(Sense.DECODING)) {
                figures.put(Metric.OUTPUT_THROUGHPUT.id(), speed.streams() >= 1 ? value : Double.NaN);
                figures.put(Metric.DECODE.id(), speed.streams() > 1 ? Double.NaN : value);
            } else if (speed.key.equals(Sense.AUDIO_SPEED)) {
                figures.put(Metric.REAL_TIME_FACTOR.id(), 1 / value);
                figures.put(Run.ROUNDING_OF + Metric.REAL_TIME_FACTOR.id(), speed.amount.slack() / value / value);
            } else if (speed.key.equals("tpot")) {
                figures.put(
                        Metric.TPOT.key("mean"),
                        value * (1e3 * speed.sense.unit().seconds()));
            } else {
                figures.put(speed.key, value);
                figures.put(Run.ROUNDING_OF + speed.key, speed.amount.slack());
            }
            if (speed.key.equals(Metric.DECODE.id()) && !figures.containsKey(Metric.TPOT.key("mean"))) {
                figures.put(Run.ROUNDING_OF + Metric.TPOT.key("mean"), 1e3 * speed.amount.slack() / value / value);
            }
        }
        return figures;
    }

    private static Workload workload(Stated speed, boolean batched) {
        double output = speed.number(Mentions.OUTPUT);
        Map<String, Fact> settings = new HashMap<>();
        Map.of(
                        Mentions.CONCURRENCY,
                        "max-concurrency",
                        Mentions.INPUT,
                        Workloads.INPUT_LEN,
                        Mentions.OUTPUT,
                        Workloads.OUTPUT_LEN)
                .forEach((topic, flag) -> {
                    if (speed.inferred.containsKey(topic)) {
                        settings.put(flag, new Fact(JsonValues.text(speed.number(topic)), Basis.INFERRED));
                    }
                });
        if (batched && Double.isNaN(speed.streams())) {
            settings.put(Workload.BATCHED, new Fact("yes", Basis.INFERRED));
        }
        return new Workload(
                speed.number("request_rate"),
                speed.streams(),
                Double.NaN,
                speed.number(Mentions.INPUT),
                output <= LONGEST_ANSWER ? output : Double.NaN,
                settings);
    }

    /** The set-up that these facts describe. */
    Setup setup(Map<String, String> facts, Map<String, String> inferred) {
        Map<String, Fact> named = new HashMap<>();
        OF_THE_SETUP.forEach((topic, name) -> Optional.ofNullable(facts.get(topic))
                .filter(value -> !value.isEmpty())
                .ifPresent(value -> named.put(
                        name, new Fact(safe(value), inferred.containsKey(topic) ? Basis.INFERRED : Basis.STATED))));
        String device = facts.getOrDefault(Mentions.HARDWARE, "");
        String count = facts.getOrDefault(Mentions.DEVICES, "");
        boolean guessed = inferred.containsKey(Mentions.HARDWARE) || inferred.containsKey(Mentions.DEVICES);
        return setups.computeIfAbsent(
                List.of(named, device, count, guessed, inferred.containsKey(Mentions.DEVICES)), _ -> {
                    Map<String, Fact> all = new HashMap<>(named);
                    Hardware hardware = Hardware.named(device);
                    // A row's own count outranks that of the machine, of which it may use a part.
                    boolean recount = !count.isEmpty()
                            && !device.matches("none|")
                            && (hardware.count() == 0
                                    || (hardware.count() == 1 && guessed)
                                    || (inferred.containsKey(Mentions.HARDWARE)
                                            && !inferred.containsKey(Mentions.DEVICES)));
                    if (!device.isEmpty()) {
                        all.put(
                                Setup.GPU,
                                new Fact(
                                        safe(
                                                recount
                                                        ? count + " x "
                                                                + hardware.device()
                                                                        .value()
                                                        : device),
                                        guessed ? Basis.INFERRED : Basis.STATED));
                    } else if (!count.isEmpty()) {
                        all.put(Setup.GPUS, new Fact(count, guessed ? Basis.INFERRED : Basis.STATED));
                    }
                    Setup setup = Setup.of(all);
                    // llama.cpp splits by layers unless it is told otherwise, and a table seldom says whether it was.
                    return setup.hardware().count() > 1 ? setup.with("split-mode", "not stated", Basis.ASSUMED) : setup;
                });
    }

    /** A page's words as a report may show them. */
    String safe(String text) {
        return safe.computeIfAbsent(
                text, _ -> Fmt.line(text.length() < 12 || !Lexicon.has("[:=_-]", text) ? text : Secrets.hide(text)));
    }
}
