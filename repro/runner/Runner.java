package repro.runner;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import repro.base.Child;
import repro.base.Clock;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Progress;
import repro.client.Rehearsal;
import repro.engine.EngineSpec;
import repro.gpu.Telemetry;

/** What a unit works with: engines, the journal and the progress line. */
public final class Runner implements AutoCloseable {
    private final Plan plan;
    private final Path folder;
    private final Path logs;
    private final Journal journal;
    private final Telemetry telemetry;
    private final String mark = UUID.randomUUID().toString();
    private final Map<Integer, Double> overheadsMs = new HashMap<>();
    private @Nullable MeasuredEngine shared;
    private String session = "";
    private String unit = "";
    private double endS;

    private Runner(Plan plan, Path folder, Path logs, Journal journal, Telemetry telemetry) {
        this.plan = plan;
        this.folder = folder;
        this.logs = logs;
        this.journal = journal;
        this.telemetry = telemetry;
    }

    /**
     * Runs those of the units that the journal lacks, and returns the logs of all.
     *
     * @param logs where the journal and the engine's log go
     */
    public static List<UnitLog> complete(Plan plan, List<Unit> units, Path folder, Path logs, Telemetry telemetry) {
        try (Journal journal = new Journal(logs)) {
            Journal.Contents before = journal.contents();
            before.leftovers().forEach(Child::endLeftovers);
            List<Unit> missing = units.stream()
                    .filter(unit -> !before.finished().containsKey(unit.id()))
                    .toList();
            try (Runner runner = new Runner(plan, folder, logs, journal, telemetry)) {
                for (int i = 0; i < missing.size(); i++) {
                    double leftS = Unit.seconds(missing.subList(i, missing.size()));
                    Progress.say(
                            "[%d/%d] %s; about %s left",
                            units.size() - missing.size() + i + 1,
                            units.size(),
                            missing.get(i).id(),
                            Fmt.duration(leftS));
                    runner.run(missing.get(i), leftS);
                }
            }
            Map<String, UnitLog> finished = (missing.isEmpty() ? before : journal.contents()).finished();
            return units.stream()
                    .map(unit -> requireNonNull(finished.get(unit.id())))
                    .toList();
        }
    }

    public Plan plan() {
        return plan;
    }

    public Path folder() {
        return folder;
    }

    /** The plan's engine. It stays up until a unit of another session comes. */
    public MeasuredEngine measuredEngine() {
        if (shared == null) {
            shared = open(plan.engine());
        }
        return shared;
    }

    /** Another engine, which the caller must close. */
    public MeasuredEngine open(EngineSpec spec) {
        return new MeasuredEngine(spec, plan, telemetry, logs.resolve("engine.log"), mark);
    }

    /** A named window of measurement, during which the engine's GPUs are sampled. */
    public void measure(String name, MeasuredEngine measured, Runnable work) {
        // What start-up left behind is collected now, not in the middle of a timing.
        System.gc();
        log("window", measured.measure(work).put("name", name));
    }

    public void log(String type, ObjectNode row) {
        journal.add(unit, type, row);
    }

    public void status(String format, @Nullable Object... values) {
        double leftS = endS - Clock.now();
        Progress.status(
                "%s: %s%s", unit, Fmt.of(format, values), leftS > 0 ? "; about " + Fmt.duration(leftS) + " left" : "");
    }

    @Override
    public void close() {
        Progress.clear();
        if (shared != null) {
            shared.close();
            shared = null;
        }
    }

    private void run(Unit next, double leftS) {
        if (!next.session().equals(session)) {
            close();
        }
        session = next.session();
        unit = next.id();
        double overheadMs = overheadsMs.computeIfAbsent(
                next.concurrency(),
                count -> Rehearsal.addedMs(
                        count,
                        completion ->
                                Journal.line(unit, "rehearsal", Json.object().put("ttft_s", completion.ttftS()))));
        ObjectNode begin = Machine.describe().put("mark", mark).put("concurrency", next.concurrency());
        log("begin", begin.set("client_overhead_ms", Json.tree(overheadMs)));
        endS = Clock.now() + leftS;
        next.work().accept(this);
        if (shared != null) {
            shared.engine().checkAlive();
        }
        Child.stayIfExiting();
        log("done", Json.object());
    }
}
