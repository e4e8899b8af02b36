package repro.workload;

import java.util.Optional;
import java.util.OptionalDouble;
import repro.base.Failure;

/**
 * What --turns and --think-time say.
 *
 * @param turns the most turns of a conversation
 * @param thinkS empty to leave it to the dataset
 */
record Pacing(int turns, OptionalDouble thinkS) {
    /** Empty if the requests stand alone. */
    static Optional<Pacing> of(FlagValues values) {
        if (!values.conversations()) {
            if (values.has(Flag.THINK_TIME)) {
                throw Failure.input("%s is the pause between turns, so it needs %s", Flag.THINK_TIME, Flag.TURNS);
            }
            return Optional.empty();
        }
        if (!values.text(Flag.BACKEND).equals("openai-chat")) {
            throw Failure.input(
                    "conversations go to the chat route, so leave %s out or make it openai-chat", Flag.BACKEND);
        }
        if (values.text(Flag.DATASET_NAME).matches("custom|timed_trace")) {
            throw Failure.input(
                    "%s goes with %s random, sharegpt or %s; the last takes turns of your own",
                    Flag.TURNS, Flag.DATASET_NAME, ConversationTrace.NAME);
        }
        return Optional.of(new Pacing(
                values.has(Flag.TURNS) ? values.integer(Flag.TURNS, 1, Limits.TURNS) : Integer.MAX_VALUE,
                values.has(Flag.THINK_TIME)
                        ? OptionalDouble.of(values.number(
                                Flag.THINK_TIME,
                                s -> s >= 0 && s <= Limits.THINK_S,
                                "seconds, from 0 to " + Limits.THINK_S))
                        : OptionalDouble.empty()));
    }
}
