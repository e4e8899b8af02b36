package repro.suite.qwen;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.node.NullNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import repro.analysis.Stats;
import repro.base.Node;

/** The publisher's formulas, under the publisher's keys. An audit checks a file against them; a live run fills its record from them. */
record Derived(List<QwenRow> rows, int window, boolean byChunk) {
    static final int WINDOW = 100;
    static final String HEADLINE = "tok_s_1_100_after_ttft";
    static final String INTERVALS = "tok_s_1_100_intervals_after_ttft";

    static Derived of(Node root) {
        Node gate = root.get("realistic_final_gate");
        Node stated = gate.get("metric_tokens");
        int window = stated.present() ? stated.integer() : WINDOW;
        stated.require(window >= 2, "at least 2");
        List<QwenRow> rows = root.get("rows").list().stream()
                .map(row -> QwenRow.of(row, window))
                .toList();
        String source = gate.get("token_timing_source")
                .textOr(rows.stream().allMatch(QwenRow::byChunk) ? QwenRow.BY_CHUNK : "");
        return new Derived(rows, window, source.equals(QwenRow.BY_CHUNK));
    }

    Map<String, @Nullable Object> row(QwenRow row) {
        Map<String, @Nullable Object> values = new TreeMap<>();
        values.put("ttft_s", row.ttftS());
        values.put("post_ttft_s", row.elapsedS() - row.ttftS());
        values.put(HEADLINE, row.publishedRate());
        values.put(INTERVALS, row.intervalRate());
        values.put("tok_s_after_ttft_full", row.afterTtftRate());
        values.put("tok_s_wall_full", row.wallRate());
        values.put("chunk_count", row.chunksS().length);
        values.put("stream_token_id_count", row.timedIds());
        values.put("completion_tokens", whole(row.completionTokens()));
        values.put("cached_tokens", whole(row.cachedTokens()));
        values.put("chunk_count_equals_completion_tokens", row.chunksS().length == row.completionTokens());
        values.put("metric_chunk_events_at_least_window", row.chunksS().length >= window);
        values.put("metric_token_id_events_at_least_window", row.timedIds() >= window);
        return values;
    }

    Map<String, Map<String, Object>> summaries() {
        return Map.of(
                HEADLINE,
                summary(Stats.of(rows, QwenRow::publishedRate)),
                INTERVALS,
                summary(Stats.of(rows, QwenRow::intervalRate)),
                "tok_s_after_ttft_full",
                summary(Stats.of(rows, QwenRow::afterTtftRate)),
                "tok_s_wall_full",
                summary(Stats.of(rows, QwenRow::wallRate)),
                "ttft_ms",
                summary(Stats.of(rows, row -> 1e3 * row.ttftS())));
    }

    /** Later files' median of the medians of each class of prompt. */
    Map<String, Object> classBalanced() {
        Map<String, List<QwenRow>> classes = rows.stream()
                .filter(row -> Double.isFinite(row.intervalRate()))
                .collect(groupingBy(
                        row -> row.node().get("prompt_class").textOr("unclassified"),
                        TreeMap::new,
                        Collectors.toList()));
        classes.remove("unclassified");
        Map<String, Double> medians = new TreeMap<>();
        Map<String, Integer> counts = new TreeMap<>();
        classes.forEach((name, members) -> {
            medians.put(name, Stats.median(Stats.of(members, QwenRow::intervalRate)));
            counts.put(name, members.size());
        });
        Map<String, Object> summary = summary(Stats.of(medians.values(), Double::doubleValue));
        summary.putAll(Map.of("class_medians", medians, "class_prompt_counts", counts));
        return summary;
    }

    Map<String, Object> gate() {
        return Map.of(
                "cached_tokens", each(row -> whole(row.cachedTokens())),
                "cached_tokens_all_zero", cold(),
                "prompts_unique", unique(),
                "chunk_counts", each(row -> row.chunksS().length),
                "stream_token_id_counts", each(QwenRow::timedIds),
                "chunk_count_matches_completion_tokens_all", all(row -> row.chunksS().length == row.completionTokens()),
                "completion_tokens_at_least_metric_window", all(row -> row.completionTokens() >= window),
                "metric_chunk_events_at_least_window", all(row -> row.chunksS().length >= window),
                "metric_token_id_events_at_least_window", all(row -> row.timedIds() >= window));
    }

    Map<String, Object> validity() {
        return Map.of(
                "cached_tokens", each(row -> whole(row.cachedTokens())),
                "cached_tokens_all_zero", cold(),
                "prompts_are_unique", unique(),
                "prompt_count", rows.size(),
                "primary_metric_tokens", window,
                "chat_reasoning_delta_counts",
                        each(row -> row.node().get("reasoning_delta_count").json()));
    }

    /** Which of the conditions of the publisher's gate fail. */
    List<String> gateFailures() {
        List<String> failures = new ArrayList<>();
        if (!unique()) {
            failures.add("a prompt is repeated");
        }
        if (!cold()) {
            failures.add("cached_tokens is absent or above 0");
        }
        if (rows.isEmpty()
                || !all(row -> Double.isFinite(row.publishedRate())
                        && row.completionTokens() >= window
                        && (byChunk || row.timedIds() >= window))) {
            failures.add("an answer has under " + window + " timed tokens");
        }
        return failures;
    }

    List<@Nullable Object> hashes(String key) {
        return each(row -> row.node().get(key).json());
    }

    private boolean cold() {
        return all(row -> row.cachedTokens() == 0);
    }

    private boolean unique() {
        return new HashSet<>(hashes("prompt_sha256")).size() == rows.size();
    }

    private boolean all(Predicate<QwenRow> condition) {
        return rows.stream().allMatch(condition);
    }

    private List<@Nullable Object> each(Function<QwenRow, @Nullable Object> value) {
        List<@Nullable Object> values = new ArrayList<>();
        rows.forEach(row -> values.add(value.apply(row)));
        return values;
    }

    private static Object whole(double count) {
        return Double.isNaN(count) ? NullNode.instance : (Object) (int) count;
    }

    private static Map<String, Object> summary(double[] values) {
        return new TreeMap<>(Map.of(
                "count",
                values.length,
                "min",
                Stats.min(values),
                "p10",
                Stats.percentile(values, 10),
                "median",
                Stats.median(values),
                "mean",
                Stats.mean(values),
                "max",
                Stats.max(values),
                "stdev",
                Stats.stdev(values)));
    }
}
