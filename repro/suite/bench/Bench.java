package repro.suite.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import repro.analysis.Units;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Source;
import repro.client.Completion;
import repro.compare.Lineup;
import repro.compare.Side;
import repro.engine.EngineSpec;
import repro.result.Goodput;
import repro.runner.Plan;
import repro.runner.RunFolder;
import repro.runner.Unit;
import repro.runner.UnitLog;
import repro.study.Outcome;
import repro.study.Reading;
import repro.study.Study;
import repro.suite.Experiment;
import repro.suite.Planner;
import repro.verdict.Criteria;
import repro.view.Reports;
import repro.workload.Flag;
import repro.workload.PointSettings;
import repro.workload.Requests;
import repro.workload.Timetable;

/** A workload of the user's own, measured with no published record beside it. */
public final class Bench implements Experiment {
    public static final String NAME = "bench";

    private static final int MOST_POINTS_NAMED = 8;

    private final Map<String, String> headers;

    /** The headers are those of --header. They are in no plan, so a run that is resumed must be given them again. */
    public Bench(Map<String, String> headers) {
        this.headers = headers;
    }

    /** What a plan will do on an engine. */
    public static Planner.Work work(BenchPlan plan, EngineSpec engine) {
        return new Planner.Work(plan.engines(engine), plan.json(), describe(plan));
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Fit fit(Source source) {
        return Fit.EXACT.when(source.isJson()
                && source.documents().getFirst().get("format").textOr("").equals(BenchFold.FORMAT));
    }

    @Override
    public Reading read(Source source) {
        return new BenchRecord(source.json());
    }

    @Override
    public List<Unit> units(Plan plan) {
        return new BenchUnits(plan, headers).units();
    }

    /** Fetches the tokenizer, and finds a fault in the dataset before any job waits in a queue. */
    @Override
    public void prefetch(Plan plan) {
        if (!headers.isEmpty()) {
            throw Failure.input("--header is never saved, so it cannot reach the tasks of --slurm");
        }
        Requests.of(BenchPlan.of(plan).points().getFirst(), plan.engine().model());
    }

    @Override
    public ObjectNode rehearsalRow(Completion answer) {
        return RequestRows.write(
                0, RequestRows.timed(answer, 1, 1, answer.tokens(), 0), answer.unshownSteps(), answer.text());
    }

    @Override
    public List<ObjectNode> fold(Plan plan, List<UnitLog> logs) {
        return BenchFold.records(plan, logs);
    }

    @Override
    public Outcome report(RunFolder folder, Study whole) {
        List<Reading> records = whole.readings();
        if (records.size() == 1) {
            return Reports.ofStudy(whole, List.of(), folder.path());
        }
        List<Side> values = IntStream.range(0, records.size())
                .mapToObj(i -> Side.of(
                        ((BenchRecord) records.get(i)).varied(),
                        folder.record(i).toString(),
                        Study.of(List.of(records.get(i)))))
                .toList();
        return Lineup.writeVaried(
                values,
                whole,
                Criteria.DEFAULT.withAllDiffering().withMargin(folder.plan().chosenMargin()),
                folder.path());
    }

    @Override
    public void export(RunFolder folder, Study run) {
        VllmLines.write(
                folder.path(),
                run.readings().stream().map(BenchRecord.class::cast).toList());
    }

    private static String describe(BenchPlan plan) {
        PointSettings first = plan.points().getFirst();
        String what = plan.search() != null
                ? Fmt.of(
                        "%s; the highest rate with %s%% of %ss within %s",
                        prompts(first),
                        Fmt.number(plan.search().attainment()),
                        first.describe().unit(),
                        new Goodput(first.goodputMs()).words())
                : plan.points().stream()
                        .limit(MOST_POINTS_NAMED)
                        .collect(groupingBy(
                                point -> howMany(point) + " " + prompts(point),
                                LinkedHashMap::new,
                                mapping(point -> point.describe().load(), joining(" | "))))
                        .entrySet()
                        .stream()
                        .map(same -> same.getKey() + ": " + same.getValue())
                        .collect(joining("; "));
        int more = plan.points().size() - MOST_POINTS_NAMED;
        return what
                + (more > 0 ? "; and " + Fmt.count(more, "more point") : "")
                + (plan.vary() == null
                        ? ""
                        : "; with " + plan.vary().flag() + " "
                                + String.join(" | ", plan.vary().values()))
                + "; " + Fmt.count(plan.repeats(), "repeat");
    }

    private static String howMany(PointSettings point) {
        OptionalInt count = Timetable.count(point);
        return count.isPresent()
                ? "" + count.getAsInt()
                : point.numPrompts() <= 0 ? "all" : "up to " + point.numPrompts();
    }

    private static String prompts(PointSettings point) {
        String lengths = point.describe().lengths();
        if (point.dataset().equals("sentences")) {
            return "texts of repro's own to speak";
        }
        String kind = point.format().speech()
                ? " texts to speak"
                : !point.conversations()
                        ? " prompts"
                        : " conversations" + (point.given(Flag.TURNS) ? " of " + Fmt.count(point.turns(), "turn") : "")
                                + (point.thinkS() > 0 ? ", with " + Units.seconds(point.thinkS()) + " to think" : "");
        return point.dataset().replace("conversation_trace", "recorded")
                + kind
                + (lengths.isEmpty() ? "" : " (" + lengths + ")");
    }
}
