package repro.runner;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;
import repro.base.Json;
import repro.base.Node;
import repro.base.Version;
import repro.result.Setup;

/** Where and on what a run's units ran: the part of a live record that all suites share. */
public final class Provenance {

    private Provenance() {}

    /** Adds the key {@code repro} to a record, and returns it for the suite to add to. */
    public static ObjectNode attach(ObjectNode record, Plan plan, List<UnitLog> logs) {
        ObjectNode repro =
                record.putObject("repro").put("format", Version.FORMAT).put("quick", plan.quick());
        repro.put("fresh_engines", plan.engine().launched());
        ObjectNode setup = repro.putObject("setup");
        List.of("gpu", "model", "engine").forEach(fact -> setup.put(fact, fact(logs, fact)));
        addMachine(setup, plan, logs);
        repro.set("units", units(logs));
        return repro;
    }

    /** A fact about the engines. If the units differ in it, every value is named. */
    public static String fact(List<UnitLog> logs, String name) {
        return everyValue(logs.stream().flatMap(log -> log.rows("window").stream()), name);
    }

    /** The units without their raw samples, for run.json. */
    public static ArrayNode summary(List<UnitLog> logs) {
        ArrayNode units = units(logs);
        units.forEach(unit -> unit.get("windows").forEach(window -> ((ObjectNode) window).remove("samples")));
        return units;
    }

    /**
     * Adds the machine and the flags of engines that we launched. A server at a URL may be anywhere, and older journals
     * do not name the CPU, so neither gets these facts.
     */
    private static void addMachine(ObjectNode setup, Plan plan, List<UnitLog> logs) {
        List<Node> begins = logs.stream().map(log -> log.row("begin")).toList();
        if (plan.engine().launched()
                && begins.stream().allMatch(begin -> begin.get("cpu").present())) {
            for (String fact : List.of("cpu", "cores", "memory", "system")) {
                setup.put(fact, everyValue(begins.stream(), fact));
            }
            setup.put("engine flags", fact(logs, "flags"));
        }
    }

    private static String everyValue(Stream<Node> rows, String name) {
        return rows.map(row -> row.get(name).textOr("unknown")).distinct().collect(joining(Setup.MIXED));
    }

    private static ArrayNode units(List<UnitLog> logs) {
        ArrayNode units = Json.MAPPER.createArrayNode();
        for (UnitLog log : logs) {
            ObjectNode unit = units.addObject().put("id", log.id()).setAll(UnitLog.content(log.row("begin")));
            log.rows("overhead").forEach(row -> unit.setAll(UnitLog.content(row)));
            unit.remove("mark");
            unit.set(
                    "windows",
                    Json.tree(log.rows("window").stream().map(UnitLog::content).toList()));
        }
        return units;
    }
}
