package repro.runner;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Node;
import repro.base.Progress;
import repro.base.Secrets;
import repro.base.Sha256;
import repro.base.Source;
import repro.base.Version;

/** The folder of a live run. docs/run-folder.md describes its files. */
public record RunFolder(Path path) {
    private static final int MOST_RECORDS = 100;

    public static RunFolder create(Path path, Plan plan, List<String> command) {
        UsersFiles.refuseRunIn(path);
        refuseIfHoldsRun(path);
        ObjectNode run = Json.object()
                .put("format", Version.FORMAT)
                .put("started", Instant.now().toString());
        run.put("command", "repro " + Secrets.hide(Fmt.shell(command))).set("plan", Json.tree(plan));
        run.putObject("versions")
                .put("repro", Version.PROGRAM)
                .put("java", Runtime.version().toString());
        // Holding the journal shows that no other run is under way here.
        try (Journal _ = new Journal(path)) {
            Json.write(path.resolve("run.json"), run);
        }
        return new RunFolder(path);
    }

    /** A measurement cannot be made again, so nothing is ever written over one. A start that failed is none. */
    public static void refuseIfHoldsRun(Path path) {
        if (new RunFolder(path).hasRecord()
                || Files.exists(path.resolve("slurm"))
                || !Journal.read(path).finished().isEmpty()) {
            throw Failure.input("%s already holds a run; choose another --out, or finish it with 'repro resume'", path);
        }
        UsersFiles.refuseReportIn(path);
    }

    /** Records are written only once every unit is done, so a journal that lacks one beside them was lost or damaged. */
    public void refuseToMeasureAgain(List<Unit> units) {
        if (hasRecord()) {
            Map<String, UnitLog> finished = Journal.read(path).finished();
            units.stream()
                    .filter(unit -> unit.logs(finished).isEmpty())
                    .findFirst()
                    .ifPresent(unit -> {
                        throw Failure.input(
                                "%s is finished, but its journal lacks '%s', and resuming would measure over its records."
                                        + " 'repro audit' reads them; a new run needs another folder",
                                path, unit.id());
                    });
        }
    }

    /** Writes a record. One that is there and differs, as after an edit to it or to the plan, is kept beside it. */
    public void save(int index, ObjectNode content) {
        Path file = record(index);
        Disk.replace(file, temporary -> {
            Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(temporary.toFile(), content);
            if (Files.exists(file) && Files.mismatch(file, temporary) >= 0) {
                Path kept = Path.of(file + "." + Sha256.of(file).substring(0, 8) + ".old");
                Files.move(file, kept, StandardCopyOption.REPLACE_EXISTING);
                Progress.say(
                        "The journal gives another %s than was there; that one is now %s", file.getFileName(), kept);
            }
        });
    }

    private boolean hasRecord() {
        return Stream.ofNullable(path.toFile().list())
                .flatMap(Stream::of)
                .anyMatch(name -> name.matches("record(-\\d+)?\\.json"));
    }

    /** The command that began the run. */
    public String command() {
        return run().get("command").textOr("");
    }

    /** Where the folder has its copy of each file that the command names. */
    public Map<String, String> inputs() {
        Node inputs = run().get("inputs");
        return inputs.present() ? Maps.transformValues(inputs.members(), place -> place.textOr("")) : Map.of();
    }

    public Plan plan() {
        Node plan = run().get("plan");
        plan.get("workload").require(plan.get("workload").json().isObject(), "an object");
        Stream.of("request_limit_s", "startup_limit_s")
                .map(plan::get)
                .forEach(limit -> limit.require(limit.number() > 0, "above 0"));
        return plan.as(Plan.class);
    }

    /** record.json, record-2.json and so on. */
    public Path record(int index) {
        return path.resolve(index == 0 ? "record.json" : "record-" + (index + 1) + ".json");
    }

    public List<Path> records() {
        List<Path> records = IntStream.iterate(0, i -> i + 1)
                .mapToObj(this::record)
                .takeWhile(Files::exists)
                .toList();
        Path next = record(records.size());
        int planned = Files.exists(path.resolve("run.json")) ? plannedRecords() : 0;
        boolean gap = IntStream.rangeClosed(records.size(), MOST_RECORDS).anyMatch(i -> Files.exists(record(i)));
        if (gap || (records.size() > 1 && records.size() < planned)) {
            throw Failure.run(
                    "%s is missing; 'repro resume %s' writes it again from the journal",
                    next, Fmt.shell(path.toString()));
        }
        if (records.isEmpty()) {
            throw Failure.input(
                    "%s has no record.json%s",
                    path, Files.exists(path.resolve("run.json")) ? " yet; finish it with 'repro resume'" : "");
        }
        return records;
    }

    /** A run that varies a flag has a record for each value, and any other at most one for each repeat. */
    private int plannedRecords() {
        Node workload = run().at("/plan/workload");
        Node values = workload.at("/vary/values");
        return values.present()
                ? values.json().size()
                : workload.get("repeats").json().asInt();
    }

    /** Adds to run.json, or replaces parts of it. */
    public void note(Map<String, Object> parts) {
        ObjectNode run = (ObjectNode) run().json();
        new TreeMap<>(parts).forEach((key, value) -> run.set(key, Json.tree(value)));
        Json.write(path.resolve("run.json"), run);
    }

    Node run() {
        if (!Files.isRegularFile(path.resolve("run.json"))) {
            throw Failure.input("%s is not the folder of a live run: it has no run.json", path);
        }
        return Version.readable(Source.of(path.resolve("run.json")).json());
    }
}
