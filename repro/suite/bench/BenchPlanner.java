package repro.suite.bench;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Secrets;
import repro.check.QueueGrowth;
import repro.engine.EngineSpec;
import repro.result.Workload;
import repro.suite.Planner;
import repro.workload.Flag;
import repro.workload.PointSettings;
import repro.workload.WorkloadOptions;

/** The options of repro bench, and the plan that they make. */
public final class BenchPlanner implements Planner {
    private static final int MOST_VALUES = 20;
    private static final int ROUNDS = 3;
    private static final double ATTAINMENT = 95;

    /** With 200 requests a probe tells a rate 10% over capacity from one 15% under it; see RateSearchTest. */
    private static final int PROBE_REQUESTS = 200;

    private static final double PROBE_S = 15;
    private static final int QUICK_PROBE_REQUESTS = 40;
    private static final int QUICK_REQUESTS = 16;
    private static final int QUICK_INPUT = 32;
    private static final int QUICK_OUTPUT = 16;

    @Mixin
    private WorkloadOptions workload = new WorkloadOptions();

    @Option(names = "--find-rate", description = "Search for the highest rate that meets the limits of --goodput.")
    private boolean findRate;

    @Option(
            names = "--attainment",
            paramLabel = "PCT",
            description = "The percentage of requests that must meet them (default: 95).")
    private @Nullable Double attainment;

    @Option(
            names = "--price",
            paramLabel = "USD",
            description = "What the machine costs an hour, to give the price of a million tokens.")
    private @Nullable Double usdPerHour;

    @Option(
            names = "--vary",
            paramLabel = "FLAG=A,B,...",
            description = "Launch the engine with each value of one of its flags, in alternation, and compare them.")
    private @Nullable String vary;

    public BenchPlanner() {}

    /** The user's headers, which may hold keys. */
    public Map<String, String> headers() {
        return workload.headers();
    }

    @Override
    public Work workload(Choices choices) {
        if (usdPerHour != null && !(usdPerHour > 0 && usdPerHour < 1e9)) {
            throw Failure.input("--price should be above 0: it is what the machine costs an hour");
        }
        List<PointSettings> points = PointSettings.expand(flags(choices.quick()));
        EngineSpec engine = BenchPlan.fitted(choices.engine(), points);
        BenchPlan plan = new BenchPlan(
                points,
                choices.repeat().orElse(vary == null ? 1 : ROUNDS),
                search(points, choices.quick()),
                vary(engine),
                usdPerHour,
                List.copyOf(headers().keySet()),
                null);
        return Bench.work(plan, engine);
    }

    private Map<String, String> flags(boolean quick) {
        Map<String, String> flags = workload.withAbsolutePaths();
        if (quick) {
            if (!findRate) {
                flags.putIfAbsent(Flag.NUM_PROMPTS.key(), "" + QUICK_REQUESTS);
            }
            boolean speech = Workload.SPEECH.equals(flags.get(Flag.BACKEND.key()));
            switch (speech ? "" : flags.getOrDefault(Flag.DATASET_NAME.key(), "random")) {
                case "random" -> {
                    shorten(flags, Flag.INPUT_LEN, Flag.RANDOM_INPUT_LEN, QUICK_INPUT);
                    shorten(flags, Flag.OUTPUT_LEN, Flag.RANDOM_OUTPUT_LEN, QUICK_OUTPUT);
                }
                case "sharegpt" -> shorten(flags, Flag.OUTPUT_LEN, Flag.SHAREGPT_OUTPUT_LEN, QUICK_OUTPUT);
                case "custom" -> shorten(flags, Flag.OUTPUT_LEN, Flag.CUSTOM_OUTPUT_LEN, QUICK_OUTPUT);
                default -> {}
            }
        }
        return flags;
    }

    private static void shorten(Map<String, String> flags, Flag general, Flag own, int tokens) {
        if (!flags.containsKey(general.key())) {
            flags.putIfAbsent(own.key(), "" + tokens);
        }
    }

    private BenchPlan.@Nullable Search search(List<PointSettings> points, boolean quick) {
        if (!findRate) {
            if (attainment != null) {
                throw Failure.input("--attainment needs --find-rate");
            }
            return null;
        }
        PointSettings point = points.getFirst();
        if (point.goodputMs().isEmpty()) {
            throw Failure.input("--find-rate needs the limits to meet, as in --goodput ttft:1000 tpot:50");
        }
        if (points.size() > 1) {
            throw Failure.input(
                    "--find-rate searches one workload, so no flag can have a list; run it once for each value");
        }
        if (point.load().ramp().isPresent() || point.load().selfTimed()) {
            throw Failure.input(
                    "--find-rate sets the rate itself, so it goes with no ramp, and with a trace only under --no-self-timed");
        }
        double share = requireNonNullElse(attainment, ATTAINMENT);
        if (!(share > 1 && share <= 100)) {
            throw Failure.input("--attainment is a percentage, above 1 and at most 100, such as 95");
        }
        if (!point.given(Flag.NUM_PROMPTS)) {
            return new BenchPlan.Search(
                    share, quick ? QUICK_PROBE_REQUESTS : PROBE_REQUESTS, quick ? 0 : PROBE_S, true);
        }
        return new BenchPlan.Search(share, Math.max(QueueGrowth.FEWEST_REQUESTS, point.numPrompts()), 0, true);
    }

    private BenchPlan.@Nullable Vary vary(EngineSpec engine) {
        if (vary == null) {
            return null;
        }
        if (!engine.launched()) {
            throw Failure.input(
                    "--vary launches the engine with each value, so it needs --engine or --engine-cmd, not a URL");
        }
        String[] parts = vary.strip().split("=", 2);
        List<String> values = parts.length < 2
                ? List.of()
                : Stream.of(parts[1].split(",", -1)).map(String::strip).toList();
        if (!parts[0].matches("-{0,2}\\w[\\w.-]*")
                || values.size() < 2
                || values.size() > MOST_VALUES
                || values.contains("")
                || values.stream().distinct().count() < values.size()) {
            throw Failure.input(
                    "--vary takes an engine flag and 2 to %d different values, as in --vary '--max-num-seqs=8,64', not '%s'",
                    MOST_VALUES, Fmt.line(vary));
        }
        String flag = parts[0].startsWith("-") ? parts[0] : "--" + parts[0];
        values.forEach(value -> Secrets.refuseIn(flag + " " + value));
        return BenchPlan.Vary.of(flag, values, engine);
    }
}
