package repro.suite.bench;

import static java.util.stream.Collectors.groupingBy;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import repro.base.Fmt;
import repro.result.Goodput;
import repro.result.Run;
import repro.suite.bench.search.Probe;
import repro.suite.bench.search.RateSearch;

/**
 * What the searches in a record found. Each repeat is a search of its own.
 *
 * @param attainment the percentage of requests that had to meet the limits
 * @param unit what its rates count: a request, or a conversation
 * @param repeats from the lowest result to the highest
 */
record Capacity(double attainment, Goodput goodput, String unit, List<Found> repeats) {
    /** One search, with the runs that were its probes. */
    record Found(RateSearch search, List<BenchRun> runs) {
        /** The highest sustained rate; NaN if there was none. */
        double rate() {
            return trusted(search.best()).map(Probe::rate).orElse(Double.NaN);
        }

        /** The lowest rate that failed; NaN if none did. */
        double bound() {
            return trusted(search.bound()).map(Probe::rate).orElse(Double.NaN);
        }

        /** The run at the highest sustained rate. */
        Optional<BenchRun> best() {
            return trusted(search.best()).map(this::run);
        }

        BenchRun run(Probe probe) {
            return runs.get(search.probes().indexOf(probe));
        }

        /** How the server's speed changed, if a recheck shows that it did. The last is the plainest. */
        Optional<String> drift() {
            return search.rechecks()
                    .flatMap(again -> Drift.between(runs.get(search.firstAt(again.rate())), run(again)).stream())
                    .reduce((_, last) -> last);
        }

        private Optional<Probe> trusted(Optional<Probe> end) {
            return end.filter(_ -> drift().isEmpty());
        }
    }

    static Capacity of(double attainment, List<BenchRun> runs) {
        List<Found> repeats =
                runs.stream().collect(groupingBy(BenchRun::repeat, TreeMap::new, Collectors.toList())).values().stream()
                        .map(probes -> new Found(
                                new RateSearch(probes.stream()
                                        .map(run -> run.node().get("probe").as(Probe.class))
                                        .toList()),
                                probes))
                        .sorted(Comparator.comparingDouble(
                                found -> found.search().best().isEmpty() ? 0 : found.rate()))
                        .toList();
        return new Capacity(
                attainment,
                new Goodput(runs.getFirst().point().goodputMs()),
                runs.getFirst().point().describe().unit(),
                repeats);
    }

    /** The median search, or the lower of the middle two, so that its rate was really sustained. One that drifted spoils all. */
    Found typical() {
        return repeats.stream()
                .filter(found -> found.drift().isPresent())
                .findFirst()
                .orElse(repeats.get((repeats.size() - 1) / 2));
    }

    /** The result, then the sentences {@code atThatRate}, and then what ends it, which may have a {@code cause} in the server. */
    String words(String atThatRate, String cause) {
        Found found = typical();
        if (found.drift().isPresent()) {
            return "No capacity can be given, because " + found.drift().get() + ".";
        }
        String limits = Fmt.of(
                "%s%% of %ss within %s%s",
                Fmt.number(attainment), unit, goodput.words(), unit.equals("request") ? "" : " at every turn");
        Optional<Probe> failed = found.search().bound();
        if (found.search().best().isEmpty()) {
            return Fmt.of(
                    "No rate kept %s: %s.",
                    limits,
                    failed.map(probe -> Fmt.of("even at %s a second %s%s", Fmt.number(probe.rate()), why(probe), cause))
                            .orElse("even one at a time, no " + unit + " met the limits"));
        }
        String bracket = failed.map(
                        probe -> Fmt.of("At %s a second %s%s.", Fmt.number(probe.rate()), why(probe), cause))
                .orElse("No rate failed before the search reached its own limit, so the server may take more.");
        return Fmt.of(
                "The server sustains %s %ss a second with %s.%s %s%s%s",
                Fmt.number(found.rate()),
                unit,
                limits,
                atThatRate,
                bracket,
                closeCall(found.search()),
                repeats.size() < 2
                        ? ""
                        : Fmt.of(
                                " The %d searches found %s.",
                                repeats.size(),
                                repeats.stream()
                                        .map(each -> each.best().isEmpty() ? "none" : Fmt.number(each.rate()))
                                        .collect(Collectors.joining(", "))));
    }

    private static String closeCall(RateSearch search) {
        return search.rechecks()
                .filter(again -> again.rate() > 0
                        && again.sustained()
                                != search.probes()
                                        .get(search.firstAt(again.rate()))
                                        .sustained())
                .map(again -> Fmt.of(
                        " When %s a second was tried again it %s, so the bracket is not sharp.",
                        Fmt.number(again.rate()), again.sustained() ? "held" : "failed"))
                .collect(Collectors.joining());
    }

    private String why(Probe probe) {
        return probe.outcome() == Probe.Ending.QUEUE_GREW
                ? "its queue kept growing"
                : Fmt.of(
                        "only %d of %d %ss met the limits%s",
                        probe.good(),
                        probe.sent(),
                        unit,
                        binding(typical().run(probe).figures()));
    }

    /** What most of a probe's misses were: failures, or one of several limits. */
    private String binding(Run probe) {
        Map<String, Long> misses = new LinkedHashMap<>();
        misses.put(
                ", mostly through failures",
                probe.requests().stream().filter(request -> !request.ok()).count());
        goodput.limitsMs().forEach((time, ms) -> {
            Goodput one = new Goodput(Map.of(time, ms));
            misses.put(
                    goodput.limitsMs().size() > 1 ? ", of which " + one.words() + " binds" : "",
                    probe.completed().stream()
                            .filter(request -> !one.metWithWait(request))
                            .count());
        });
        return misses.entrySet().stream()
                .filter(miss -> miss.getValue() > 0)
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse("");
    }

    /** The run that stands for each search, that of the typical one first. For a search that found no rate it is its first probe. */
    List<BenchRun> reported() {
        Found typical = typical();
        return repeats.stream()
                .sorted(Comparator.comparing(found -> !found.equals(typical)))
                .map(found -> found.best().orElse(found.runs().getFirst()))
                .toList();
    }
}
