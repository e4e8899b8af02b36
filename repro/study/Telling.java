package repro.study;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import repro.base.Fmt;
import repro.check.Caveat;
import repro.check.Warning;
import repro.report.Finding;

/** Turns what was found in many runs into one finding of each kind. */
final class Telling {
    private static final int MOST_NUMBERED = 8;
    private static final int MOST_NAMED = 3;

    private Telling() {}

    /**
     * The worst first.
     *
     * @param notes what the source says in its own words. A summary keeps the titles of warnings here, and each stands only if no check finds it again
     * @param own the reader's caveats, which take the place of a check's of the same kind in the same run
     * @param severalRuns whether a finding must say which run it is about
     */
    static List<Finding> of(List<Finding> notes, List<Caveat> own, List<Caveat> checked, boolean severalRuns) {
        Map<Warning, Map<String, Caveat>> kinds = new LinkedHashMap<>();
        for (Caveat caveat : Stream.concat(own.stream(), checked.stream()).toList()) {
            Map<String, Caveat> byRun = kinds.computeIfAbsent(caveat.kind().general(), _ -> new LinkedHashMap<>());
            if (!byRun.containsKey("")) {
                byRun.putIfAbsent(severalRuns ? caveat.run() : "", caveat);
            }
        }
        List<Finding> told = kinds.values().stream().map(Telling::told).toList();
        return Finding.worstFirst(Stream.concat(
                        notes.stream()
                                .filter(note -> told.stream()
                                        .noneMatch(found ->
                                                found.id().equals(note.id()) && found.severity() == note.severity())),
                        told.stream())
                .toList());
    }

    /** It is told of the first run in which it is gravest, and names the others. */
    private static Finding told(Map<String, Caveat> byRun) {
        Map.Entry<String, Caveat> worst = Collections.min(
                byRun.entrySet(), Comparator.comparing(entry -> entry.getValue().severity()));
        String run = worst.getKey();
        Caveat caveat = worst.getValue();
        List<String> others = byRun.keySet().stream()
                .filter(name -> !name.isEmpty() && !name.equals(run))
                .toList();
        return new Finding(
                caveat.kind().id(),
                caveat.severity(),
                caveat.title(),
                run.isEmpty()
                        ? caveat.text()
                        : Fmt.capitalised(run) + ": " + caveat.text()
                                + (others.isEmpty() ? "" : " The like holds in " + listed(others) + "."));
    }

    /** Such as "benchmarks 2, 5". */
    private static String listed(List<String> runs) {
        String word = runs.getFirst().replaceFirst(" \\d+$", "");
        boolean numbered = word.matches("[a-z]+") && runs.stream().allMatch(run -> run.matches(word + " \\d+"));
        if (runs.size() > (numbered ? MOST_NUMBERED : MOST_NAMED)) {
            return runs.size() + " more";
        }
        return numbered && runs.size() > 1
                ? runs.stream().map(run -> run.substring(word.length() + 1)).collect(joining(", ", word + "s ", ""))
                : String.join("; ", runs);
    }
}
