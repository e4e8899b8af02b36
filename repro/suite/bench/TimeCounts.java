package repro.suite.bench;

import it.unimi.dsi.fastutil.doubles.Double2IntOpenHashMap;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import repro.analysis.Stats;
import repro.result.Metric;
import repro.result.Request;

/**
 * The samples of a time, as a count of each value. A long run has millions of gaps, but they are whole microseconds,
 * so few of them differ. Its statistics are those of {@link Stats}.
 */
final class TimeCounts {
    private final double[] values;
    /** How many samples are at or below each value. */
    private final int[] upTo;

    private final double mean;

    private TimeCounts(Metric metric, List<Request> requests) {
        Double2IntOpenHashMap counts = new Double2IntOpenHashMap();
        double[] sums = new double[2];
        each(metric, requests, sample -> {
            counts.addTo(sample, 1);
            sums[0] += sample;
        });
        values = counts.keySet().toDoubleArray();
        Arrays.sort(values);
        upTo = Arrays.stream(values).mapToInt(counts::get).toArray();
        Arrays.parallelPrefix(upTo, Integer::sum);
        // The second pass takes out the first one's rounding.
        double rough = sums[0] / size();
        each(metric, requests, sample -> sums[1] += sample - rough);
        mean = rough + sums[1] / size();
    }

    static TimeCounts of(Metric metric, List<Request> requests) {
        return new TimeCounts(metric, requests);
    }

    int size() {
        return upTo.length == 0 ? 0 : upTo[upTo.length - 1];
    }

    /** A statistic by the name that vLLM gives it; NaN if there is no sample. */
    double named(String statistic) {
        return switch (size() == 0 ? "mean" : statistic) {
            case "mean" -> mean;
            case "median" -> percentile(50);
            case "std" ->
                Math.sqrt(IntStream.range(0, values.length)
                                .mapToDouble(
                                        i -> (upTo[i] - (i == 0 ? 0 : upTo[i - 1])) * Math.pow(values[i] - mean, 2))
                                .sum()
                        / size());
            default -> percentile(Double.parseDouble(statistic.substring(1)));
        };
    }

    /** At most so many samples, at evenly spaced ranks from the lowest to the highest. */
    double[] thinned(int most) {
        int count = Math.min(most, size());
        return IntStream.range(0, count)
                .mapToDouble(i -> ranked(1 + (int) ((long) i * (size() - 1) / Math.max(1, count - 1))))
                .toArray();
    }

    private double percentile(double p) {
        double place = 1 + (size() - 1) * (p / 100);
        int rank = (int) place;
        return ranked(rank) + (place - rank) * (ranked(Math.min(rank + 1, size())) - ranked(rank));
    }

    /** The lowest sample has the rank 1. */
    private double ranked(int rank) {
        int found = Arrays.binarySearch(upTo, rank);
        return values[found < 0 ? -found - 1 : found];
    }

    private static void each(Metric metric, List<Request> requests, DoubleConsumer take) {
        for (int from = 0; from < requests.size(); from += 100) {
            for (double sample : metric.samples(requests.subList(from, Math.min(from + 100, requests.size())))) {
                take.accept(sample);
            }
        }
    }
}
