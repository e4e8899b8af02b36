package repro.check;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.result.Metric;
import repro.result.Quantity;
import repro.result.Result;
import repro.result.Window;

/** How far our own client may have moved the times of a live run. */
final class StopwatchChecks {
    /** An error above this share of the time to first token is a warning. */
    private static final double NOTABLE_SHARE = 0.1;

    private static final int MOST_UNITS_NAMED = 6;

    private StopwatchChecks() {}

    /** Told of the unit in which the client's share is largest. */
    static Optional<Caveat> overhead(Result result) {
        record Share(Node unit, double addedMs, double firstMs) {}
        return result.windows().stream()
                .filter(window -> window.unit().get("client_overhead_ms").present())
                .map(window -> new Share(
                        window.unit(), window.unit().get("client_overhead_ms").number(), firstMs(result, window)))
                .max(Comparator.comparingDouble(one -> Stats.sum(one.addedMs() / one.firstMs())))
                .map(worst -> {
                    Node unit = worst.unit();
                    Node bytes = unit.get("rehearsed_bytes");
                    String load = unit.get(bytes.present() ? "rehearsed_at_once" : "concurrency")
                                    .integer() + " at once"
                            + (bytes.numberOrNaN() > 0 ? " and requests of " + bytes.integer() + " bytes" : "")
                            + (unit.get("rehearsed_tls").flag() ? " over TLS" : "");
                    return worst.addedMs() > NOTABLE_SHARE * worst.firstMs()
                            ? Warning.OVERHEAD.of(
                                    "It adds %s ms with %s, over a tenth of the %s ms to the first token. Give it a core of its own.",
                                    Fmt.number(worst.addedMs()), load, Fmt.number(worst.firstMs()))
                            : Warning.OWN_SHARE.of(
                                    "Against a server that does no work, the client added %.2f ms to the start of an answer, with %s.",
                                    worst.addedMs(), load);
                });
    }

    static Optional<Caveat> pauses(Result result) {
        List<Window> touched = result.windows().stream()
                .filter(window -> window.client().get("paused").numberOrNaN() > 0)
                .toList();
        if (touched.isEmpty()) {
            return Optional.empty();
        }
        String text = Fmt.of(
                "Java stopped the client %s to collect garbage, for about %.0f ms at the longest. A send or a chunk in such a moment may be timed up to that much late."
                        + " Under way, numbered from 1 in the order of sending, were %s%s. run.json lists each pause.",
                Fmt.count(
                        touched.stream()
                                .mapToInt(window -> lengthsMs(window).length)
                                .sum(),
                        "time"),
                Stats.max(Stats.of(touched, window -> Stats.max(lengthsMs(window)))),
                touched.stream()
                        .limit(MOST_UNITS_NAMED)
                        .map(window -> Fmt.of(
                                "requests %s of %s",
                                Fmt.line(window.client().get("paused_requests").text()), window.title()))
                        .collect(joining("; ")),
                touched.size() > MOST_UNITS_NAMED ? "; and others" : "");
        boolean notable = touched.stream()
                .anyMatch(window -> Stats.max(lengthsMs(window)) > NOTABLE_SHARE * firstMs(result, window));
        return Optional.of(
                notable
                        ? Warning.PAUSES.of("%s Give the client a core of its own.", text)
                        : Warning.BRIEF_PAUSES.of("%s", text));
    }

    static Optional<Caveat> heldUp(Result result) {
        List<Window> windows = result.windows();
        return Window.total(windows, "held_up") == 0
                ? Optional.empty()
                : Optional.of(Warning.HELD_UP.of(
                        "For a while repro could not run, as when it is suspended or the machine is overloaded. In %d of %d answers, tokens that came"
                                + " meanwhile were timed up to %.0f ms late, and in %d the first token was among them. Give the client a core of its own, and run it again.",
                        Window.total(windows, "held_up"),
                        Window.total(windows, "requests"),
                        Stats.max(Stats.of(
                                windows,
                                window -> window.client()
                                        .get("longest_hold_up_ms")
                                        .numberOrNaN())),
                        Window.total(windows, "first_tokens_held_up")));
    }

    /** The median time to first token in a window's own run, or else the shortest of any point. In speech it is that to the first audio. */
    private static double firstMs(Result result, Window window) {
        return result.runs()
                .filter(run -> run.name().equals(window.unitId()))
                .mapToDouble(run -> run.value(Metric.TTFT))
                .findFirst()
                .orElseGet(() -> Stats.min(Stats.of(
                        result.points(),
                        point -> point.headline(Quantity.FIRST_AUDIO)
                                .map(Quantity::value)
                                .orElse(point.value(Metric.TTFT)))));
    }

    private static double[] lengthsMs(Window window) {
        return window.client().get("pauses").list().stream()
                .filter(pause -> !pause.get("requests").text().isEmpty())
                .mapToDouble(pause -> Math.max(1, pause.get("ms").number()))
                .toArray();
    }
}
