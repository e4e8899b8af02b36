package repro.suite.pareton;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.result.Request;

/** A round, scored by the contest's rules from its raw token times. */
record Race(Lane baseline, Lane candidate, Lane again) {
    static final String FORMAT = "repro-pareton-race";
    static final List<String> LANES = List.of("baseline", "candidate", "baseline_again");
    static final double FAILURE_PENALTY = 0.1;
    private static final double MOST_DRIFT = 0.05;
    private static final double MOST_SPREAD = 0.335;

    /** One answer. A failed one has no tokens. */
    record Answer(Request request, double[] offsetsS, String text, boolean buffered) {
        static Answer of(Node node) {
            String error = node.get("error").textOr("");
            double[] offsetsS = node.get("token_offsets_s").numbers();
            int tokens =
                    error.isEmpty() && offsetsS.length > 0 ? node.get("tokens").integer() : 0;
            // The record keeps how late a request was and not when it was sent, so each has its own clock.
            Request.Send send = new Request.Send(-node.get("late_ms").number() / 1e3, 0, 0);
            return new Answer(
                    new Request(
                            error.isEmpty() ? Request.Status.OK : Request.Status.FAILED,
                            error,
                            send,
                            Request.Times.ofChunks(
                                    Arrays.stream(offsetsS).distinct().toArray(),
                                    node.get("e2e_s").number()),
                            Request.Tokens.of(Double.NaN, tokens)),
                    offsetsS,
                    node.get("text").textOr(""),
                    node.get("buffered").flag());
        }

        int tokens() {
            return (int) request.tokens().output();
        }

        /** Where only chunks were timed, tokens are spread evenly over them. */
        double toToken(int k) {
            return offsetsS[
                    offsetsS.length >= tokens() - 1
                            ? Math.min(k, offsetsS.length) - 1
                            : (int) Math.ceilDiv((long) k * offsetsS.length, tokens()) - 1];
        }
    }

    /** One engine's turn: its repetitions, each with an answer for every prompt. */
    record Lane(List<List<Answer>> repetitions) {
        static Lane of(Node repetitions, int prompts) {
            repetitions.require(!repetitions.list().isEmpty(), "a list with at least one repetition");
            repetitions
                    .list()
                    .forEach(answers -> answers.require(
                            answers.list().size() == prompts && prompts > 0, "a list with an answer for each prompt"));
            return new Lane(repetitions.list().stream()
                    .map(answers -> answers.list().stream().map(Answer::of).toList())
                    .toList());
        }

        /** For each prompt, its repetition with the median end-to-end time. A failure counts as the slowest. */
        List<Answer> typical() {
            return IntStream.range(0, repetitions.getFirst().size())
                    .mapToObj(prompt -> repetitions.stream()
                            .map(answers -> answers.get(prompt))
                            .sorted(Comparator.comparingDouble(answer -> answer.tokens() == 0
                                    ? Double.POSITIVE_INFINITY
                                    : answer.request().latencyMs()))
                            .toList()
                            .get(repetitions.size() / 2))
                    .toList();
        }

        /** The range of the repetitions' p99 end-to-end time, over its median. */
        double spread() {
            double[] p99 = Stats.of(
                    repetitions,
                    answers -> Stats.percentile(
                            Stats.of(
                                    answers,
                                    a -> a.request().ok() ? a.request().times().doneS() : Double.NaN),
                            99));
            return (Stats.max(p99) - Stats.min(p99)) / Stats.median(p99);
        }

        List<Answer> all() {
            return repetitions.stream().flatMap(List::stream).toList();
        }
    }

    /** One prompt on the two sides, timed to the last token that both have. */
    record Duel(int prompt, Answer baseline, Answer candidate) {
        int k() {
            return Math.min(baseline.tokens(), candidate.tokens());
        }

        boolean failed() {
            return k() < Math.max(2, Math.ceilDiv(9 * baseline.tokens(), 10));
        }

        double baselineS() {
            return k() > 0 ? baseline.toToken(k()) : Double.NaN;
        }

        double candidateS() {
            return k() > 0 ? candidate.toToken(k()) : Double.NaN;
        }

        double speedUp() {
            return failed() ? 0 : (baselineS() - candidateS()) / baselineS();
        }
    }

    static Race of(Node root) {
        int prompts = root.get("prompts").list().size();
        List<Lane> lanes = LANES.stream()
                .map(name -> Lane.of(root.get("lanes").get(name), prompts))
                .toList();
        return new Race(lanes.get(0), lanes.get(1), lanes.get(2));
    }

    /** Over the prompts that the baseline answered. */
    List<Duel> duels(Lane other) {
        List<Answer> ours = baseline.typical();
        List<Answer> theirs = other.typical();
        return IntStream.range(0, ours.size())
                .mapToObj(i -> new Duel(i, ours.get(i), theirs.get(i)))
                .filter(duel -> duel.baseline().tokens() > 0)
                .toList();
    }

    double score(Lane other) {
        List<Duel> duels = duels(other);
        return Stats.median(Stats.of(duels, Duel::speedUp))
                - FAILURE_PENALTY * Stats.mean(Stats.of(duels, duel -> duel.failed() ? 1 : 0));
    }

    double spread() {
        return Stats.max(baseline.spread(), candidate.spread(), again.spread());
    }

    /** Why the round is void; empty if it stands. */
    List<String> voided() {
        List<String> reasons = new ArrayList<>();
        if (Math.abs(score(again)) > MOST_DRIFT) {
            reasons.add(Fmt.of(
                    "the second baseline scored %.3f against the first, beyond %s",
                    score(again), Fmt.number(MOST_DRIFT)));
        }
        if (spread() > MOST_SPREAD) {
            reasons.add(
                    Fmt.of("the repetitions' p99 times spread by %.3f, above %s", spread(), Fmt.number(MOST_SPREAD)));
        }
        if (Stream.of(baseline, candidate, again)
                .anyMatch(lane ->
                        10 * lane.all().stream().filter(Answer::buffered).count()
                                > lane.all().size())) {
            reasons.add(
                    "over a tenth of one side's streams were buffered, so the times of their tokens are not the engine's");
        }
        return reasons;
    }

    /** The derived numbers of a race's record. A candidate that fails the quality check has no score. */
    Map<String, Object> result(Quality quality) {
        return new TreeMap<>(Map.of(
                "score",
                quality.faults().isEmpty() ? score(candidate) : Double.NaN,
                "speed_score",
                score(candidate),
                "failed_prompts",
                duels(candidate).stream().filter(Duel::failed).count(),
                "baseline_drift",
                score(again),
                "spread",
                spread(),
                "void",
                !voided().isEmpty(),
                "quality",
                quality.label()));
    }
}
