package repro.workload;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Json;

/** The turns that one user takes. The answers that lie between them are the server's own. */
public record Conversation(Optional<Prompt> system, List<Turn> turns) {
    /**
     * What the user adds.
     *
     * @param continues the place of the turn whose context and answer go before it; -1 if it starts afresh. As a rule it is
     *     the turn before, but an agent also drops part of its context, or starts a helper with an empty one
     * @param thinkS it is sent this long after the end of the last answer
     * @param earliestS and no sooner than this after the conversation's start
     */
    public record Turn(Prompt prompt, int continues, double thinkS, double earliestS) {}

    /** Each prompt continues the one before. */
    static Conversation of(Optional<Prompt> system, List<Prompt> prompts, double thinkS) {
        return new Conversation(
                system,
                IntStream.range(0, prompts.size())
                        .mapToObj(i -> new Turn(prompts.get(i), i - 1, thinkS, 0))
                        .toList());
    }

    /** A request that stands alone. */
    public static Conversation of(Prompt prompt) {
        return of(Optional.empty(), List.of(prompt), 0);
    }

    public Prompt prompt(int place) {
        return turns.get(place).prompt();
    }

    /** The messages of the turn at this place, which counts from 0, given the answers to the earlier ones. */
    public ArrayNode messages(int place, IntFunction<String> answers) {
        ArrayNode messages = Json.MAPPER.createArrayNode();
        BiConsumer<String, String> add =
                (role, text) -> messages.addObject().put("role", role).put("content", text);
        system.ifPresent(prompt -> add.accept("system", prompt.text()));
        for (int earlier : before(place).boxed().toList().reversed()) {
            add.accept("user", prompt(earlier).text());
            add.accept("assistant", answers.apply(earlier));
        }
        add.accept("user", prompt(place).text());
        return messages;
    }

    /** How many tokens those messages hold, given the lengths of the answers. The server adds its template. */
    public int tokens(int place, IntUnaryOperator answers) {
        return Ints.saturatedCast(system.map(Prompt::tokens).orElse(0)
                + prompt(place).tokens()
                + before(place)
                        .mapToLong(earlier -> prompt(earlier).tokens() + answers.applyAsInt(earlier))
                        .sum());
    }

    /** The same if every answer runs to its limit. */
    public int mostTokens(int place) {
        return tokens(place, earlier -> prompt(earlier).maxTokens());
    }

    Stream<Prompt> prompts() {
        return Stream.concat(system.stream(), turns.stream().map(Turn::prompt));
    }

    private IntStream before(int place) {
        return IntStream.iterate(
                turns.get(place).continues(),
                earlier -> earlier >= 0,
                earlier -> turns.get(earlier).continues());
    }
}
