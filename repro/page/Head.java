package repro.page;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import repro.analysis.Units;
import repro.base.Fmt;

/** How a column is shown to people. It follows from the column's name, which is for scripts and cannot change. */
record Head(String label, String unit, DoubleFunction<String> format) {
    /** Columns whose names do not say it all, as "label|unit". A unit of % marks a share that is stored from 0 to 1. */
    private static final Map<String, String> KNOWN = Map.ofEntries(
            entry("busy", "GPU busy|%"),
            entry("gpu_busy", "GPU busy|%"),
            entry("in_flight", "A request in flight|%"),
            entry("speed_up", "Time saved|%"),
            entry("tokens_per_s", "Throughput|tokens/s"),
            entry("output_throughput", "Output throughput|tokens/s"),
            entry("total_token_throughput", "Input and output throughput|tokens/s"),
            entry("request_throughput", "Requests completed|per s"),
            entry("request_goodput", "Goodput|requests/s"),
            entry("request_rate", "Requests sent|per s"),
            entry("max_concurrency", "Most at once|"),
            entry("input_len", "Input length|tokens"),
            entry("output_len", "Output length|tokens"),
            entry("joules_per_token", "Energy|J a token"),
            entry("usd_per_million", "Price|$ a million tokens"),
            entry("client_ms", "Added by the client|ms"),
            entry("real_time_factor", "Real-time factor|"));

    /** The ends of names, the longer first, and the units that they stand for. */
    private static final List<Map.Entry<String, String>> ENDINGS = List.of(
            entry("_tokens_per_s", "tokens/s"),
            entry("_tok_s", "tokens/s"),
            entry("_gb_s", "GB/s"),
            entry("_per_s", "per s"),
            entry("_share", "%"),
            entry("_ms", "ms"),
            entry("_s", "s"),
            entry("_w", "W"),
            entry("_j", "J"),
            entry("_mb", "MB"),
            entry("_mib", "MiB"),
            entry("_gb", "GB"),
            entry("_gib", "GiB"),
            entry("_usd", "$"));

    private static final Map<String, String> WORDS = Map.of(
            "ttft", "time to first token",
            "tpot", "time per output token",
            "itl", "gap between chunks",
            "e2el", "latency",
            "gpu", "GPU",
            "cpu", "CPU",
            "ok", "succeeded");

    /** A name that is not in lower_case is taken to be meant for people already. */
    static Head of(String column) {
        if (!column.matches("[a-z][a-z0-9_]*")) {
            return labelled(column, "");
        }
        if (KNOWN.containsKey(column)) {
            String[] known = KNOWN.get(column).split("\\|", -1);
            return labelled(known[0], known[1]);
        }
        return ENDINGS.stream()
                .filter(ending -> column.endsWith(ending.getKey()))
                .findFirst()
                .map(end -> labelled(
                        words(column.substring(0, column.length() - end.getKey().length())), end.getValue()))
                .orElseGet(() -> labelled(words(column), ""));
    }

    static Head labelled(String label, String unit) {
        return new Head(
                label,
                unit,
                unit.equals("%") ? Units::percentage : unit.startsWith("$") ? Units::dollars : Fmt::number);
    }

    private static String words(String name) {
        String text = Stream.of(name.split("_", -1))
                .map(word -> WORDS.getOrDefault(word, word))
                .collect(joining(" "));
        return text.matches("p\\d.*") ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }
}
