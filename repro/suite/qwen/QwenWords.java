package repro.suite.qwen;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.base.Node;
import repro.check.Caveat;
import repro.check.Severity;
import repro.check.TokenChecks;
import repro.check.Warning;
import repro.page.FirstScreen.Tone;
import repro.report.Finding;
import repro.study.Gist;

/** What a report says of a Qwen record. */
record QwenWords(Node root, List<QwenRow> rows, int window) {

    /** This suite's rates have three decimals everywhere, which is how its headline is cited. */
    static String digits(double rate) {
        return Double.isFinite(rate) ? Fmt.of("%.3f", rate) : "n/a";
    }

    static String rate(double rate) {
        return Double.isFinite(rate) ? digits(rate) + " tokens/s" : "n/a";
    }

    Gist gist() {
        if (Double.isNaN(median(QwenRow::publishedRate))) {
            return Gist.of(Fmt.of("No answer has %d timed tokens, so there is no headline.", window), "");
        }
        Gist gist = Gist.of(
                Fmt.of(
                        "The model writes %s for one user, %s.",
                        rate(median(QwenRow::publishedRate)),
                        timed() == 1 ? "on one prompt" : "as the median of " + timed() + " prompts"),
                Fmt.of(
                        "Cite %s. The publisher's formula counts %d tokens in the time that %d took. Both figures leave out the wait for the first token, which is %s.",
                        rate(median(QwenRow::intervalRate)),
                        window,
                        window - 1,
                        Units.ms(1e3 * median(QwenRow::ttftS))));
        return root.get("repro").present()
                ? gist
                : gist.judged(
                        Tone.GOOD,
                        "It holds, once " + Fmt.percent(1.0 / window).replace(".0", "") + " is taken off",
                        "The raw times give the same figure by the publisher's formula, which counts one token too many. Nothing was rerun.");
    }

    List<Finding> findings(List<String> gateFailures) {
        List<Finding> findings = new ArrayList<>();
        if (Double.isFinite(median(QwenRow::publishedRate))) {
            findings.add(Finding.of(
                    "one-token-too-many",
                    Severity.NOTE,
                    "The headline counts " + window + " tokens over " + (window - 1) + " intervals",
                    "The clock starts when token 1 arrives, so only %d tokens are made while it runs. Counting those turns %s into %s%s.",
                    window - 1,
                    digits(median(QwenRow::publishedRate)),
                    rate(median(QwenRow::intervalRate)),
                    // A live record may be only one of several repeats.
                    root.get("repro").present() ? "" : ", which is the figure to cite"));
            findings.add(Finding.of(
                    "The wait for the first token is left out",
                    "It is %s at the median. Whole answers run at %s after that wait, and at %s with it.",
                    Units.ms(1e3 * median(QwenRow::ttftS)),
                    rate(median(QwenRow::afterTtftRate)),
                    rate(median(QwenRow::wallRate))));
        }

        if (total("reasoning_delta_count") > 0 && total("content_delta_count") == 0) {
            Node thinking = root.at("/run_identity/request_extra/chat_template_kwargs/enable_thinking");
            findings.add(Finding.of(
                    "All the text came as reasoning",
                    "The server put every chunk in the field for a model's reasoning and none in the field for its answer%s. The timings are"
                            + " not affected, but a client that reads only the answer would have seen no text.",
                    thinking.present() && !thinking.flag() ? ", although the request turned thinking off" : ""));
        }
        findings.add(
                gateFailures.isEmpty()
                        ? Finding.of(
                                "The publisher's gate passes",
                                "The prompts are distinct, none was cached, and each answer has at least %d tokens.",
                                window)
                        : Finding.of(
                                "The publisher's gate fails",
                                "It fails because %s. That alone does not make the timings wrong.",
                                String.join(", and ", gateFailures)));
        return findings;
    }

    Optional<Caveat> severalAtATime(double tokensPerChunk) {
        double steps = median(row -> row.windowSteps() / row.windowS());
        return TokenChecks.chunks(tokensPerChunk)
                .map(_ -> Warning.SEVERAL_AT_A_TIME.of(
                        "A chunk carries %s tokens on average, as it does with speculative decoding.%s",
                        Fmt.number(tokensPerChunk),
                        Double.isFinite(steps) && rows.stream().noneMatch(QwenRow::byChunk)
                                ? " A client that counted chunks as tokens would report only " + rate(steps) + "."
                                : ""));
    }

    /** How many answers are long enough for the headline. */
    int timed() {
        return Stats.of(rows, QwenRow::publishedRate).length;
    }

    private double total(String field) {
        return rows.stream()
                .mapToDouble(row -> row.node().get(field).numberOrNaN())
                .sum();
    }

    private double median(ToDoubleFunction<QwenRow> value) {
        return Stats.median(Stats.of(rows, value));
    }
}
