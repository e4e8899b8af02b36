package repro.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import repro.base.Fmt;
import repro.result.Signal;

/** Works out which cards an engine uses. Make it before the engine starts, so that it can see what the start changes. */
public final class CardFinder {
    /** A CUDA context alone takes more than this, and an idle card's memory moves by far less. */
    private static final double LEAST_GROWTH_GIB = 0.25;

    private final Telemetry telemetry;
    private final List<Card> named;
    private final boolean launched;
    private final Set<Long> pidsBefore;
    private final Map<Card, Double> memoryBefore;

    /** @param launched whether we are about to start the engine, or it is a server that is already running */
    public CardFinder(Telemetry telemetry, GpuChoice choice, boolean launched) {
        this.telemetry = telemetry;
        this.launched = launched;
        named = choice.named(telemetry);
        pidsBefore = launched ? listed(telemetry.cards()) : Set.of();
        memoryBefore = launched && listsProcesses() ? memory() : Map.of();
    }

    /**
     * The cards of an engine that is up.
     *
     * @param pids the engine's processes on this machine, as far as we can see them
     * @param local whether the engine answers at an address of this machine
     */
    public Tenancy find(Set<Long> pids, boolean local) {
        if (named.isEmpty() && !local) {
            return Tenancy.NONE;
        }
        if (telemetry.obstacle().isPresent() || telemetry.cards().isEmpty()) {
            return new Tenancy(List.of(), Set.of(), telemetry.obstacle());
        }
        Optional<List<Card>> masked = masked(pids);
        List<Card> possible = named.isEmpty() ? masked.orElse(telemetry.cards()) : named;
        Set<Long> own = asTheDriverKnowsThem(pids, possible);
        if (!named.isEmpty() || possible.isEmpty()) {
            return Tenancy.of(possible, own);
        }
        if (!own.isEmpty()) {
            return Tenancy.of(
                    telemetry.cards().stream()
                            .filter(card -> !Collections.disjoint(listed(List.of(card)), own))
                            .toList(),
                    own);
        }
        List<Card> filled = filled(possible);
        if (!filled.isEmpty()) {
            return Tenancy.of(filled, Set.of());
        }
        if (pids.isEmpty() || possible.stream().anyMatch(this::listsProcesses)) {
            return doubtful(
                    List.of(),
                    "This machine has %s, but the engine was not seen on it, so nothing was sampled. The engine may run on the CPU, or in a"
                            + " container that hides its processes. If it does use a card here, name it, as in --gpus %d.",
                    possible);
        }
        return masked.isPresent() || possible.size() == 1
                ? Tenancy.of(possible, Set.of())
                : doubtful(
                        possible,
                        "Nothing shows which of %s the engine uses, so the GPU figures cover them all. Name its cards, as in --gpus %d.",
                        possible);
    }

    private static Tenancy doubtful(List<Card> sampled, String format, List<Card> possible) {
        return new Tenancy(
                sampled,
                Set.of(),
                Optional.of(Fmt.of(
                        format, Card.describe(possible), possible.getFirst().index())));
    }

    /** In a container the driver gives the host's process ids. Then those that came with the engine count as its own. */
    private Set<Long> asTheDriverKnowsThem(Set<Long> pids, List<Card> possible) {
        Set<Long> recognised = new HashSet<>(listed(telemetry.cards()));
        recognised.retainAll(pids);
        // An id that was on a card before the engine started is a process of the host that happens to share a number.
        recognised.removeAll(pidsBefore);
        if (!recognised.isEmpty()) {
            return pids.stream().filter(pid -> !pidsBefore.contains(pid)).collect(toSet());
        }
        return possible.stream()
                .flatMap(card -> telemetry.computing(card).stream())
                .filter(pid -> launched && !pidsBefore.contains(pid))
                .collect(toSet());
    }

    /** The cards whose memory filled while the engine started. In some containers the driver shows nothing else. */
    private List<Card> filled(List<Card> possible) {
        Map<Card, Double> now = memoryBefore.isEmpty() ? Map.of() : memory();
        return possible.stream()
                .filter(card -> listed(List.of(card)).isEmpty())
                .filter(card -> now.getOrDefault(card, Double.NaN) - memoryBefore.getOrDefault(card, Double.NaN)
                        > LEAST_GROWTH_GIB)
                .toList();
    }

    /** The cards that the engine's own environment leaves it; empty if that names none. */
    private Optional<List<Card>> masked(Set<Long> pids) {
        Map<String, String> ours = masks(System.getenv());
        Set<Map<String, String>> theirs = pids.stream()
                .map(pid -> masks(environment(pid)))
                .filter(masks -> !masks.isEmpty())
                .collect(toSet());
        if (theirs.isEmpty()) {
            return launched && !ours.isEmpty() ? Optional.of(telemetry.visible()) : Optional.empty();
        }
        // The shell that starts an engine still has our mask when the engine has been given another.
        return Optional.of(theirs.stream()
                .filter(masks -> theirs.size() == 1 || !masks.equals(ours))
                .flatMap(masks -> telemetry.visible(masks).stream())
                .distinct()
                .sorted(Comparator.comparingInt(telemetry.cards()::indexOf))
                .toList());
    }

    private Map<String, String> masks(Map<String, String> environment) {
        Map<String, String> masks = new HashMap<>(environment);
        masks.keySet().retainAll(telemetry.maskVariables());
        return masks;
    }

    /** Linux only, and only for the user's own processes. */
    private static Map<String, String> environment(long pid) {
        try {
            return Pattern.compile("\0")
                    .splitAsStream(Files.readString(Path.of("/proc/" + pid, "environ"), ISO_8859_1))
                    .map(entry -> entry.split("=", 2))
                    .filter(pair -> pair.length == 2)
                    .collect(toMap(pair -> pair[0], pair -> pair[1], (first, _) -> first));
        } catch (IOException e) {
            return Map.of();
        }
    }

    private boolean listsProcesses() {
        return telemetry.cards().stream().anyMatch(this::listsProcesses);
    }

    private boolean listsProcesses(Card card) {
        return telemetry.processes(card).isPresent();
    }

    private Set<Long> listed(List<Card> cards) {
        return cards.stream()
                .flatMap(card -> telemetry.processes(card).stream())
                .flatMap(Set::stream)
                .collect(toSet());
    }

    private Map<Card, Double> memory() {
        try (Telemetry.Reader reader = telemetry.read()) {
            return telemetry.cards().stream()
                    .collect(toMap(
                            card -> card, card -> reader.latest(card).getOrDefault(Signal.MEMORY_GIB, Double.NaN)));
        }
    }
}
