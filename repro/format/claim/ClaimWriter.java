package repro.format.claim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import repro.base.Disk;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Progress;
import repro.base.Secrets;
import repro.base.Sha256;
import repro.base.Source;
import repro.format.reading.Workloads;
import repro.result.Fact;
import repro.result.Place;
import repro.result.Point;
import repro.result.Result;
import repro.result.Run;
import repro.result.Workload;

/** Writes a result as a claim file, which a user can complete by hand and which reads back to the same points. */
public final class ClaimWriter {
    private static final String ADVICE =
            "# Add what the publisher says elsewhere, and give this file to repro rerun.\n";

    /** More would be past the size of a claim file. */
    private static final int MOST_POINTS = 2000;

    private ClaimWriter() {}

    /** Writes claim.yaml into the folder, unless the result has no figures of text requests or llama-bench tests. */
    public static void save(Result result, String source, Path folder) {
        Path file = folder.resolve("claim.yaml");
        if (result.points().isEmpty()
                || result.points().size() > MOST_POINTS
                || result.points().stream().anyMatch(point -> point.runs().isEmpty())) {
            return;
        }
        if (Files.exists(file) && !isUnedited(file)) {
            Progress.say("%s has your own text in it, so it is left as it is.", file);
            return;
        }
        String yaml = yaml(result, source);
        Disk.write(file, heading(yaml) + yaml);
    }

    /** The checksum lets a later audit replace its own file, and never one that the user has typed into. */
    private static String heading(String yaml) {
        return "# Written by repro audit (" + Sha256.of(yaml.getBytes(UTF_8)).substring(0, 8) + ").\n";
    }

    private static boolean isUnedited(Path file) {
        String text = new String(Source.of(file).bytes(), UTF_8);
        return text.startsWith(heading(text.substring(text.indexOf('\n') + 1)));
    }

    public static String yaml(Result result, String source) {
        List<Map<String, String>> setups = result.points().stream()
                .map(point -> facts(point.setup().facts(), ClaimKeys.SETUP))
                .toList();
        List<Map<String, String>> workloads = result.points().stream()
                .map(point -> facts(point.workload().settings(), ClaimKeys.WORKLOAD))
                .toList();
        Map<String, String> sharedSetup = shared(setups);
        Map<String, String> sharedWorkload = shared(workloads);
        StringBuilder yaml = new StringBuilder(ADVICE)
                .append("source: ")
                .append(quoted(source))
                .append('\n');
        mappings(sharedSetup, sharedWorkload).forEach((key, value) -> yaml.append(key + ": " + value + "\n"));
        yaml.append("points:\n");
        for (int i = 0; i < setups.size(); i++) {
            setups.get(i).keySet().removeAll(sharedSetup.keySet());
            workloads.get(i).keySet().removeAll(sharedWorkload.keySet());
            Map<String, String> keys = keys(result.points().get(i));
            keys.putAll(mappings(setups.get(i), workloads.get(i)));
            Place place = result.points().get(i).place();
            if (!place.inferred().isEmpty()) {
                yaml.append(Fmt.of(
                        "  # Line %d. Check what was inferred: %s.\n",
                        place.line(), String.join(", ", place.inferred().keySet())));
            }
            yaml.append(keys.entrySet().stream()
                    .map(key -> key.getKey() + ": " + key.getValue())
                    .collect(Collectors.joining("\n    ", "  - ", "\n")));
        }
        return yaml.toString();
    }

    /** The facts that a claim file has keys for. A guess is left out, or it would come back as stated, and so is a setting that the totals give again. */
    private static Map<String, String> facts(Map<String, Fact> facts, List<String> keys) {
        Map<String, String> known = new TreeMap<>();
        facts.forEach((name, fact) -> {
            String key = name.replace(' ', '_');
            if (keys.contains(key)
                    && (fact.certain()
                            || (fact.basis() == Fact.Basis.INFERRED
                                    && (keys.equals(ClaimKeys.SETUP) || key.equals(Workloads.TEMPERATURE))))
                    && !key.matches("request-rate|max-concurrency|num-prompts")) {
                known.put(key, fact.value());
            }
        });
        return known;
    }

    private static Map<String, String> shared(List<Map<String, String>> maps) {
        Map<String, String> shared = new TreeMap<>(maps.getFirst());
        maps.forEach(map -> shared.entrySet().retainAll(map.entrySet()));
        return shared;
    }

    private static Map<String, String> mappings(Map<String, String> setup, Map<String, String> workload) {
        Map<String, String> mappings = new TreeMap<>();
        Map.of("setup", setup, "workload", workload).forEach((name, map) -> {
            if (!map.isEmpty()) {
                mappings.put(
                        name,
                        map.entrySet().stream()
                                .map(fact -> fact.getKey() + ": " + quoted(fact.getValue()))
                                .collect(Collectors.joining(", ", "{", "}")));
            }
        });
        return mappings;
    }

    private static Map<String, String> keys(Point point) {
        Workload workload = point.workload();
        Map<String, String> keys = new LinkedHashMap<>();
        keys.put(
                Workload.TEST,
                workload.setting(Workload.TEST).isEmpty() ? "null" : quoted(workload.setting(Workload.TEST)));
        keys.put("request_rate", size(workload.requestRate()));
        keys.put("max_concurrency", size(workload.maxConcurrency()));
        keys.put("num_prompts", size(Math.rint(workload.count())));
        keys.put("input_len", size(workload.inputLen()));
        keys.put("output_len", size(workload.outputLen()));
        Run.SUMMARY_KEYS.stream().forEach(key -> {
            List<String> values =
                    point.runs().stream().map(run -> number(run.value(key))).toList();
            if (!values.stream().allMatch("null"::equals)) {
                keys.put(key, values.size() == 1 ? values.getFirst() : values.toString());
            }
        });
        keys.values().removeIf("null"::equals);
        if (Run.SUMMARY_KEYS.stream().noneMatch(keys::containsKey)) {
            keys.put("output_throughput", "null");
        }
        return keys;
    }

    private static String size(double value) {
        return value == Double.POSITIVE_INFINITY ? "inf" : value > 0 ? number(value) : "null";
    }

    private static String number(double value) {
        return value >= 0 && Double.isFinite(value)
                ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
                : "null";
    }

    /** JSON's quoting is also YAML's. */
    private static String quoted(String text) {
        return Json.ascii(Json.tree(Secrets.hide(text))).strip();
    }
}
