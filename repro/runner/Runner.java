package repro.runner;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import repro.base.Child;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Node;
import repro.base.Progress;
import repro.client.Completion;
import repro.client.HttpCall;
import repro.client.Rehearsal;
import repro.client.wire.OpenFiles;
import repro.engine.EngineSpec;
import repro.gpu.Telemetry;

/** What a unit works with: engines, the journal and the progress line. */
public final class Runner implements AutoCloseable {
    final TimeLeft timeLeft = new TimeLeft(Clock::now);

    private final Plan plan;
    private final Path folder;
    private final Path logs;
    private final Journal journal;
    private final Telemetry telemetry;
    private final String mark = UUID.randomUUID().toString();
    private final Map<List<Integer>, ObjectNode> overheads = new HashMap<>();
    private @Nullable MeasuredEngine shared;
    private @Nullable HttpCall trial;
    private String session = "";
    private String unit = "";
    private ObjectNode conclusion = Json.object();
    private volatile Answers answers = new Answers();
    private Map<String, Integer> tries = Map.of();

    private int requestBytes;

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
            try (Runner runner = new Runner(plan, folder, logs, journal, telemetry)) {
                Map<String, Node> conclusions = runner.recover();
                units.stream()
                        .filter(unit -> !conclusions.containsKey(unit.id()))
                        .mapToInt(Unit::concurrency)
                        .max()
                        .ifPresent(OpenFiles::require);
                for (int i = 0; i < units.size(); i++) {
                    List<Unit> later = units.subList(i + 1, units.size()).stream()
                            .filter(unit -> !conclusions.containsKey(unit.id()))
                            .toList();
                    runner.follow(units.get(i), conclusions, Fmt.of("[%d/%d]", i + 1, units.size()), later);
                }
            }
            Map<String, UnitLog> finished = journal.contents().finished();
            return units.stream()
                    .flatMap(unit -> unit.logs(finished).orElseThrow().stream())
                    .toList();
        }
    }

    /** Starts to warm the stopwatch, and the writing of such rows to the journal, while the caller gets on. */
    public static void warmMeanwhile(Function<Completion, ObjectNode> row) {
        Rehearsal.warmMeanwhile(completion -> Journal.line("", "rehearsal", row.apply(completion)));
    }

    /** Ends what an interrupted run left behind, and returns each finished unit's conclusion. Its rows are not kept. */
    private Map<String, Node> recover() {
        Journal.Contents before = journal.contents();
        tries = before.tries();
        before.leftovers().forEach(Child::endLeftovers);
        Map<String, Node> conclusions = new HashMap<>();
        before.finished().forEach((id, log) -> conclusions.put(id, log.row("done")));
        return conclusions;
    }

    public Plan plan() {
        return plan;
    }

    /** How often the current unit was begun before, and interrupted. */
    public int earlierTries() {
        return tries.getOrDefault(unit, 0);
    }

    public Path folder() {
        return folder;
    }

    /** The plan's engine. It stays up until a unit of another session comes. */
    public MeasuredEngine measuredEngine() {
        return measuredEngine(plan.engine());
    }

    /** The same for a session that has an engine of its own. */
    public MeasuredEngine measuredEngine(EngineSpec spec) {
        if (shared == null) {
            shared = open(spec);
        }
        return shared;
    }

    /** Another engine, which the caller must close. */
    public MeasuredEngine open(EngineSpec spec) {
        return new MeasuredEngine(spec, plan, telemetry, logs.resolve("engine.log"), mark);
    }

    /** A named window of measurement, during which the engine's GPUs are sampled. */
    public void measure(String name, MeasuredEngine measured, Runnable work) {
        ObjectNode window = measured.measure(work).put("name", name);
        requestBytes =
                Math.max(requestBytes, window.at("/client/mean_request_bytes").asInt());
        log("window", window);
    }

    /** Counts a request that gets no row of its own. A unit in which none succeeds is not done. */
    public void count(Completion completion) {
        answers.count(completion.ok(), requireNonNullElse(completion.error(), ""));
    }

    /** Adds a row to the journal. Rows of the types "request", "row" and "failure" are counted as requests. */
    public void log(String type, ObjectNode row) {
        answers.count(type, row);
        journal.add(unit, type, row);
    }

    /** Says what the unit found, which decides the unit that follows it. It is kept in the journal's "done" row. */
    public void conclude(ObjectNode found) {
        conclusion = found;
    }

    /** Gives the request that is sent alone if the unit ends in failures, to see whether the server still serves. */
    public void trial(HttpCall request) {
        trial = request;
    }

    public void status(String format, @Nullable Object... values) {
        Progress.status("%s: %s%s", unit, Fmt.of(format, values), timeLeft.words());
    }

    /** Says that this share of the unit's work is done. */
    public void reached(double share) {
        timeLeft.reached(share);
    }

    @Override
    public void close() {
        Progress.clear();
        if (shared != null) {
            shared.close();
            shared = null;
        }
    }

    /** Runs a unit and all that it leads to, apart from those that are finished already. */
    private void follow(Unit first, Map<String, Node> conclusions, String position, List<Unit> later) {
        Optional<Unit> current = Optional.of(first);
        while (current.isPresent()) {
            Unit next = current.get();
            Node found = conclusions.get(next.id());
            if (found == null) {
                timeLeft.begin(next, later);
                Progress.say("%s %s%s", position, next.id(), timeLeft.words());
                try (var _ = Progress.stage(next.id() + ": under way")) {
                    run(next);
                }
                timeLeft.end();
                found = new Node(Journal.FILE, "", conclusion);
            }
            current = next.next().apply(found);
        }
    }

    private void run(Unit next) {
        if (!next.session().equals(session)) {
            close();
        }
        session = next.session();
        unit = next.id();
        conclusion = Json.object();
        requestBytes = 0;
        trial = null;
        log("begin", Machine.describe().put("mark", mark).put("concurrency", next.concurrency()));

        answers = new Answers();
        next.work().accept(this);
        if (shared != null) {
            shared.engine().checkAlive();
        }
        Child.stayIfExiting();
        refuseIfNotServed(next.concurrency());
        log("overhead", overhead(next.concurrency()));
        log("done", conclusion);
    }

    /** What the client adds to a first token. It is measured after the unit, when the size of its requests is known. */
    private ObjectNode overhead(int concurrency) {
        boolean secure = shared != null && shared.engine().endpoint().secure();
        return overheads.computeIfAbsent(List.of(concurrency, requestBytes >> 10), _ -> {
            int atOnce = Rehearsal.mostAtOnce(concurrency);
            return Json.object()
                    .put("rehearsed_at_once", atOnce)
                    .put("rehearsed_bytes", requestBytes)
                    .put("rehearsed_tls", secure)
                    .set("client_overhead_ms", Json.tree(Rehearsal.addedMs(atOnce, requestBytes, secure)));
        });
    }

    private void refuseIfNotServed(int atOnce) {
        Optional<String> fault = answers.fault();
        if (fault.isEmpty()
                && answers.anyFailed()
                && shared != null
                && shared.engine().gone()) {
            fault = Optional.of("the server went down");
        }
        if (fault.isEmpty() && answers.endedInFailure(atOnce) && shared != null) {
            Progress.say(
                    "%s: one of its last requests failed, so one is sent alone to see whether the server still serves",
                    unit);
            fault = shared.trialError(trial)
                    .map(error -> "the server stopped serving, even one request alone (" + Fmt.line(error) + ")");
        }
        if (fault.isPresent()) {
            if (shared != null) {
                shared.engine().checkSurvived();
            }
            throw Failure.run(
                    "%s does not count: %s. Once that is mended, 'repro resume %s' runs it again",
                    unit, fault.get(), Fmt.shell(folder.toString()));
        }
    }
}
