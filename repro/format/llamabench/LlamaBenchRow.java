package repro.format.llamabench;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.audit.JsonValues;

/**
 * One test of llama-bench, from any of its output formats.
 *
 * @param place what a claim or an error calls it
 * @param invocation counts the runs of llama-bench in the file
 * @param section counts the remarks between them; rows of different sections are never repeats
 * @param fields its values as text, by the names of llama-bench's JSON
 * @param samplesNs the time of each repetition; none in Markdown and CSV
 * @param samplesTs the rate of each repetition
 */
record LlamaBenchRow(
        String place,
        int invocation,
        int section,
        Map<String, String> fields,
        List<Long> samplesNs,
        List<Double> samplesTs) {
    /** Builds before May 2024 wrote "pp 512", and the ik_llama.cpp fork writes "tg128@pp512". */
    static final Pattern TEST = Pattern.compile(
            "(?:pp ?(?<prompt>\\d{1,9}))?\\+?(?:tg ?(?<generated>\\d{1,9}))?(?: ?@ ?(?:d|pp)(?<depth>\\d{1,9}))?");

    /** Where it stands in a text; 0 for JSON. */
    int line() {
        return place.startsWith("line ") ? Integer.parseInt(place.substring("line ".length())) : 0;
    }

    String text(String field) {
        return fields.getOrDefault(field, "");
    }

    /** NaN if the field is missing or holds no number. */
    double number(String field) {
        return JsonValues.number(text(field));
    }

    long prompt() {
        return count("prompt", "n_prompt");
    }

    long generated() {
        return count("generated", "n_gen");
    }

    /** The tokens that were in the context before the timing began. */
    long depth() {
        return count("depth", "n_depth");
    }

    /** Its name as today's Markdown table gives it, such as "pp512" or "tg128 @ d4096". */
    String test() {
        return (prompt() > 0 ? "pp" + prompt() : "")
                + (prompt() > 0 && generated() > 0 ? "+" : "")
                + (generated() > 0 ? "tg" + generated() : "")
                + (depth() > 0 ? " @ d" + depth() : "");
    }

    private long count(String group, String field) {
        Matcher test = TEST.matcher(text("test"));
        if (text("test").isEmpty() || !test.matches()) {
            return (long) number(field);
        }
        return test.group(group) == null ? 0 : Long.parseLong(test.group(group));
    }
}
