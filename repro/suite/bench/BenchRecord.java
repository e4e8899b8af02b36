package repro.suite.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.base.Fmt;
import repro.base.Node;
import repro.check.Caveat;
import repro.page.Section;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Condition;
import repro.result.LiveNotes;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Result;
import repro.result.Samples;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Gist;
import repro.study.Reading;
import repro.suite.bench.search.Probe;
import repro.workload.Flag;
import tech.tablesaw.api.Table;

/** The record of a bench run, once it is read. docs/run-folder.md describes its format. */
final class BenchRecord implements Reading {
    private static final String HIGHEST_RATE = "highest sustained rate";

    private final Node record;
    private final LiveNotes notes;
    private final List<BenchRun> logged;
    private final List<BenchRun> runs;
    private final Optional<Capacity> capacity;
    private final List<Point> points = new ArrayList<>();
    private final IdentityHashMap<Point, List<BenchRun>> repeatsOf = new IdentityHashMap<>();
    private final Supplier<List<Saturation>> saturation = Suppliers.memoize(() -> Saturation.of(this));

    BenchRecord(Node record) {
        this.record = record;
        record.get("repro").require(record.get("repro").present(), "an object");
        notes = LiveNotes.of(record).orElseThrow();
        logged = record.get("runs").list().stream().map(BenchRun::of).toList();
        double usdPerHour = record.get("usd_per_hour").numberOrNaN();
        boolean buffered = notes.buffered();
        runs = logged.stream()
                .map(run -> buffered ? run.with(run.figures().withoutTokenTimes()) : run)
                .map(run -> Costs.addTo(run.completed(), usdPerHour, notes))
                .toList();
        record.get("runs").require(!runs.isEmpty(), "a list of at least one run");
        capacity = Optional.of(record.get("attainment"))
                .filter(Node::present)
                .map(share -> Capacity.of(share.number(), runs));
        Collection<List<BenchRun>> repeats = capacity.<Collection<List<BenchRun>>>map(
                        found -> found.typical().best().isEmpty() ? List.of() : List.of(found.reported()))
                .orElseGet(() -> runs.stream()
                        .collect(groupingBy(BenchRun::point, LinkedHashMap::new, Collectors.toList()))
                        .values());
        for (List<BenchRun> same : repeats) {
            points.add(BenchRun.point(same, setup()));
            repeatsOf.put(points.getLast(), same);
        }
    }

    List<BenchRun> runs() {
        return runs;
    }

    /** The repeats of one of its points. */
    List<BenchRun> runs(Point point) {
        return requireNonNull(repeatsOf.get(point));
    }

    Medium medium() {
        return runs.getFirst().medium();
    }

    List<Saturation> saturation() {
        return saturation.get();
    }

    /** What the GPUs did during a run. */
    Samples samples(BenchRun run) {
        return notes.samples(run.unit());
    }

    /** What the report is about. Of a search, that is each repeat at the rate that it found. */
    List<Point> points() {
        return points;
    }

    /** A point's load, and the values of any other flags that have lists. */
    String name(Point point) {
        String others = Sweep.others(point, points, this::flags, Flag.REQUEST_RATE, Flag.MAX_CONCURRENCY);
        Workload workload = point.workload();
        boolean unreached = !workload.scheduled()
                && workload.count() < workload.maxConcurrency()
                && Double.isFinite(workload.maxConcurrency());
        return workload.load()
                + (unreached ? " (only " + Fmt.number(workload.count()) + " were sent)" : "")
                + (others.isEmpty() ? "" : ", " + others);
    }

    List<Sweep> sweeps() {
        return Sweep.of(points, this::flags);
    }

    private Map<String, String> flags(Point point) {
        return runs(point).getFirst().point().flags();
    }

    Optional<Capacity> capacity() {
        return capacity;
    }

    /** How the server's speed changed during a search, if it did. */
    Optional<String> drift() {
        return capacity.flatMap(found -> found.typical().drift());
    }

    int repeatCount() {
        return runs.stream().mapToInt(BenchRun::repeat).max().orElseThrow();
    }

    /** NaN if the user gave no price. */
    double usdPerHour() {
        return record.get("usd_per_hour").numberOrNaN();
    }

    /** The varied flag with its value in this record; empty if none was varied. */
    String varied() {
        return record.get("varied").textOr("");
    }

    Setup setup() {
        return notes.setup();
    }

    /** When a run began, as an instant in ISO format. */
    String started(BenchRun run) {
        return notes.repro().get("units").get(runs.indexOf(run)).get("started").text();
    }

    @Override
    public String title() {
        String model = setup().model().name().value();
        String subject = model.isEmpty() ? "this server" : BenchFold.withoutFolders(model);
        if (medium() == Medium.SPEECH) {
            return "How many can listen to " + subject + "?";
        }
        return capacity.isPresent()
                ? "How much traffic can " + subject + " take?"
                : "How fast is " + subject + " served?";
    }

    @Override
    public String answer() {
        return new BenchAnswer(this).words();
    }

    @Override
    public Gist gist() {
        return new BenchAnswer(this).gist();
    }

    @Override
    public Section numbers() {
        return new BenchTables(this).section();
    }

    @Override
    public Map<String, Object> headline() {
        Map<String, Object> headline = new LinkedHashMap<>();
        capacity.ifPresent(found -> {
            headline.put("max_rate", found.typical().rate());
            headline.put(
                    "bracket",
                    new double[] {found.typical().rate(), found.typical().bound()});
            headline.put("attainment", found.attainment());
            headline.put("probes", runs.stream().map(BenchRecord::probeJson).toList());
        });

        headline.put(
                "max_output_throughput", Stats.max(Stats.of(sound(), point -> point.value(Metric.OUTPUT_THROUGHPUT))));
        Stream.of(Medium.TEXT, medium())
                .forEach(medium ->
                        headline.put(medium.price, Stats.min(Stats.of(sound(), point -> point.value(medium.price)))));
        if (medium() == Medium.SPEECH) {
            Listeners listeners = new Listeners(this);
            headline.put("listeners", listeners.count());
            headline.put(
                    "last_without_stall",
                    listeners
                            .smooth()
                            .filter(_ -> capacity.isEmpty())
                            .map(points::indexOf)
                            .orElse(null));
        }
        headline.put("joules_per_token", Stats.min(Stats.of(sound(), point -> point.value(Costs.JOULES))));
        headline.put(
                "knees",
                sweeps().stream()
                        .flatMap(sweep -> sweep.knee().stream())
                        .map(points::indexOf)
                        .toList());
        return headline;
    }

    @Override
    public List<Finding> notes() {
        return BenchFindings.notes(this);
    }

    @Override
    public List<Caveat> caveats() {
        return BenchFindings.caveats(this);
    }

    @Override
    public Map<String, String> audio() {
        Map<String, String> clips = new LinkedHashMap<>();
        PreparedSpeech.CLIPS.forEach(file -> clips.put(file, "Answer " + (clips.size() + 1) + " of the first load"));
        return medium() == Medium.SPEECH ? clips : Map.of();
    }

    /** These points as a result, with the record's notes. */
    Result resultOf(List<Point> some) {
        return new Result(Bench.NAME, some, List.of(notes));
    }

    @Override
    public List<Figure> figures() {
        // A search's figures show a bracket.
        return drift().isPresent() ? List.of() : new BenchFigures(this).all();
    }

    @Override
    public List<Table> tables() {
        return new BenchTables(this).all();
    }

    @Override
    public List<Claim> claims() {
        Claims claims = new Claims();
        logged.forEach(run -> claims.recomputed(run.node().get("summary"), run.summary(), "from the run's requests"));
        return claims.list();
    }

    /**
     * A search is one point, whose headline is the rate that it found. Two searches never try quite the same rates, so
     * their probes cannot be compared.
     */
    @Override
    public Result result() {
        if (capacity.isEmpty()) {
            return resultOf(points);
        }
        Capacity found = capacity.get();
        List<Quantity.Observation> rates = found.repeats().stream()
                .map(search ->
                        new Quantity.Observation("" + search.runs().getFirst().repeat(), "", search.rate()))
                .toList();
        // The requests that go one at a time have a cap of their own.
        BenchRun rated = runs.stream()
                .filter(run -> run.probe().orElseThrow().rate() > 0)
                .reduce(runs.getFirst(), (_, last) -> last);
        Workload workload = BenchRun.point(List.of(rated), setup()).workload();
        Result result = resultOf(List.of(new Point(
                workload.withLoad(Double.NaN, workload.maxConcurrency())
                        .withCount(Double.NaN)
                        .stated("attainment", Fmt.number(found.attainment())),
                setup(),
                found.reported().stream().map(BenchRun::figures).toList(),
                List.of(Quantity.of(HIGHEST_RATE, workload.unit() + "s/s", Quantity.Faster.HIGHER, rates)
                        .deciding(true)))));
        return drift().map(how -> result.with(new Condition(Drift.CONDITION, how)))
                .orElse(result);
    }

    private static JsonNode probeJson(BenchRun run) {
        Probe probe = run.probe().orElseThrow();
        return BenchRun.point(List.of(run), Setup.UNKNOWN)
                .json()
                .put("repeat", run.repeat())
                .put("outcome", probe.outcome().toString())
                .put("sent", probe.sent())
                .put("within_limits", probe.good());
    }

    /** The points among which the best is chosen: those that lose no work, if there are any. */
    List<Point> sound() {
        List<Point> sound =
                sweeps().stream().flatMap(sweep -> sweep.sound().stream()).toList();
        return sound.isEmpty() ? points : sound;
    }
}
