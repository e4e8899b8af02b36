package repro.gpu;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The cards that an engine uses.
 *
 * @param pids its processes, as the driver numbers them; empty if they cannot be told from other people's
 * @param doubt why the cards are unknown or may be the wrong ones, and the remedy
 */
public record Tenancy(List<Card> cards, Set<Long> pids, Optional<String> doubt) {
    public static final Tenancy NONE = of(List.of(), Set.of());

    static Tenancy of(List<Card> cards, Set<Long> pids) {
        return new Tenancy(cards, pids, Optional.empty());
    }
}
