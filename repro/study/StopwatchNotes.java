package repro.study;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.client.Remark;
import repro.report.Finding;
import repro.result.Condition;

/** What the client noted about itself and the server's manners, in the units of a live record. */
record StopwatchNotes(List<Node> units) {
    /** An error above this share of the time to first token is a warning. */
    private static final double NOTABLE_SHARE = 0.1;

    private static final int MOST_UNITS_NAMED = 6;

    /** The client's notes on one window of measurement. Records of earlier releases have none. */
    private record Window(String unit, String name, Node client) {
        /** A unit's only window is named after it, or just "requests". */
        String title() {
            return unit.contains(name) || name.equals("requests") ? unit : unit + ", " + name;
        }
    }

    List<Finding> findings(ToDoubleFunction<String> ttftMs) {
        List<Finding> findings = new ArrayList<>();
        overhead(ttftMs).ifPresent(findings::add);
        pauses(ttftMs).ifPresent(findings::add);
        if (Stats.sum(each("held_up")) > 0) {
            findings.add(Warning.HELD_UP.with(
                    Stats.sum(each("held_up")),
                    total("requests"),
                    Stats.max(each("longest_hold_up_ms")),
                    Stats.sum(each("first_tokens_held_up"))));
        }
        if (total("buffered") > 0) {
            findings.add(Warning.BUFFERED.with(total("buffered"), total("requests")));
        }
        Stream.of(Remark.values()).forEach(kind -> remarked(kind).ifPresent(findings::add));
        if (total("resent") > 0) {
            findings.add(Warning.RESENT.with(total("resent"), total("requests")));
        }
        if (total("rate_limited") > 0) {
            findings.add(Warning.RATE_LIMITED.with(total("rate_limited"), total("requests")));
        }
        String dropped = windows().stream()
                .flatMap(window -> window.client().get("dropped_fields").listOrEmpty().stream())
                .map(Node::text)
                .distinct()
                .collect(joining(" and "));
        if (!dropped.isEmpty()) {
            findings.add(Warning.DROPPED_FIELDS.with(dropped));
        }
        return findings;
    }

    /** Whether so many streams were buffered that the token times of the rest are no fair sample. */
    boolean buffered() {
        return total("buffered") > NOTABLE_SHARE * total("requests");
    }

    /** The first condition of validity that the run fails by these notes. */
    Optional<Condition> fault() {
        return heldUp().or(() -> windows().stream()
                .filter(window -> window.client()
                        .at("/remarks/" + Remark.TOKENS_IN_DOUBT.key())
                        .present())
                .findFirst()
                .map(window -> new Condition(
                        "the counts of tokens held", "the count of tokens is in doubt in " + window.title())));
    }

    /** A window fails if so many of its first tokens were timed late that its figures may be far off. */
    private Optional<Condition> heldUp() {
        return windows().stream()
                .filter(window -> window.client().get("first_tokens_held_up").numberOrNaN()
                        > NOTABLE_SHARE * window.client().get("requests").number())
                .findFirst()
                .map(window -> new Condition(
                        "the client kept reading",
                        Fmt.of(
                                "the client was held up, and timed %d of %d first tokens late in %s",
                                window.client().get("first_tokens_held_up").integer(),
                                window.client().get("requests").integer(),
                                window.title())));
    }

    private Optional<Finding> remarked(Remark kind) {
        List<Node> noted = windows().stream()
                .map(window -> window.client().at("/remarks/" + kind.key()))
                .filter(Node::present)
                .toList();
        long answers =
                noted.stream().mapToLong(note -> note.get("answers").integer()).sum();
        return noted.stream()
                .findFirst()
                .map(note -> Warning.valueOf(kind.name())
                        .with(
                                answers,
                                total("requests"),
                                Fmt.line(note.get("first").text())));
    }

    private Optional<Finding> overhead(ToDoubleFunction<String> ttftMs) {
        ToDoubleFunction<Node> share = unit -> share(
                unit.get("client_overhead_ms").number(),
                ttftMs.applyAsDouble(unit.get("id").text()));
        return units.stream()
                .filter(unit -> unit.get("client_overhead_ms").present())
                .max(Comparator.comparingDouble(share))
                .map(unit -> {
                    double addedMs = unit.get("client_overhead_ms").number();
                    Node bytes = unit.get("rehearsed_bytes");
                    String load = unit.get(bytes.present() ? "rehearsed_at_once" : "concurrency")
                                    .integer() + " at once"
                            + (bytes.numberOrNaN() > 0 ? " and requests of " + bytes.integer() + " bytes" : "")
                            + (unit.get("rehearsed_tls").flag() ? " over TLS" : "");
                    return share.applyAsDouble(unit) > NOTABLE_SHARE
                            ? Warning.OVERHEAD.with(
                                    Fmt.number(addedMs),
                                    load,
                                    Fmt.number(
                                            ttftMs.applyAsDouble(unit.get("id").text())))
                            : Finding.of(
                                    "The stopwatch's own share",
                                    "Against a server that does no work, the client added %.2f ms to the first token, with %s.",
                                    addedMs,
                                    load);
                });
    }

    private Optional<Finding> pauses(ToDoubleFunction<String> ttftMs) {
        List<Window> touched = windows().stream()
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
                                .mapToInt(window -> lengthsMs(window).size())
                                .sum(),
                        "time"),
                touched.stream().mapToDouble(StopwatchNotes::longestMs).max().orElseThrow(),
                touched.stream()
                        .limit(MOST_UNITS_NAMED)
                        .map(window -> Fmt.of(
                                "requests %s of %s",
                                Fmt.line(window.client().get("paused_requests").text()), window.title()))
                        .collect(joining("; ")),
                touched.size() > MOST_UNITS_NAMED ? "; and others" : "");
        boolean notable = touched.stream()
                .anyMatch(window -> share(longestMs(window), ttftMs.applyAsDouble(window.unit())) > NOTABLE_SHARE);
        return Optional.of(notable ? Warning.PAUSES.with(text) : Finding.of("The stopwatch paused", "%s", text));
    }

    private static List<Double> lengthsMs(Window window) {
        return window.client().get("pauses").list().stream()
                .filter(pause -> !pause.get("requests").text().isEmpty())
                .map(pause -> Math.max(1, pause.get("ms").number()))
                .toList();
    }

    private static double longestMs(Window window) {
        return lengthsMs(window).stream().reduce(0.0, Math::max);
    }

    private static double share(double errorMs, double ttftMs) {
        return Double.isNaN(ttftMs) ? 0 : errorMs / ttftMs;
    }

    private double[] each(String key) {
        return Stats.of(windows(), window -> window.client().get(key).numberOrNaN());
    }

    private long total(String key) {
        return windows().stream()
                .mapToLong(window -> window.client().get(key).integer())
                .sum();
    }

    private List<Window> windows() {
        return units.stream()
                .flatMap(unit -> unit.get("windows").list().stream()
                        .filter(window -> window.get("client").present())
                        .map(window -> new Window(
                                unit.get("id").text(), window.get("name").text(), window.get("client"))))
                .toList();
    }
}
