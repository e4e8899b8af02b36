package repro.compare;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.result.Point;
import repro.result.Result;
import repro.result.Workload;

/**
 * What several sweeps vary, and so can share as a horizontal axis.
 *
 * @param faceted whether a second thing varies too, so that each of its values needs a figure of its own
 */
record SweepAxis(Dimension dimension, boolean faceted) {
    /** What a sweep can vary. */
    enum Dimension {
        RATE("requests sent a second"),
        CAP("requests at once"),
        INPUT("tokens in a prompt"),
        OUTPUT("tokens in an answer");

        final String label;

        Dimension(String label) {
            this.label = label;
        }
    }

    /** Empty if no result is a sweep, or if some result would have two values at one place. */
    static Optional<SweepAxis> of(List<Result> results) {
        return Stream.of(false, true)
                .flatMap(faceted -> Stream.of(Dimension.values()).map(dimension -> new SweepAxis(dimension, faceted)))
                .filter(axis -> axis.suits(results))
                .findFirst();
    }

    double x(Point point) {
        Workload workload = point.workload();
        return switch (dimension) {
            case RATE -> workload.requestRate();
            case CAP -> workload.maxConcurrency();
            // A length with a fraction is a mean that was measured, and nobody swept it.
            case INPUT -> workload.inputLen() % 1 == 0 ? workload.inputLen() : Double.NaN;
            case OUTPUT -> workload.outputLen() % 1 == 0 ? workload.outputLen() : Double.NaN;
        };
    }

    /** The second things that vary, in words; one empty text if there is none. */
    List<String> facets(List<Result> results) {
        return results.stream()
                .flatMap(result -> result.points().stream())
                .filter(point -> Double.isFinite(x(point)))
                .map(this::facet)
                .distinct()
                .toList();
    }

    /** A result's points in one facet, from left to right. */
    List<Point> curve(Result result, String facet) {
        return result.points().stream()
                .filter(point -> Double.isFinite(x(point)) && facet(point).equals(facet))
                .sorted(Comparator.comparingDouble(this::x))
                .toList();
    }

    /** Whether the axis should be logarithmic, as for 1, 2, 4 and 8. */
    boolean wide(List<Result> results) {
        double[] xs = Stats.of(
                results.stream().flatMap(result -> result.points().stream()).toList(), this::x);
        return Stats.min(xs) > 0 && Stats.max(xs) >= 8 * Stats.min(xs);
    }

    static double[] each(List<Point> curve, ToDoubleFunction<Point> value) {
        return curve.stream().mapToDouble(value).toArray();
    }

    private String facet(Point point) {
        if (!faceted) {
            return "";
        }
        return dimension.compareTo(Dimension.CAP) <= 0
                ? point.workload().lengths()
                : point.workload().load();
    }

    private boolean suits(List<Result> results) {
        List<String> facets = facets(results);
        List<double[]> curves = results.stream()
                .flatMap(result -> facets.stream().map(facet -> each(curve(result, facet), this::x)))
                .toList();
        int points = results.stream().mapToInt(result -> result.points().size()).sum();
        return facets.size() <= 6
                && 2 * curves.stream().mapToInt(xs -> xs.length).sum() > points
                && curves.stream().anyMatch(xs -> xs.length > 1)
                && curves.stream().allMatch(xs -> Arrays.stream(xs).distinct().count() == xs.length);
    }
}
