package repro.rerun;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import repro.base.Failure;
import repro.base.Fmt;
import repro.check.Severity;
import repro.report.Finding;
import repro.rerun.Recovery.Replay;
import repro.result.Fact;
import repro.result.Run;
import repro.workload.Flag;
import repro.workload.PointSettings;
import repro.workload.Requests;
import repro.workload.Tokenizer;
import repro.workload.TokenizerFiles;

/**
 * Makes a point's requests again, and holds their tokens against the total that was published.
 *
 * @param point its number among the points that are rerun, from 1
 * @param same whether they agree, if need be with the start token that a server adds to each prompt
 */
public record TokenCheck(int point, long published, long regenerated, boolean same) {
    /**
     * The last release of each earlier way of making prompts, the newest first. Releases before 0.9.2 did not count a
     * prompt's tokens, so a total cannot identify them.
     */
    private static final List<String> EARLIER_RELEASES = List.of("0.16.0", "0.11.0", "0.10.1");

    /** Making more tokens than this, for all points together, would keep the user waiting for minutes. */
    private static final double MOST_TOKENS = 2e7;

    /** What the check found, and the points as they are to be replayed after it. */
    record Checked(List<Replay> replays, List<TokenCheck> checks, List<Finding> findings) {
        /** Whether the point with this index is known to have the publisher's own lengths of prompts. */
        boolean confirms(int index) {
            return !isFromTheTotal(replays.get(index))
                    && checks.stream().anyMatch(check -> check.point == index + 1 && check.same);
        }
    }

    /** {@code published} finds the tokenizer that made the file's prompts. No other could confirm them. */
    static Checked of(List<Replay> replays, Supplier<Optional<TokenizerFiles>> published) {
        double tokens = replays.stream()
                .filter(TokenCheck::isCheckable)
                .mapToDouble(TokenCheck::total)
                .sum();
        if (tokens == 0 || tokens > MOST_TOKENS) {
            return new Checked(replays, List.of(), List.of());
        }
        Optional<TokenizerFiles> found = published.get();
        if (found.isEmpty()) {
            return unchecked(replays, "The published model's tokenizer was not found; " + Flag.TOKENIZER + " names it");
        }
        TokenizerFiles files = found.get();
        try (Tokenizer tokenizer = Tokenizer.open(files)) {
            List<Replay> chosen = replays;
            List<TokenCheck> checks = all(replays, tokenizer);
            if (checks.stream().noneMatch(TokenCheck::same)) {
                Optional<String> release = release(replays.get(checks.getFirst().point - 1), tokenizer);
                if (release.isPresent()) {
                    chosen = replays.stream()
                            .map(replay -> replay.with(Flag.VLLM_RELEASE, release.get(), Fact.Basis.INFERRED))
                            .toList();
                    checks = all(chosen, tokenizer);
                }
            }
            return new Checked(chosen, checks, List.of(finding(chosen, checks, files)));
        } catch (Failure e) {
            if (e.exitCode() == 2) {
                throw e;
            }
            return unchecked(replays, String.valueOf(e.getMessage()));
        }
    }

    private static Checked unchecked(List<Replay> replays, String why) {
        return new Checked(
                replays, List.of(), List.of(new Finding("The total of input tokens was not checked", why + ".")));
    }

    /** The published total leaves out the requests that failed, and the file does not say which those were. */
    private static boolean isCheckable(Replay replay) {
        return replay.sameText()
                && total(replay) > 0
                && replay.reference().runs().getFirst().value(Run.COMPLETED)
                        == replay.reference().workload().count();
    }

    /** Repeats may have had other seeds, and the flags are those of the first. */
    private static double total(Replay replay) {
        return replay.reference().runs().getFirst().value(Run.INPUT_TOKENS);
    }

    private static List<TokenCheck> all(List<Replay> replays, Tokenizer tokenizer) {
        List<TokenCheck> checks = new ArrayList<>();
        for (int i = 0; i < replays.size(); i++) {
            if (isCheckable(replays.get(i))) {
                checks.add(of(i + 1, replays.get(i), tokenizer));
            }
        }
        return checks;
    }

    private static TokenCheck of(int point, Replay replay, Tokenizer tokenizer) {
        long count = Math.round(replay.reference().workload().count());
        // A quick run sends fewer, but it is the published workload that is being identified.
        PointSettings whole = replay.has(Flag.NUM_PROMPTS, "quick")
                ? replay.settings().with(Flag.NUM_PROMPTS, count)
                : replay.settings();
        Requests requests = Requests.of(whole, tokenizer, 0);
        long published = Math.round(total(replay));
        long regenerated = requests.inputTokens();
        boolean withStart = regenerated
                        + (long) tokenizer.addedToPrompt() * requests.prompts().size()
                == published;
        return new TokenCheck(
                point, published, withStart ? published : regenerated, withStart || regenerated == published);
    }

    /** The earlier release whose requests have the published total, if there is one. */
    private static Optional<String> release(Replay replay, Tokenizer tokenizer) {
        boolean open = !replay.settings().given(Flag.VLLM_RELEASE)
                && !isFromTheTotal(replay)
                && total(replay) < MOST_TOKENS / 10;
        return EARLIER_RELEASES.stream()
                .filter(release ->
                        open && of(1, replay.with(Flag.VLLM_RELEASE, release, Fact.Basis.INFERRED), tokenizer).same)
                .findFirst();
    }

    private static boolean isFromTheTotal(Replay replay) {
        return replay.has(Flag.RANDOM_INPUT_LEN, "inferred");
    }

    private static Finding finding(List<Replay> replays, List<TokenCheck> checks, TokenizerFiles files) {
        Optional<TokenCheck> off = checks.stream().filter(check -> !check.same).findFirst();
        if (off.isPresent()) {
            TokenCheck check = off.get();
            double share = (double) Math.abs(check.regenerated - check.published) / check.published;
            return Finding.of(
                    "input-tokens-differ",
                    share > 0.05 ? Severity.WARNING : Severity.NOTE,
                    "The requests do not add up to the published total",
                    "%s regenerated prompts have %d input tokens and the file has %d: %d %s, or %s. They were counted with the tokenizer"
                            + " of %s. A chat template, another tokenizer (%s) or another %s can cause that.",
                    replays.size() > 1 ? "At point " + check.point + " the" : "The",
                    check.regenerated,
                    check.published,
                    Math.abs(check.regenerated - check.published),
                    check.regenerated > check.published ? "more" : "fewer",
                    Fmt.percent(share),
                    files.name(),
                    Flag.TOKENIZER,
                    Flag.SEED);
        }
        Replay first = replays.get(checks.getFirst().point - 1);
        boolean fixed = checks.stream()
                .allMatch(check -> check.published
                                % Math.round(replays.get(check.point - 1)
                                        .reference()
                                        .workload()
                                        .count())
                        == 0);
        return Finding.of(
                "input-tokens-match",
                Severity.NOTE,
                "The requests add up to the published total",
                "The regenerated prompts have exactly the published total_input_tokens, %d%s. %s",
                checks.getFirst().published,
                checks.size() > 1 ? " at the first of " + checks.size() + " points that all agree" : "",
                isFromTheTotal(first)
                        ? "Their length was taken from that total, so this is no evidence that the text is the same."
                        : fixed
                                ? "That confirms their number and length. With a fixed length, another seed would give the same total."
                                : "Their lengths vary, so this is strong evidence of the same workload.");
    }
}
