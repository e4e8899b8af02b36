package repro.suite.qwen;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.base.Node;
import repro.base.Sha256;

/** Checks every derived number in a record of the Qwen format, in any of its versions. */
final class QwenClaims {
    private static final String LEGACY = Derived.HEADLINE + "_legacy_inclusive_events";
    /** The publisher reads its clock twice for one chunk, and its wall clock apart from that. */
    private static final double CLOCK_SLACK_S = 0.002;

    /** The measurements, and the settings with which the publisher says that they were made. */
    private static final String[] RAW = {
        "/rows/*/prompt_index",
        "/rows/*/elapsed_s",
        "/rows/*/request_started_epoch_s",
        "/rows/*/chunk_offsets_s",
        "/rows/*/token_id_offsets_s",
        "/rows/*/usage",
        "/rows/*/" + QwenRow.BUFFERED,
        "/rows/*/" + QwenRow.BY_FINAL_COUNT,
        "/run_identity/max_tokens",
        "/run_identity/seed",
        "/run_identity/request_extra",
        "/run_identity/return_token_ids",
        "/run_identity/suite/version",
        "/realistic_final_gate/metric_tokens",
        "/realistic_final_gate/return_token_ids_requested",
        "/fresh_response_validity/context_checkpoints_or_prefix_reuse",
        "/fresh_response_validity/each_prompt_run_once",
        "/fresh_response_validity/history_acceleration",
        "/fresh_response_validity/ngram_history_acceleration",
        "/fresh_response_validity/response_reuse",
        "/fresh_response_validity/return_token_ids_requested",
        "/fresh_response_validity/suite_version",
        "/repro"
    };

    private final Claims claims = new Claims();
    private final Node root;
    private final Derived derived;

    private QwenClaims(Node root, Derived derived) {
        this.root = root;
        this.derived = derived;
    }

    static List<Claim> of(Node root, Derived derived) {
        QwenClaims audit = new QwenClaims(root, derived);
        derived.rows().forEach(audit::row);
        audit.summaries();
        audit.gate();
        Stream.of("/realistic_final_gate", "/summary/" + Derived.HEADLINE, "/run_identity/api_mode")
                .forEach(place -> audit.claims.expect(root.at(place)));
        return audit.claims.close(root, RAW);
    }

    private void row(QwenRow row) {
        Node node = row.node();
        claims.recomputed(node, derived.row(row), "a row's figures, from its raw times and usage");
        claims.recomputed(node.get(LEGACY), row.publishedRate(), "a row's figures, from its raw times and usage");
        if (node.get("text").present()) {
            claims.recomputed(node.get("sha256"), Sha256.of(node.get("text").text()), "the hash of the row's text");
        }
        if (!node.get("token_ids").listOrEmpty().isEmpty()) {
            claims.crossCheck(
                    node.get("token_ids"),
                    node.get("token_ids").json().size() == row.timedIds(),
                    "one id for each timed token");
        }
        double promptTokens = node.at("/usage/prompt_tokens").numberOrNaN();
        if (Double.isFinite(promptTokens)) {
            claims.recomputed(node.get("prompt_tokens"), promptTokens, "a row's figures, from its raw times and usage");
            claims.consistent(
                    node.at("/usage/total_tokens"),
                    promptTokens + row.completionTokens(),
                    0,
                    "prompt plus completion tokens");
        }
        double deltas = Stats.sum(
                node.get("content_delta_count").numberOrNaN(),
                node.get("reasoning_delta_count").numberOrNaN());
        if (root.at("/run_identity/api_mode").textOr("chat").equals("chat")) {
            Stream.of("content_delta_count", "reasoning_delta_count")
                    .forEach(key -> claims.crossCheck(
                            node.get(key),
                            deltas == row.chunksS().length,
                            "content and reasoning deltas add up to the chunks"));
        }
        double startS = node.get("request_started_epoch_s").numberOrNaN();
        if (Double.isFinite(startS)) {
            String note = "the wall clock agrees with the offsets";
            claims.consistent(
                    node.get("first_text_epoch_s"), startS + row.ttftS(), CLOCK_SLACK_S + row.ttftS() / 1e3, note);
            claims.consistent(
                    node.get("request_ended_epoch_s"),
                    startS + row.elapsedS(),
                    CLOCK_SLACK_S + row.elapsedS() / 1e3,
                    note);
        }
        times(node.get("chunk_offsets_s"), row.chunksS(), row, row.byChunk() ? new double[0] : row.tokensS());
        if (!row.byChunk()) {
            times(node.get("token_id_offsets_s"), row.tokensS(), row, new double[0]);
        }
    }

    /** Raw times are no claim, but one that is out of order, or a chunk with no token, is named. */
    private void times(Node list, double[] times, QwenRow row, double[] partners) {
        String note = "times are in order and within the request, and each chunk has a token";
        for (int i = 0; i < times.length; i++) {
            int near = Arrays.binarySearch(partners, times[i] - CLOCK_SLACK_S);
            near = near < 0 ? -near - 1 : near;
            boolean paired =
                    partners.length == 0 || (near < partners.length && partners[near] <= times[i] + CLOCK_SLACK_S);
            if (times[i] < (i == 0 ? 0 : times[i - 1])
                    || times[i] > row.elapsedS() + 1e-6
                    || (!paired && sorted(partners))) {
                claims.crossCheck(list.get(i), false, note);
                return;
            }
        }
        claims.crossCheck(list, true, note);
    }

    private static boolean sorted(double[] times) {
        return IntStream.range(1, times.length).allMatch(i -> times[i - 1] <= times[i]);
    }

    private void summaries() {
        Node summary = root.get("summary");
        summary.require(summary.json().isObject(), "an object");
        String note = "a summary of the recomputed rows";
        claims.recomputed(summary, derived.summaries(), note);
        claims.recomputed(summary.get(LEGACY), derived.summaries().get(Derived.HEADLINE), note);
        claims.recomputed(summary.get("class_balanced_" + Derived.INTERVALS), derived.classBalanced(), note);
        claims.rest(summary, "repro does not know this summary's formula");
        claims.recomputed(root.get("prompt_sha256s"), derived.hashes("prompt_sha256"), "the rows' hashes, listed");
        claims.recomputed(root.get("output_sha256s"), derived.hashes("sha256"), "the rows' hashes, listed");
        claims.recomputed(root.at("/run_identity/prompt_count"), derived.rows().size(), "the number of rows");
    }

    private void gate() {
        Node gate = root.get("realistic_final_gate");
        Node validity = root.get("fresh_response_validity");
        String note = "the publisher's gate, from the rows";
        claims.recomputed(gate, derived.gate(), note);
        claims.recomputed(validity, derived.validity(), note);
        boolean reasonsKnown = derived.rows().stream()
                .map(row -> row.node().get("finish_reasons").texts())
                .allMatch(reasons ->
                        !reasons.isEmpty() && List.of("stop", "length").containsAll(reasons));
        boolean screened = derived.gateFailures().isEmpty()
                && root.at("/repro/failures").listOrEmpty().isEmpty()
                && (reasonsKnown || !gate.get("natural_eos_required").flag());
        boolean passed = screened && (!gate.get("promotion_failures").exists() || promotable());
        claims.recomputed(
                validity,
                Map.of(
                        "valid",
                        screened,
                        "performance_gate_eligible",
                        passed,
                        "metric_window_intervals",
                        derived.window() - 1),
                note);
        claims.recomputed(
                gate,
                Map.of(
                        "passed",
                        passed,
                        "completed_prompt_count",
                        derived.rows().size(),
                        "metric_intervals",
                        derived.window() - 1,
                        "finish_reasons_known_all",
                        reasonsKnown,
                        "completion_tokens_cover_metric_all",
                        derived.rows().stream().allMatch(row -> row.completionTokens() >= derived.window())),
                note);
        claims.crossCheck(
                gate.get("promotion_failures"),
                gate.get("promotion_failures").json().isEmpty() == passed,
                "listed exactly when the gate fails");
    }

    /** What later versions ask beyond the gate: the whole suite, 512 tokens, a natural stop, and varied prompts where they have classes. */
    private boolean promotable() {
        Node identity = root.get("run_identity");
        Node gate = root.get("realistic_final_gate");
        int rows = derived.rows().size();
        Node classes = gate.get("required_distinct_prompt_classes");
        return rows >= 12
                && !(gate.get("suite_prompt_count").numberOrNaN() > rows)
                && identity.get("selected_prompt_ids").listOrEmpty().isEmpty()
                && identity.get("max_tokens").numberOrNaN() == 512
                && derived.window() == Derived.WINDOW
                && !identity.at("/request_extra/ignore_eos").flag()
                && (!classes.present()
                        || (derived.classBalanced().get("count") instanceof Integer count
                                && count >= classes.integer()));
    }
}
