package repro.suite.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.check.Caveat;
import repro.check.Severity;
import repro.check.Warning;
import repro.engine.Recipe;
import repro.report.Finding;
import repro.result.Request;
import repro.result.Run;
import repro.result.ServerFigure;
import repro.result.Setup;

/** What the server's own metrics add to a report: what it runs out of, and whether its counts are ours. */
final class ServerFindings {
    /** Its count may differ from ours by this share, or by a health check's token, without anybody else being there. */
    private static final double SLACK = 0.05;

    private static final double FEWEST_TOKENS = 32;
    /** Below this share of our count, the metrics are not those of all that served us. */
    private static final double WHOLE = 0.8;

    private ServerFindings() {}

    /** One for each cause, which names all its loads and gives the figures of the last. */
    static List<Finding> causes(List<Saturation> found) {
        return found.stream()
                .collect(groupingBy(Saturation::cause, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(same -> Finding.of(
                        same.getLast().cause().id(),
                        Severity.NOTE,
                        same.getLast().cause().title,
                        "With %s, %s%s",
                        Fmt.list(same.stream().map(Saturation::load).toList()),
                        evidence(same.getLast(), same.size() > 1 ? "at the last of these, " : ""),
                        (" " + same.getLast().remedy()).stripTrailing()
                                + (same.getFirst().cause() != Saturation.Cause.COMPUTE
                                                && found.getFirst().cause() == Saturation.Cause.COMPUTE
                                        ? " Compute runs out at a lighter load already, so expect shorter waits from that, but little more throughput."
                                        : "")))
                .toList();
    }

    static List<Caveat> caveats(BenchRecord record) {
        Stream<Caveat> missing = record.runs().stream()
                .map(run -> run.server().note())
                .filter(note -> !note.isEmpty())
                .limit(1)
                .map(note -> Warning.NO_SERVER_METRICS.of(
                        "%s. That changes no timing, but what the server runs out of may go unnamed.%s",
                        Fmt.capitalised(Fmt.line(note)), flag(record.setup())));
        // A speech server counts the steps of its own stages, and any server may go on with a request that failed for
        // us.
        List<BenchRun> clean = record.runs().stream()
                .takeWhile(run ->
                        run.requests().stream().noneMatch(request -> request.status() == Request.Status.TIMED_OUT))
                .filter(run ->
                        run.figures().value(Run.FAILED) == 0 && run.figures().value(Run.OUTPUT_TOKENS) > 0)
                .toList();
        return Stream.of(
                        missing,
                        clean.stream()
                                .flatMap(run -> others(run)
                                        .map(how -> Warning.SERVER_SHARED
                                                .of(
                                                        "%s. Its times are those of a heavier load than is named. Measure when nobody else is using the server.",
                                                        how)
                                                .in(run.unit()))
                                        .stream()),
                        clean.stream().flatMap(run -> partial(run).stream()).limit(1))
                .flatMap(each -> each)
                .toList();
    }

    private static String evidence(Saturation at, String where) {
        double cache = at.value(ServerFigure.PEAK_KV_CACHE_SHARE);
        String held = Fmt.of(
                "%sup to %s ran and %s waited%s",
                where,
                Fmt.number(at.value(ServerFigure.PEAK_RUNNING)),
                Fmt.number(at.value(ServerFigure.PEAK_WAITING)),
                cache >= 0 ? ", with the KV cache up to " + Fmt.percent(cache) + " full" : "");
        return switch (at.cause()) {
            case SLOTS ->
                at.slots() > 0
                        ? Fmt.of(
                                "requests waited for one of the server's %s: %s.",
                                Fmt.count(Math.round(at.slots()), "slot"), held)
                        : "requests waited while the number that ran stayed at its highest, as it does at a limit on slots: "
                                + held + ".";
            case KV_CACHE ->
                "the cache had no room for another request: " + held
                        + (at.value(ServerFigure.PREEMPTIONS) > 0
                                ? ", and there were "
                                        + Fmt.count(Math.round(at.value(ServerFigure.PREEMPTIONS)), "preemption") + "."
                                : ".");
            case COMPUTE ->
                "answers got slower though nothing shows a lack of slots or of cache, which leaves the work itself: "
                        + held + ".";
        };
    }

    private static String flag(Setup setup) {
        return Recipe.names().stream()
                .filter(name -> setup.engine().build().value().startsWith(name + " "))
                .flatMap(name -> Recipe.named(name).metricsOn().args().stream())
                .map(flag -> " This engine gives them if it is started with " + flag + ".")
                .collect(joining());
    }

    /** What shows that the server did more than our requests asked of it. */
    private static Optional<String> others(BenchRun run) {
        Run figures = run.figures();
        double ours = figures.value(Run.OUTPUT_TOKENS);
        double theirs = figures.value(ServerFigure.OUTPUT_TOKENS.key());
        if (theirs > ours + Math.max(FEWEST_TOKENS, SLACK * ours)) {
            return Optional.of(
                    Fmt.of("The server counted %.0f output tokens, and our requests got %.0f", theirs, ours));
        }
        int most = run.server().mostInFlight();
        List<ServerLog.Moment> samples = run.server().samples();
        double[] above = Stats.of(
                samples,
                moment ->
                        moment.running() + moment.waiting() > most ? moment.running() + moment.waiting() : Double.NaN);
        return above.length >= 2 && 2 * above.length > samples.size()
                ? Optional.of(Fmt.of(
                        "The server held about %.0f requests at once, and we never had more than %d there",
                        Stats.median(above), most))
                : Optional.empty();
    }

    private static Optional<Caveat> partial(BenchRun run) {
        double ours = run.figures().value(Run.OUTPUT_TOKENS);
        double theirs = run.figures().value(ServerFigure.OUTPUT_TOKENS.key());
        return theirs < WHOLE * ours - FEWEST_TOKENS
                ? Warning.SERVER_METRICS_PARTIAL.found(
                        "In %s the server counted %.0f output tokens, and our requests got %.0f. Its metrics may be those of one server among several behind the address, or be out of date, or it was restarted.",
                        run.unit(), theirs, ours)
                : Optional.empty();
    }
}
