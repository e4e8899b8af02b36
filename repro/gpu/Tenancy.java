package repro.gpu;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The cards that an engine uses, and its processes on them. */
public record Tenancy(List<Card> cards, Set<Long> pids) {
    public static final Tenancy NONE = new Tenancy(List.of(), Set.of());

    /** Every process on any card. */
    public static Set<Long> everyone(Telemetry telemetry) {
        return telemetry.cards().stream()
                .flatMap(card -> telemetry.processes(card).stream())
                .flatMap(Set::stream)
                .collect(Collectors.toSet());
    }

    /** The cards on which these processes compute. */
    public static Tenancy of(Telemetry telemetry, Set<Long> pids) {
        return new Tenancy(
                telemetry.cards().stream()
                        .filter(card ->
                                !Collections.disjoint(telemetry.processes(card).orElse(Set.of()), pids))
                        .toList(),
                pids);
    }

    /**
     * For an engine that we started. In a container it has other process ids, so failing its own, those that came
     * with it count. Where the driver lists no process at all, the cards that it could see are all there is to go by.
     */
    public static Tenancy ofLaunched(Telemetry telemetry, Set<Long> pids, Set<Long> before) {
        Tenancy own = of(telemetry, pids);
        Set<Long> now = everyone(telemetry);
        if (!own.cards().isEmpty()) {
            return own;
        }
        if (now.isEmpty()
                && telemetry.cards().stream()
                        .allMatch(card -> telemetry.processes(card).isEmpty())) {
            return new Tenancy(telemetry.visible(), pids);
        }
        return of(telemetry, now.stream().filter(pid -> !before.contains(pid)).collect(Collectors.toSet()));
    }
}
