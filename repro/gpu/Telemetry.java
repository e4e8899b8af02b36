package repro.gpu;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import repro.result.Signal;

/** A vendor's way of watching its cards. */
public interface Telemetry {
    /** This machine's. It has no cards, and its device is "cpu", only if nothing shows that there is a GPU. */
    static Telemetry find() {
        return Discovery.any();
    }

    /** Which of an engine's recipes suits the cards: "cuda", "rocm", "xpu", or "cpu" where there is none. */
    String device();

    List<Card> cards();

    /** The version of the driver, if the tool tells it. */
    default String driver() {
        return "unknown";
    }

    /** The environment variables that hide cards from a program, in the order in which the driver applies them. */
    List<String> maskVariables();

    /** The processes that the driver lists on a card; empty if it cannot be asked. */
    default Optional<Set<Long>> processes(Card card) {
        return Optional.empty();
    }

    /** Those of {@link #processes} that are known to compute on the card, and not just to draw a window. */
    default Set<Long> computing(Card card) {
        return Set.of();
    }

    /** The cards that an engine started from our environment would see. */
    default List<Card> visible() {
        return visible(System.getenv());
    }

    /** The cards that a program with this environment sees. */
    default List<Card> visible(Map<String, String> environment) {
        List<Card> cards = cards();
        boolean renumbered = false;
        for (String variable : maskVariables()) {
            String mask = environment.get(variable);
            if (mask != null) {
                cards = Card.masked(cards, mask, renumbered);
                renumbered = true;
            }
        }
        return cards;
    }

    /** Why no card can be sampled although there is one, and the remedy. */
    default Optional<String> obstacle() {
        return Optional.empty();
    }

    /** Starts reading the cards. */
    Reader read();

    /** Reads cards until it is closed. */
    interface Reader extends AutoCloseable {
        double intervalS();

        /** The latest values. A signal that the card does not give is left out. */
        Map<Signal, Double> latest(Card card);

        /** Waits until there are values to read, or it is clear that none will come. */
        default void awaitFirst() {}

        /** What to tell a user whose card gives no utilisation or no power. */
        String remedy(Card card);

        @Override
        default void close() {}
    }
}
