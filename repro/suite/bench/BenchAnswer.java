package repro.suite.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Run;
import repro.result.Turns;
import repro.study.Gist;

/** What a bench run found, in the few sentences that open its report. The first one is the finding. */
record BenchAnswer(BenchRecord record) {
    Gist gist() {
        int repeats = record.repeatCount();
        String know = repeats == 1
                ? "This is one run, so it does not show how much the figures vary. --repeat 3 does."
                : Fmt.of(
                        record.capacity().isPresent()
                                ? "The rate is that of the middle one of %d searches."
                                : "Each figure is the geometric mean of %d repeats.",
                        repeats);
        List<String> covered = new ArrayList<>();
        if (record.points().size() == 1) {
            covered.add(BenchFindings.priceTitle(record.medium()));
        }
        if (record.capacity().isEmpty() && record.medium() == Medium.TEXT) {
            leading().ifPresent(sweep -> {
                sweep.knee().ifPresent(_ -> covered.add(BenchFindings.kneeTitle(sweep)));
                double lowest = Stats.min(Stats.of(record.sound(), point -> point.value(Medium.TEXT.price)));
                if (lowest > 0
                        && Units.usd(lowest)
                                .equals(Units.usd(sweep.best().orElseThrow().value(Medium.TEXT.price)))) {
                    covered.add(BenchFindings.priceTitle(Medium.TEXT));
                }
            });
            if (record.points().size() > 1 && loss().isPresent()) {
                covered.add(Gist.LOSSES);
            }
        }
        return Gist.of(words(), know).covering(covered);
    }

    String words() {
        List<Point> points = record.points();
        if (record.capacity().isPresent()) {
            return search(record.capacity().get());
        }
        if (record.medium() == Medium.SPEECH) {
            Listeners listeners = new Listeners(record);
            return listeners.words()
                    + listeners
                            .smooth()
                            .or(() -> Optional.of(points.getFirst()).filter(_ -> points.size() == 1))
                            .map(point -> price(point, "With " + record.name(point) + ", "))
                            .orElse("");
        }
        if (points.size() == 1) {
            Point only = points.getFirst();
            return Fmt.of(
                    "With %s (%s), %s%s", record.name(only), only.workload().lengths(), speed(only), price(only, ""));
        }
        if (record.sweeps().stream().allMatch(sweep -> sweep.sound().isEmpty())) {
            return Fmt.capitalised(loss().orElseThrow())
                    + ". No lighter load was tried, so the figures cover only the part of the work that was done.";
        }
        String lost = loss().filter(what -> leading().flatMap(Sweep::loss).isEmpty())
                .map(what -> Fmt.capitalised(what) + ". ")
                .orElse("");
        return lost
                + leading().map(this::sweep).orElseGet(() -> {
                    Point fastest = Collections.max(
                            record.sound(),
                            Comparator.comparingDouble(point -> Stats.max(0, point.value(Metric.OUTPUT_THROUGHPUT))));
                    return Fmt.of(
                            "Of %d points, the highest throughput%s came with %s (%s): %s%s",
                            points.size(),
                            record.sound().size() < points.size() ? " without such a loss" : "",
                            fastest.workload().load(),
                            fastest.workload().lengths(),
                            speed(fastest),
                            price(fastest, ""));
                });
    }

    /** The first loss of work in any sweep. */
    private Optional<String> loss() {
        return record.sweeps().stream()
                .flatMap(sweep ->
                        sweep
                                .loss()
                                .map(what -> what + (sweep.name().isEmpty() ? "" : " (" + sweep.name() + ")"))
                                .stream())
                .findFirst();
    }

    /** The first sweep that is long enough to have a knee. */
    private Optional<Sweep> leading() {
        return record.sweeps().stream()
                .filter(sweep -> sweep.best().isPresent())
                .findFirst();
    }

    private String sweep(Sweep sweep) {
        Point best = sweep.best().orElseThrow();
        Point last = sweep.points().getLast();
        double usd = best.value(record.medium().price);
        String figures = Fmt.list(Stream.of(
                        "the server gives " + record.medium().speed(best),
                        "a median request takes " + Units.ms(best.value(Metric.E2EL)),
                        usd > 0 ? record.medium().costs(usd) : "")
                .filter(part -> !part.isEmpty())
                .toList());
        String which = sweep.which();
        if (sweep.knee().isEmpty()) {
            return Fmt.of(
                    "The sweep%s ends before the knee. At its heaviest load, %s, %s.%s",
                    which,
                    last.workload().load(),
                    figures,
                    cause(record.name(last))
                            .map(cause -> " It already runs out of " + cause + ".")
                            .orElse(""));
        }
        Optional<String> cause = sweep.points().stream()
                .dropWhile(point -> !point.equals(best))
                .skip(1)
                .flatMap(point -> cause(record.name(point)).stream())
                .findFirst();
        return Fmt.of(
                "The knee%s is at %s. There %s. %s %s%s",
                which,
                sweep.kneeLoad(),
                figures,
                cause.map(what -> "Past it the server runs out of " + what + ", and")
                        .orElse("Past it,"),
                sweep.beyond(),
                cause.isPresent() || sweep.loss().isPresent()
                        ? ""
                        : record.runs(last).getFirst().server().samples().isEmpty()
                                ? " Without the server's metrics, what saturates is not known."
                                : " The server's metrics name no cause.");
    }

    private String search(Capacity capacity) {
        Optional<Point> found = record.points().stream().findFirst();
        double listeners = record.medium() == Medium.SPEECH ? new Listeners(record).count() : 0;
        return capacity.words(
                (listeners > 0 ? " About " + Fmt.rough(listeners) + " streams then play at once." : "")
                        + found.map(point -> price(point, "At that rate ")).orElse(""),
                record.saturation().stream()
                        .findFirst()
                        .map(at -> ", as the server ran out of " + at.cause().words)
                        .orElse(""));
    }

    private Optional<String> cause(String load) {
        return record.saturation().stream()
                .filter(at -> at.load().equals(load))
                .findFirst()
                .map(at -> at.cause().words);
    }

    /** A sentence with a space before it; empty if the user gave no price. */
    private String price(Point point, String opening) {
        double usd = point.value(record.medium().price);
        return usd > 0 ? " " + Fmt.capitalised(opening + record.medium().costs(usd)) + "." : "";
    }

    private static String speed(Point point) {
        if (point.value(Run.COMPLETED) == 0) {
            return "no request completed.";
        }
        String rate = "the server gave " + Units.tokensPerS(point.value(Metric.OUTPUT_THROUGHPUT)) + ". ";
        if (point.workload().conversations()) {
            return rate
                    + Fmt.of(
                            "The median first token took %s, and %s.",
                            TurnFigure.span(point),
                            point.value(Turns.DURATION) > 0
                                    ? "a whole conversation " + Units.seconds(point.value(Turns.DURATION))
                                    : "no conversation was finished");
        }
        if (Double.isNaN(point.value(Metric.TPOT))) {
            return rate + "The median request took " + Units.ms(point.value(Metric.E2EL)) + ".";
        }
        return rate
                + Fmt.of(
                        "The median request had its first token after %s, and then one every %s.",
                        Units.ms(point.value(Metric.TTFT)), Units.ms(point.value(Metric.TPOT)));
    }
}
