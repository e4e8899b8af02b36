package repro.format.pages;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.format.pages.words.Identity;
import repro.format.pages.words.Lexicon;
import repro.format.pages.words.Mentions;
import repro.format.pages.words.Sense;
import repro.result.Metric;
import repro.result.Place;

/**
 * Settles what each speed of a sheet counts: by its own words, by its row's arithmetic, by the text beside it, or by how it moves
 * with the load. What none of those settles stays unclear.
 *
 * @param beside the lines that describe the sheet, the nearest first
 */
record Kinds(List<Stated> speeds, List<Integer> beside, Surroundings around) {
    private static final String DECODE = Metric.DECODE.id();
    private static final String OUTPUT = Metric.OUTPUT_THROUGHPUT.id();
    private static final String TOTAL = Metric.TOTAL_THROUGHPUT.id();
    private static final String UNCLEAR = Metric.UNCLEAR.id();

    /** More tokens than this are those of several requests. */
    private static final double LONG_ANSWER = 8192;

    /** A hand-made row's figures may come from separate runs, or be rounded twice. */
    static final double LOOSE = 0.03;

    void settle() {
        Map<List<Object>, List<Stated>> columns = speeds.stream()
                .filter(speed -> speed.key.equals(Sense.SPEED))
                .collect(groupingBy(
                        speed ->
                                List.of(speed.sense.traits(), speed.sense.rest().replaceAll("[\\d ]+", "")),
                        LinkedHashMap::new,
                        Collectors.toList()));
        Set<String> siblings = columns.values().stream()
                .flatMap(column -> column.getFirst().sense.traits().stream()
                        .filter(_ -> !column.getFirst().sense.traits().contains("total")))
                .collect(Collectors.toSet());
        columns.values().forEach(column -> settle(column, siblings));
        speeds.stream()
                .filter(speed -> speed.key.equals(Metric.REAL_TIME_FACTOR.id()))
                .forEach(speed -> Optional.of("its head")
                        .filter(_ -> Lexicon.has("{higher-is-faster}", speed.head))
                        .or(() -> around.anywhere("{higher-is-faster}"))
                        .ifPresent(words -> {
                            speed.key = Sense.AUDIO_SPEED;
                            speed.inferred.put(Place.SPEED, "turned over, by " + words);
                        }));
    }

    private void settle(List<Stated> column, Set<String> siblings) {
        Set<String> traits = new HashSet<>(column.getFirst().sense.traits());
        boolean open = byWords(traits, siblings).isEmpty() && !traits.contains("decode");
        if (open && byDefinition(column)) {
            return;
        }
        // Beside columns that name their kinds, the text speaks of those too.
        boolean alone = !traits.contains("total")
                && siblings.stream().allMatch(trait -> trait.matches("throughput|per-device|any-speed"));
        String words = open && alone ? fromTheText(traits) : "";
        double trend = trend(column);
        // An output that falls as more streams run is each stream's.
        Optional<String> plain = byWords(traits, siblings)
                .filter(key -> !(key.equals(OUTPUT) && trend < 0.8)
                        || traits.contains("all-streams")
                        || traits.contains("total"));
        for (Stated speed : column) {
            boolean several = speed.streams() > 1;
            if (!several && traits.equals(Set.of("output", "any-speed"))) {
                set(speed, DECODE, "a speed of output, with no word of several streams");
            } else if (plain.isPresent()) {
                set(
                        speed,
                        traits.contains("per-device") && speed.number(Mentions.DEVICES) != 1 ? UNCLEAR : plain.get(),
                        words);
            } else if (traits.contains("decode") && !several) {
                set(speed, speed.batched ? UNCLEAR : DECODE, words);
            } else {
                byTheLoad(speed, traits, trend, siblings.contains("prefill") || siblings.contains("reads"));
            }
        }
    }

    /** Settles a column by a formula that its rows obey, or that the page gives for its speeds. */
    private boolean byDefinition(List<Stated> column) {
        Optional<Identity> obeyed = obeyed(column);
        Optional<String> words = obeyed.map(identity ->
                        "its rows obey " + String.join(" ", identity.formulas().getFirst()))
                .or(() -> around.anywhere("{counts-input}"));
        String key = obeyed.map(Identity::figure).orElse(TOTAL);
        words.ifPresent(formula -> column.forEach(speed -> {
            boolean oneAnswer = !(speed.streams() > 1) && speed.number(Mentions.OUTPUT) <= LONG_ANSWER;
            set(speed, key.equals(OUTPUT) && oneAnswer ? DECODE : key, formula);
        }));
        return words.isPresent();
    }

    private static void byTheLoad(Stated speed, Set<String> traits, double trend, boolean besidePrefill) {
        boolean writes = traits.contains("decode") || traits.contains("output");
        if (trend < 0.8 && writes) {
            set(speed, DECODE, "it falls as more streams run");
        } else if (traits.contains("total") && !writes) {
            set(speed, UNCLEAR, "");
        } else if (trend > 1.3) {
            set(speed, OUTPUT, "it rises as more streams run");
        } else if (speed.streams() == 1
                || (besidePrefill && Double.isNaN(speed.streams()) && !traits.contains("throughput"))) {
            set(
                    speed,
                    DECODE,
                    speed.streams() == 1 ? "the speed of one stream" : "it stands beside the speed of reading prompts");
        } else {
            boolean whole = traits.contains("throughput") && speed.streams() > 1 && !(trend < 0.8);
            set(speed, whole ? OUTPUT : UNCLEAR, whole ? "a throughput of several streams" : "");
        }
    }

    private static void set(Stated speed, String key, String words) {
        speed.key = key;
        if (!words.isEmpty()) {
            speed.inferred.put(Place.SPEED, words);
        }
    }

    /** The kind that these words give whatever the load. "Total" alone is told by what stands beside it. */
    private static Optional<String> byWords(Set<String> traits, Set<String> siblings) {
        boolean writes = traits.contains("decode") || traits.contains("output");
        if (traits.contains("with-input") || (traits.contains("prefill") && writes)) {
            return Optional.of(traits.contains("with-input") && !traits.contains("one-stream") ? TOTAL : UNCLEAR);
        }
        if (traits.contains("prefill") || (traits.contains("reads") && !writes)) {
            return Optional.of(Metric.PREFILL.id());
        }
        if (traits.contains("one-stream")) {
            return Optional.of(traits.contains("total") ? UNCLEAR : DECODE);
        }
        if (traits.contains("total") && !writes) {
            return siblings.contains("one-stream")
                    ? Optional.of(OUTPUT)
                    : Optional.of(TOTAL).filter(_ -> siblings.contains("output"));
        }
        return Optional.of(OUTPUT)
                .filter(_ -> traits.contains("output")
                        || traits.contains("total")
                        || (traits.contains("all-streams")
                                && (writes || !siblings.contains("prefill") || siblings.contains("one-stream"))));
    }

    /** The first formula that a column's rows obey. */
    static Optional<Identity> obeyed(List<Stated> column) {
        return column.isEmpty()
                ? Optional.empty()
                : Identity.ofAnyTable().stream()
                        .filter(identity -> obeys(column, identity))
                        .findFirst();
    }

    private static boolean obeys(List<Stated> column, Identity identity) {
        double[] gaps = column.stream()
                .limit(200)
                .flatMap(speed -> identity.against(speed.printed(), speed.figures()).stream())
                .mapToDouble(Identity.Worked::gap)
                .toArray();
        return gaps.length > 0 && Stats.percentile(gaps, 70) <= LOOSE;
    }

    /** Adds the traits of the nearest sentence that says what kind of speed follows, and returns its words. */
    private String fromTheText(Set<String> traits) {
        for (int at : beside) {
            for (String sentence : around.text(at).split("(?<=[.。!?])\\s|[。;]", -1)) {
                Set<String> said = Sense.traits(Lexicon.words(sentence));
                said.retainAll(List.of("prefill", "decode", "one-stream", "all-streams"));
                if (!said.isEmpty()
                        && !Lexicon.has("{stated-speed}", sentence)
                        && (around.text(at).length() < 40
                                || Lexicon.has(
                                        "{speed}|{any-speed}|{throughput}|rates?|\\d+ (?:个 )?tokens?", sentence))) {
                    boolean one = !(said.contains("prefill") && said.contains("decode"))
                            && !(said.contains("one-stream") && said.contains("all-streams"));
                    // With a throughput, "generation" may be that of a whole batch.
                    boolean ofBatches = Lexicon.has("{throughput}", sentence)
                            && beside.stream().anyMatch(line -> Lexicon.has("{batches}", around.text(line)));
                    if (!one || (said.equals(Set.of("decode")) && (traits.contains("throughput") || ofBatches))) {
                        return "";
                    }
                    traits.addAll(said);
                    return around.quote(at, sentence.substring(0, Math.min(60, sentence.length())));
                }
            }
        }
        return "";
    }

    /** How many times faster it is at its most streams than at its fewest, among rows that differ in nothing else; NaN if none do. */
    private static double trend(List<Stated> column) {
        Map<List<Object>, List<Stated>> sweeps = new HashMap<>();
        column.stream()
                .filter(speed -> speed.streams() > 0)
                .forEach(speed -> sweeps.computeIfAbsent(
                                Stream.concat(
                                                Stream.of(
                                                                Mentions.HARDWARE,
                                                                Mentions.DEVICES,
                                                                Mentions.MODEL,
                                                                Mentions.SIZE,
                                                                Mentions.PRECISION,
                                                                Mentions.ENGINE,
                                                                Mentions.INPUT)
                                                        .map(topic -> speed.facts.getOrDefault(topic, "")),
                                                Stream.of(speed.label.replaceAll("\\d+", "")))
                                        .map(Object.class::cast)
                                        .toList(),
                                _ -> new ArrayList<>())
                        .add(speed));
        return Stats.median(Stats.of(sweeps.values(), sweep -> {
            Stated fewest = sweep.stream()
                    .min(Comparator.comparingDouble(Stated::streams))
                    .orElseThrow();
            Stated most = sweep.stream()
                    .max(Comparator.comparingDouble(Stated::streams))
                    .orElseThrow();
            return most.streams() > fewest.streams() ? most.amount.value() / fewest.amount.value() : Double.NaN;
        }));
    }
}
