package repro.suite.load;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import repro.analysis.Stats;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.engine.EngineSpec;
import repro.runner.Unit;
import repro.study.Study;
import repro.suite.Planner;

/** The options of vllm-load. */
final class LoadPlanner implements Planner {
    private static final int MOST_REQUESTS = 2_000_000;
    private static final int PUBLISHED_SEEDS = 3;

    @Option(
            names = "--pattern",
            paramLabel = "P",
            description =
                    "saturating, burst, poisson_RATE, burst_N or concurrent_N. Repeatable (default: the record's five).")
    private List<String> patterns = new ArrayList<>();

    @Option(
            names = "--seeds",
            paramLabel = "SEED",
            split = ",",
            description = "The arrival seeds, which are the repeats (default: 1,2,3).")
    private List<Long> seeds = new ArrayList<>();

    @Option(
            names = "--window",
            paramLabel = "SECONDS",
            description = "How long each run sends (default: as published).")
    private @Nullable Double windowS;

    @Option(
            names = "--drain",
            paramLabel = "SECONDS",
            description = "Requests still open this long after the window fail (default: 60).")
    private double drainS = 60;

    @Option(
            names = "--price",
            paramLabel = "USD",
            description = "What the machine costs an hour, also without --live (default: the record's 2.00).")
    private double usdPerHour = 2;

    @Override
    public Set<String> offlineOptions() {
        return Set.of("--price");
    }

    @Override
    public Study adjusted(Study published) {
        return Study.of(List.of(((LoadRecord) published.readings().getFirst()).pricedAt(price())))
                .knowing(published.limits().known());
    }

    private double price() {
        if (!(usdPerHour > 0 && usdPerHour < 1e9)) {
            throw Failure.input("--price should be what the machine costs an hour, in dollars, above 0");
        }
        return usdPerHour;
    }

    @Override
    public Work workload(Choices choices) {
        if ((windowS != null && !(windowS > 0 && windowS <= 86_400)) || !(drainS >= 0 && drainS <= 86_400)) {
            throw Failure.input("--window should be above 0, --drain not below 0, and neither time over 86400 seconds");
        }
        if (!seeds.isEmpty() && choices.repeat().isPresent()) {
            throw Failure.input("this suite's repeats are its seeds; give --seeds or --repeat, not both");
        }
        List<TrafficPattern> loads = (patterns.isEmpty() ? TrafficPattern.PUBLISHED : patterns)
                .stream().distinct().map(TrafficPattern::of).toList();
        if (loads.stream().map(TrafficPattern::canonical).distinct().count() < loads.size()) {
            throw Failure.input("two of the patterns are the same one, spelt differently");
        }
        List<Long> chosen = seeds.isEmpty()
                ? LongStream.rangeClosed(1, choices.repeat().orElse(choices.quick() ? 1 : PUBLISHED_SEEDS))
                        .boxed()
                        .toList()
                : seeds.stream().distinct().toList();
        if (chosen.size() > Unit.MOST_REPEATS) {
            throw Failure.input("--seeds takes at most %d seeds", Unit.MOST_REPEATS);
        }
        ObjectNode data = Json.object()
                .put("drain_s", drainS)
                .put("usd_per_hour", price())
                .put("window_s", windowS);
        data.set("patterns", Json.tree(loads.stream().map(TrafficPattern::key).toList()));
        data.set("seeds", Json.tree(chosen));
        double requests = Stats.sum(Stats.of(
                loads,
                load -> load.shape() == TrafficPattern.Shape.POISSON
                        ? load.size() * requireNonNullElse(windowS, load.defaultWindowS())
                        : 0));
        if (requests * chosen.size() > MOST_REQUESTS) {
            throw Failure.input(
                    "that would be over %d requests, the limit of one record; shorten --window", MOST_REQUESTS);
        }
        int spare = Math.max(1, Runtime.getRuntime().availableProcessors() - 1);
        // The engines' own default is a thread for each physical core, which leaves room on any larger machine.
        EngineSpec engine = choices.quick() && spare < 4 ? choices.engine().withThreads(spare) : choices.engine();
        return new Work(
                List.of(engine),
                data,
                Fmt.of(
                        "%s; seeds %s; requests open %s after a window fail",
                        loads.stream().map(TrafficPattern::key).collect(joining(", ")),
                        chosen.stream().map(String::valueOf).collect(joining(",")),
                        Fmt.duration(drainS)));
    }
}
