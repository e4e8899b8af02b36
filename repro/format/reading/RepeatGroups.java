package repro.format.reading;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import repro.analysis.Claim;
import repro.base.Failure;
import repro.base.Source;
import repro.check.Caveat;
import repro.result.Point;
import repro.result.Result;
import repro.result.Run;
import repro.result.Workload;

/**
 * Gathers the runs of a text into points. A text says less about its set-up than a JSON file does, so its reader also
 * gives each run a group, and runs of different groups are never taken for repeats, however alike they look.
 */
public final class RepeatGroups {
    private static final int MOST_RUNS = 20_000;

    private final Source source;
    private final List<Benchmark> entries = new ArrayList<>();
    private final Map<List<Object>, List<Point>> groups = new LinkedHashMap<>();
    private final IdentityHashMap<Run, Integer> places = new IdentityHashMap<>();

    public RepeatGroups(Source source) {
        this.source = source;
    }

    public void add(Benchmark added, Object group) {
        if (entries.size() == MOST_RUNS) {
            throw Failure.input("%s: holds more than the limit of %d results; split it", source.name(), MOST_RUNS);
        }
        Benchmark entry = added.numbered(entries.size() + 1);
        places.put(entry.run(), entries.size());
        entries.add(entry);
        // Runs that differ in any of this are no repeats, so they need not be held against each other.
        Workload load = entry.workload();
        List<Object> key = List.of(
                group,
                load.requestRate(),
                load.maxConcurrency(),
                load.count(),
                load.setting(Workload.TEST),
                load.setting(Workloads.INPUT_LEN),
                entry.setup());
        groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(entry.point());
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    public ToolReading reading(String kind, List<Claim> claims, List<Caveat> remarks) {
        List<Point> points = groups.values().stream()
                .flatMap(runs -> Result.of(kind, runs).points().stream())
                .sorted(Comparator.comparing(
                        point -> places.getOrDefault(point.runs().getFirst(), 0)))
                .toList();
        return new ToolReading(new Result(kind, points), entries, claims, remarks, "");
    }
}
