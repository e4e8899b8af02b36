package repro.study;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.base.Failure;
import repro.base.Fmt;
import repro.page.Section;
import repro.report.Finding;
import repro.result.Metric;
import repro.result.Result;

/** A result file once it is read: published or live, ours or another tool's. All that follows is the same for each. */
public interface Study extends Exhibits {
    /** The suite or tool whose format it has. */
    String kind();

    String title();

    /** What it says and whether that holds, in two sentences. */
    String answer();

    /** Its main numbers, by the names that --json gives them. */
    Map<String, Object> headline();

    List<Finding> findings();

    List<Claim> claims();

    /** What the first screen of its report says. */
    default Gist gist() {
        return Gist.of(answer(), "");
    }

    /** Where the file says that its figures were published, often a web address; empty if it does not say. */
    default String source() {
        return "";
    }

    /** The part of its report that shows its tables. */
    default Section numbers() {
        return Section.ofTables("The numbers", tables().subList(0, 1));
    }

    /** What it measured, in terms that all formats share. */
    Result result();

    /** The records that it was read from: one, or one for each repeat of a run folder. */
    default List<Study> repeats() {
        return List.of(this);
    }

    /** What a live run kept beside the publisher's format. */
    default Optional<LiveNotes> notes() {
        return Optional.empty();
    }

    /** The median time to first token in one unit of a live run. */
    default double ttftMs(String unit) {
        return Stats.min(Stats.of(result().points(), point -> point.value(Metric.TTFT)));
    }

    /** Whether it sets two engines against each other, so that its set-up rightly has two values of a fact. */
    default boolean hasTwoEngines() {
        return false;
    }

    /** Audio in the run folder, as paths with their labels. */
    default Map<String, String> audio() {
        return Map.of();
    }

    default List<Claim> mismatches() {
        return Claim.withStatus(claims(), Claim.Status.MISMATCH);
    }

    /** Whether reading it alone is reason to exit with 1. */
    default boolean fails() {
        return !mismatches().isEmpty();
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
