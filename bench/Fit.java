//JAVA 25
//SOURCES ../repro/package-info.java

package bench;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.math3.optim.InitialGuess;
import org.apache.commons.math3.optim.MaxEval;
import org.apache.commons.math3.optim.nonlinear.scalar.GoalType;
import org.apache.commons.math3.optim.nonlinear.scalar.ObjectiveFunction;
import org.apache.commons.math3.optim.nonlinear.scalar.noderiv.PowellOptimizer;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Json;
import repro.limit.Known;
import repro.limit.Likely;
import repro.limit.Placement;
import repro.limit.Rigs;
import repro.limit.Speed;
import repro.limit.Standing;
import repro.result.Setup;
import tech.tablesaw.api.ColumnType;
import tech.tablesaw.api.Row;
import tech.tablesaw.api.Table;
import tech.tablesaw.io.csv.CsvReadOptions;

/**
 * Fits the likely speed on single-stream results, judges the fit on each publisher while that one is left out, and writes
 * data/limit/fit.json. From the project's root: {@code ./jbang bench/Fit.java RESULTS.csv}. The columns are publisher,
 * hardware, model, precision, engine, input_tokens, output_tokens, decode_tok_s, and speculation and offload as yes or no.
 */
public final class Fit {
    private record Sample(String publisher, Placement placement) {
        double ratio(Likely likely) {
            return placement.speed().value()
                    / likely.tokensPerS(placement.rig(), placement.speed().context());
        }
    }

    /** A result over what was expected of it by a fit that had not seen its publisher. */
    private record Miss(Sample sample, double ratio) {}

    /** The number of plain results of each publisher. */
    private final Map<String, Long> sent;

    private Fit(List<Sample> samples) {
        sent = samples.stream().collect(groupingBy(Sample::publisher, counting()));
    }

    public static void main(String[] args) {
        Table table = Table.read().csv(CsvReadOptions.builder(new File(args[0])).columnTypes(_ -> ColumnType.STRING));
        List<Sample> samples = new ArrayList<>();
        int plain = 0;
        for (Row row : table.dropDuplicateRows()) {
            List<Placement> placed = place(row);
            placed.stream()
                    .filter(one -> one.standing() == Standing.BEYOND
                            || (one.share() > 1 && row.getString("speculation").equals("no")))
                    .forEach(one -> System.out.println(Fmt.of(
                            "%s, at %.2f of the limit: %s on %s",
                            one.standing(), one.share(), row.getString("model"), row.getString("hardware"))));
            if (row.getString("speculation").equals("no")
                    && row.getString("offload").equals("no")) {
                plain++;
                placed.stream()
                        .filter(one -> one.expected() > 0)
                        .forEach(one -> samples.add(new Sample(row.getString("publisher"), one)));
            }
        }
        System.out.println(Fmt.of("%d of %d distinct plain results get an expectation", samples.size(), plain));
        new Fit(samples).judgeAndSave(samples);
    }

    private static List<Placement> place(Row row) {
        Setup setup = Setup.UNKNOWN
                .stated(Setup.GPU, row.getString("hardware"))
                .stated(Setup.MODEL, row.getString("model"))
                .stated(Setup.PRECISION, row.getString("precision"))
                .stated(Setup.ENGINE, row.getString("engine"));
        Speed speed = new Speed(
                Speed.Kind.DECODE,
                number(row, "decode_tok_s"),
                1,
                number(row, "input_tokens"),
                number(row, "output_tokens"),
                false);
        return new Rigs(setup, Known.NOTHING)
                .rig().map(rig -> new Placement(rig, speed)).stream().toList();
    }

    private void judgeAndSave(List<Sample> samples) {
        List<Miss> misses = misses(samples);
        List<Sample> inRange = new ArrayList<>();
        for (String publisher : sent.keySet()) {
            // The range that is judged has not seen the publisher either.
            List<Miss> others =
                    misses(only(samples, sample -> !sample.publisher().equals(publisher)));
            only(misses, miss -> miss.sample().publisher().equals(publisher)).stream()
                    .filter(miss -> miss.ratio() >= quantile(others, 0.1) && miss.ratio() <= quantile(others, 0.9))
                    .forEach(miss -> inRange.add(miss.sample()));
        }
        long most = sent.values().stream().max(Long::compare).orElseThrow();
        print("All publishers", misses, inRange);
        print("Without the largest", only(misses, miss -> sent.get(miss.sample().publisher()) < most), inRange);
        Likely fitted = fit(samples, quantile(misses, 0.1), quantile(misses, 0.9));
        System.out.println(sent.size() + " publishers give " + fitted);
        Json.write(Path.of("data/limit/fit.json"), Json.tree(fitted));
    }

    private static void print(String who, List<Miss> misses, List<Sample> inRange) {
        System.out.println(Fmt.of(
                "%s, %d results: off by a factor of %.2f at the median, and %s are in the 80%% range",
                who,
                misses.size(),
                Math.exp(Stats.median(Stats.of(misses, miss -> Math.abs(Math.log(miss.ratio()))))),
                Fmt.percent(Stats.mean(Stats.of(misses, miss -> inRange.contains(miss.sample()) ? 1 : 0)))));
    }

    private List<Miss> misses(List<Sample> samples) {
        List<Miss> misses = new ArrayList<>();
        samples.stream().collect(groupingBy(Sample::publisher)).forEach((publisher, own) -> {
            Likely blind = fit(only(samples, sample -> !sample.publisher().equals(publisher)), 1, 1);
            own.forEach(sample -> misses.add(new Miss(sample, sample.ratio(blind))));
        });
        return misses;
    }

    /** It makes the absolute errors of the logarithms small, since some results are far off for reasons that no row gives. */
    private Likely fit(List<Sample> samples, double low, double high) {
        ObjectiveFunction loss = new ObjectiveFunction(logs -> {
            Likely likely = likely(Arrays.stream(logs).map(Math::exp).toArray(), low, high);
            return Stats.sum(Stats.of(
                    samples, sample -> weight(sample) * Math.hypot(Math.log(sample.ratio(likely)), 0.05)));
        });
        double[] best = new PowellOptimizer(1e-9, 1e-12)
                .optimize(loss, new MaxEval(1_000_000), GoalType.MINIMIZE, new InitialGuess(new double[] {
                    -0.3, -2.5, -2.5, 0, 0
                }))
                .getPoint();
        return likely(Arrays.stream(best).map(log -> rounded(Math.exp(log))).toArray(), rounded(low), rounded(high));
    }

    private static Likely likely(double[] constants, double low, double high) {
        return new Likely(constants[0], constants[1], constants[2], constants[3], constants[4], low, high);
    }

    /** One publisher's results share a machine, so 81 of them count as 3. */
    private double weight(Sample sample) {
        return Math.pow(sent.get(sample.publisher()), -0.75);
    }

    private double quantile(List<Miss> misses, double share) {
        double left = share * Stats.sum(Stats.of(misses, miss -> weight(miss.sample())));
        for (Miss miss :
                misses.stream().sorted(Comparator.comparingDouble(Miss::ratio)).toList()) {
            left -= weight(miss.sample());
            if (left <= 0) {
                return miss.ratio();
            }
        }
        throw new IllegalArgumentException("no quantile " + share);
    }

    private static double rounded(double value) {
        return Double.parseDouble(Fmt.of("%.3g", value));
    }

    private static double number(Row row, String column) {
        return row.getString(column).isEmpty() ? 0 : Double.parseDouble(row.getString(column));
    }

    private static <T> List<T> only(List<T> items, Predicate<T> keep) {
        return items.stream().filter(keep).toList();
    }
}
