package repro.suite.bench;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import repro.base.Json;
import repro.base.Node;
import repro.base.Shelf;
import repro.runner.Plan;
import repro.runner.Provenance;
import repro.runner.UnitLog;
import repro.workload.Flag;

/** Folds a journal into records: one for each value of the varied flag, or else just one. */
final class BenchFold {
    static final String FORMAT = "repro-bench";

    private BenchFold() {}

    static List<ObjectNode> records(Plan plan, List<UnitLog> logs) {
        BenchPlan bench = BenchPlan.of(plan);
        return IntStream.range(0, bench.engines(plan.engine()).size())
                .mapToObj(value -> record(
                        plan,
                        bench,
                        value,
                        logs.stream()
                                .filter(log -> log.row("run").get("value").integer() == value)
                                .toList()))
                .toList();
    }

    /** Records get passed around, and a path says where the user lives. A hub name stays whole. */
    static String withoutFolders(String name) {
        return new File(name).isAbsolute() ? new File(name).getName() : name;
    }

    private static ObjectNode record(Plan plan, BenchPlan bench, int value, List<UnitLog> logs) {
        ObjectNode record = Json.object().put("format", FORMAT).put("usd_per_hour", bench.usdPerHour());
        record.put("varied", bench.vary() == null ? null : bench.vary().label(value));
        record.put("attainment", bench.search() == null ? null : bench.search().attainment());
        Provenance.attach(record, plan, logs);
        ArrayNode runs = record.putArray("runs");
        logs.forEach(log -> runs.add(run(log, bench.search() != null)));
        return record;
    }

    private static ObjectNode run(UnitLog log, boolean probe) {
        ObjectNode run = Json.object().put("unit", log.id()).setAll(UnitLog.content(log.row("run")));
        run.remove("value");
        ObjectNode flags = run.get("flags").deepCopy();
        for (Flag flag : List.of(Flag.DATASET_PATH, Flag.TOKENIZER)) {
            if (flags.has(flag.key())) {
                flags.put(flag.key(), withoutFolders(flags.get(flag.key()).asText()));
            }
        }
        run.set("flags", flags);
        if (probe) {
            run.set("probe", UnitLog.content(log.row("done")));
        }
        run.putNull("summary");
        List<Node> rows = log.rows("request");
        long[] places = rows.stream()
                .mapToLong(row -> (long) row.get("index").integer() << Integer.SIZE
                        | row.get("turn").json().asInt())
                .toArray();
        List<Integer> order = IntStream.range(0, places.length)
                .boxed()
                .sorted(Comparator.comparingLong(i -> places[i]))
                .toList();
        run.set("requests", Shelf.list(order, i -> UnitLog.content(rows.get(i))));
        run.set(
                "summary",
                Json.tree(BenchRun.of(new Node("the journal", "", run)).summary()));
        return run;
    }
}
