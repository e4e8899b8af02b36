package repro.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.result.Setup;
import repro.verdict.Criteria;
import repro.verdict.Difference;
import repro.verdict.SetupDifferences;

/** Who can fairly be compared with whom: those whose hardware and model are known to be the same. */
final class FairSets {
    /** Two or more runs, any of which can be judged against any other. */
    record FairSet(String label, List<Side> members) {
        List<String> names() {
            return members.stream().map(Side::name).toList();
        }

        Setup setup() {
            return members.getFirst().result().setup();
        }
    }

    private FairSets() {}

    /** The largest first. A run with no match, or with an unknown set-up, is in none. */
    static List<FairSet> of(List<Side> entries) {
        // Machines with no GPU match only if their CPUs have one name, which spares trying each against all others.
        Map<String, List<List<Side>>> byCpu = new HashMap<>();
        Map<Setup, List<Side>> placed = new HashMap<>();
        List<List<Side>> sets = new ArrayList<>();
        for (Side entry : entries) {
            Setup setup = entry.result().setup();
            if (known(setup)) {
                String cpu = setup.hardware().onCpu()
                        ? setup.hardware().cpu().value().toLowerCase(Locale.ROOT)
                        : "";
                List<List<Side>> candidates = byCpu.computeIfAbsent(cpu, _ -> new ArrayList<>());
                placed.computeIfAbsent(
                                setup,
                                _ -> candidates.stream()
                                        .filter(set ->
                                                same(set.getFirst().result().setup(), setup))
                                        .findFirst()
                                        .orElseGet(() -> {
                                            sets.add(new ArrayList<>());
                                            candidates.add(sets.getLast());
                                            return sets.getLast();
                                        }))
                        .add(entry);
            }
        }
        List<List<Side>> shared = sets.stream()
                .filter(set -> set.size() > 1)
                .sorted(Comparator.comparingInt(set -> -set.size()))
                .toList();
        return IntStream.range(0, shared.size())
                .mapToObj(i -> new FairSet("set " + (i + 1), shared.get(i)))
                .toList();
    }

    /** The GPU, or else the CPU with its cores, memory and system. */
    static String hardware(Setup setup) {
        if (setup.hardware().name().isEmpty()) {
            return "unknown";
        }
        String cores = setup.hardware().cores().value();
        return !setup.hardware().onCpu()
                ? setup.hardware().name()
                : Stream.of(
                                setup.hardware().name(),
                                cores.isEmpty() ? "" : cores + " cores",
                                setup.hardware().memory().value(),
                                setup.hardware().system().value())
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining(", "));
    }

    private static boolean known(Setup setup) {
        return !setup.hardware().name().isEmpty() && setup.model().name().known();
    }

    /** A verdict lets "H100" pass beside "H100 PCIe". Here that would chain unlike cards into one set. */
    private static boolean same(Setup first, Setup second) {
        return SetupDifferences.of(first, second, Criteria.DEFAULT).stream()
                .noneMatch(d -> d.blocks()
                        || (d.fact().equals(Setup.GPU)
                                && !first.hardware().onCpu()
                                && d.status() != Difference.Status.SAME));
    }
}
