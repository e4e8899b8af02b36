package repro.check;

import static repro.check.Check.ofEachRun;
import static repro.check.Check.ofWhole;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.limit.Placements;
import repro.result.Point;
import repro.result.Result;
import repro.result.Run;

/** The one list of checks. Each runs on every result: a tool's file, a live run, a suite's record or a summary. */
public final class Checks {
    private static final List<Check> ALL = List.of(
            // One to a line. Findings of one severity are told in this order.
            CountChecks::failures,
            ofEachRun(CountChecks::counts),
            ofEachRun(CountChecks::ratesAgainstTotals),
            ofEachRun(TokenChecks::shortAnswers),
            ofEachRun(TokenChecks::notStreamed),
            ofEachRun(LoadChecks.of(LoadChecks::timesDoNotFit)),
            ofEachRun(LoadChecks.of(LoadChecks::overTheCap)),
            ofEachRun(LoadChecks.of(LoadChecks::underTheCap)),
            ofEachRun(TokenChecks::latencyAgainstItsParts),
            ofEachRun(LoadChecks.of(LoadChecks::rateExceeded)),
            ofWhole(QueueChecks::growing),
            ofEachRun(LoadChecks.of(LoadChecks::rateNotReached)),
            ofEachRun(QueueChecks::lateness),
            ofWhole(QueueChecks::waiting),
            ofWhole(TokenChecks::chunkTiming),
            ofWhole(PromptChecks::cache),
            ofEachRun(PromptChecks::repeated),
            ofWhole(QueueChecks::uncheckedLimits),
            ofEachRun(PromptChecks::cut),
            ofEachRun(CountChecks::tooFewRequests),
            ofEachRun(TokenChecks::chunks),
            ofWhole(SetupChecks::quick),
            ofWhole(StopwatchChecks::overhead),
            ofWhole(StopwatchChecks::pauses),
            ofWhole(StopwatchChecks::heldUp),
            ServerChecks::manners,
            ServerChecks::counting,
            SetupChecks::gpus,
            SetupChecks::changes,
            ofWhole(SetupChecks::oneServer));

    private Checks() {}

    /** {@code limits} has the same result under its roof, which may rest on facts from outside it. */
    public static List<Caveat> on(Result result, Placements limits) {
        Result named = withNamedRuns(result);
        // What rests on a guess, or on heads that no tool defines, is never serious.
        Set<String> unsure = named.runs()
                .filter(run -> run.place().guessed() || run.place().handMade())
                .map(Run::name)
                .collect(Collectors.toSet());
        return Stream.concat(
                        ALL.stream()
                                .flatMap(check -> check.on(named).stream())
                                .map(found -> found.severity() == Severity.SERIOUS && unsure.contains(found.run())
                                        ? found.as(Severity.WARNING)
                                        : found),
                        LimitChecks.on(limits).stream())
                .toList();
    }

    /** A run with no name of its own goes by its point and its place among the repeats. */
    private static Result withNamedRuns(Result result) {
        if (result.runs().noneMatch(run -> run.name().isEmpty())) {
            return result;
        }
        List<String> names = result.pointNames();
        List<Point> points = new ArrayList<>();
        for (Point point : result.points()) {
            String name = names.size() > 1 ? names.get(points.size()) : "";
            List<Run> runs = new ArrayList<>();
            for (Run run : point.runs()) {
                String repeat = (name.isEmpty() ? "" : ", ") + "repeat " + (runs.size() + 1);
                runs.add(run.named(name + (point.runs().size() > 1 ? repeat : "")));
            }
            points.add(new Point(point.workload(), point.setup(), runs, point.headlines()));
        }
        return new Result(result.kind(), points, result.notes());
    }
}
