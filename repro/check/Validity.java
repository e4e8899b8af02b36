package repro.check;

import java.util.List;
import java.util.Optional;
import repro.base.Fmt;
import repro.result.Condition;
import repro.result.LiveNotes;
import repro.result.Point;
import repro.result.Result;
import repro.result.Setup;

/** What the notes of a live run mean for the use of its figures. */
public final class Validity {
    /** With more than this share of its first tokens timed late, a window's figures may be far off. */
    private static final double MOST_HELD_UP = 0.1;

    private Validity() {}

    /** The result with the conditions that it fails, without times that a buffer destroyed, and marked if its GPUs were unlike. */
    public static Result applyTo(Result measured) {
        List<String> gpus = SetupChecks.values(measured.windows(), Setup.GPU);
        Result placed = gpus.size() > 1
                ? measured.with(Setup.UNKNOWN
                        .stated(Setup.GPU, String.join(Setup.MIXED, gpus))
                        .onUnlikeGpus())
                : measured;
        Result result = measured.notes().stream().anyMatch(LiveNotes::buffered)
                ? placed.withEachPoint(Point::withoutTokenTimes)
                : placed;
        for (Optional<Condition> failed : List.of(heldUp(measured).or(() -> inDoubt(measured)), otherModel(measured))) {
            result = failed.map(result::with).orElse(result);
        }
        return result;
    }

    private static Optional<Condition> heldUp(Result result) {
        return result.windows().stream()
                .filter(window -> window.client().get("first_tokens_held_up").numberOrNaN()
                        > MOST_HELD_UP * window.client().get("requests").numberOrNaN())
                .findFirst()
                .map(window -> new Condition(
                        "the client kept reading",
                        Fmt.of(
                                "the client was held up, and timed %d of %d first tokens late in %s",
                                window.client().get("first_tokens_held_up").integer(),
                                window.client().get("requests").integer(),
                                window.title())));
    }

    private static Optional<Condition> inDoubt(Result result) {
        return result.windows().stream()
                .filter(window ->
                        ServerChecks.remark(window, Warning.TOKENS_IN_DOUBT).present())
                .findFirst()
                .map(window -> new Condition(
                        "the counts of tokens held", "the count of tokens is in doubt in " + window.title()));
    }

    private static Optional<Condition> otherModel(Result result) {
        return SetupChecks.changed(result, Setup.MODEL)
                .map(values ->
                        new Condition("one model served the whole run", "the set-up changed: the model was " + values));
    }
}
