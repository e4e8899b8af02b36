package repro.lesson;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import repro.Repro;
import repro.analysis.Stats;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Source;
import repro.client.Arrivals;
import repro.study.Study;
import repro.suite.bench.Bench;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.Table;

/** Checks a student's answer. The right one is computed here, so a lesson gives nothing away. */
public final class Exercise {
    /** What an answer is until the student replaces it. */
    public static final double TODO = Double.NaN;

    static final String CORRECT = "Correct";

    /** What arithmetic with doubles may add to an exact answer. */
    private static final double EXACTLY = 1e-9;

    /**
     * The values that sound methods give.
     *
     * @param within how far an answer may be off because it was worked out from the rounded figures of a lesson
     */
    private record Right(double within, double... values) {
        /** A right value may also be rounded, to a whole number or finer, if two digits of it are left. */
        boolean accepts(double answer) {
            if (!Double.isFinite(answer)) {
                return false;
            }
            BigDecimal typed = BigDecimal.valueOf(answer).stripTrailingZeros();
            double rounding = typed.precision() < 2 && Math.abs(answer) < 10
                    ? 0
                    : 0.5 * Math.pow(10, -Math.max(0, typed.scale()));
            return Arrays.stream(values)
                    .anyMatch(value -> Math.abs(answer - value) <= Math.max(within, rounding) + EXACTLY);
        }
    }

    private Exercise() {}

    public static String check(String exercise, double answer) {
        Right right = right(exercise);
        if (Double.isNaN(answer)) {
            return exercise + ": replace Exercise.TODO with your answer.";
        }
        if (right.accepts(answer)) {
            return exercise + ": " + CORRECT + ".";
        }
        boolean wrongUnit = Arrays.stream(new double[] {100, 0.01, 1000, 0.001})
                .anyMatch(factor -> Math.abs(factor * answer / right.values()[0] - 1) < 0.01);
        return Fmt.of(
                "%s: not yet; %s is too %s.%s",
                exercise,
                Fmt.number(answer),
                answer > right.values()[0] ? "high" : "low",
                wrongUnit ? " Check the unit that the question asks for." : "");
    }

    private static Right right(String exercise) {
        return switch (exercise) {
            case "1a" -> new Right(0.01, Stats.percentile(column("qwen-b70", "requests", "interval_tok_s"), 10));
            case "1b" -> new Right(0.01, 100.0 / 9);
            case "2a" -> new Right(0, (double) Arrivals.poisson(7, 0.5, 600).count());
            case "2b" -> new Right(0.01, 1e6 * 3.5 / 3600 / (0.5 * 128));
            case "3a" ->
                new Right(
                        0.1,
                        column("tts-pilot", "jobs", "waited_ms")[1] - column("tts-pilot", "jobs", "reported_ms")[1]);
            case "3b" -> new Right(0.1, Stats.max(Arrays.copyOfRange(column("tts-pilot", "jobs", "buffer_ms"), 3, 6)));
            case "4a" -> new Right(0.001, 1 - 1 / 3.0);
            case "4b" -> new Right(0, 0.30 - 0.1 * 8 / 32);
            case "5a" -> new Right(0.001, 0.80 / 1.10);
            case "5b" -> new Right(0, 3 * 2 * 2);
            case "6a" -> chunksASecond();
            case "6b" -> new Right(0, 5 * 4);
            case "7a" -> new Right(0, 200.0 / 50 * 8);
            case "7b" -> new Right(0, 1600.0 * 128 / (512 + 128));
            case "8a" -> {
                Table requests =
                        new Bench(Map.of()).read(Source.bundled(Handouts.SWEEP)).table("requests");
                yield new Right(
                        0,
                        requests.doubleColumn("ttft_ms")
                                .isLessThanOrEqualTo(1000)
                                .size());
            }
            case "8b" -> new Right(0.001, 1e6 * 2.40 / (3600 * 5 * 200 / 4.0));
            case "9a" -> new Right(0.01, 120 / (8 * 5 / 8.0));
            case "9b" -> new Right(0.01, 300 / (1000 / (27 * 4 / 8.0)));
            default -> throw Failure.input("there is no exercise '%s'", exercise);
        };
    }

    /** One may divide the rate by the average chunk, or count the chunks: in the first 100 tokens as the report does, or in all. */
    private static Right chunksASecond() {
        Study qwen = Repro.published("qwen-b70");
        List<Table> answers = qwen.table("tokens").splitOn("prompt").asTableList();
        return new Right(
                0.05,
                qwen.number("tok_s_1_100_intervals_after_ttft") / qwen.number("tokens_per_chunk"),
                Stats.median(Stats.of(answers, tokens -> chunkRate(tokens.first(100)))),
                Stats.median(Stats.of(answers, Exercise::chunkRate)));
    }

    private static double chunkRate(Table tokens) {
        DoubleColumn atS = tokens.doubleColumn("at_s");
        return (atS.countUnique() - 1) / atS.range();
    }

    private static double[] column(String suite, String table, String name) {
        return Repro.published(suite).table(table).doubleColumn(name).asDoubleArray();
    }
}
