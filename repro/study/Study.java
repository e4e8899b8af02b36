package repro.study;

import java.util.List;
import java.util.Map;
import repro.analysis.Claim;
import repro.base.Failure;
import repro.base.Fmt;
import repro.limit.Known;
import repro.limit.Placements;
import repro.page.Section;
import repro.report.Finding;
import repro.result.Result;

/** A result once it is read and checked: published or live, ours or another tool's. All that follows is the same for each. */
public sealed interface Study extends Exhibits permits CheckedStudy {
    /** One file, or the records of one run folder. */
    static Study of(List<? extends Reading> records) {
        return new CheckedStudy(List.copyOf(records), false);
    }

    /** Records that a run has just written. The code that filled them cannot fail to recompute them, so that counts as no check. */
    static Study justMade(List<? extends Reading> records) {
        return new CheckedStudy(List.copyOf(records), true);
    }

    /** What it measured, with all its repeats. */
    Result result();

    /** Its points against what their hardware can do. */
    Placements limits();

    /** The same study, where more is known of its set-up than its file says. */
    Study knowing(Known known);

    /** What it was read from: one file, or each record of a run folder. */
    List<Reading> readings();

    /** What it says and whether that holds. */
    String answer();

    /** Its main numbers, by the names that --json gives them. */
    Map<String, Object> headline();

    /** One of each kind, the worst first. */
    List<Finding> findings();

    List<Claim> claims();

    /** What the first screen of its report says. */
    Gist gist();

    /** The part of its report that shows its tables. */
    Section numbers();

    /** The suite or tool whose format it has. */
    default String kind() {
        return result().kind();
    }

    default String title() {
        return readings().getFirst().title();
    }

    default String source() {
        return readings().getFirst().source();
    }

    default List<Claim> mismatches() {
        return Claim.withStatus(claims(), Claim.Status.MISMATCH);
    }

    /** Whether reading it alone is reason to exit with 1. */
    default boolean fails() {
        return !mismatches().isEmpty() || readings().stream().anyMatch(Reading::refused);
    }

    /** One of the headline's numbers. */
    default double number(String name) {
        if (headline().get(name) instanceof Number number) {
            return number.doubleValue();
        }
        throw Failure.input("no number '%s'; there are %s", name, headline().keySet());
    }

    /** The second sentence of most answers. */
    default String claimsSentence() {
        if (!mismatches().isEmpty()) {
            Claim first = mismatches().getFirst();
            return "It does not agree with itself: " + Claim.tally(claims()) + ", first at " + first.claim()
                    + (first.note().matches("(?s)record-\\d+\\.json: .*")
                            ? " in " + first.note().split(":", 2)[0]
                            : "") + ".";
        }
        return claims().isEmpty()
                ? ""
                : "Of its " + Fmt.count(claims().size(), "claim") + ": " + Claim.tally(claims()) + ".";
    }
}
