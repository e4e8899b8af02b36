package repro.lesson;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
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

    private static final String WHOLE_NUMBERS =
            "Java drops the remainder when it divides whole numbers. Write 1.0 for 1.";
    private static final String PRICE = "Divide the price of an hour by the millions of tokens in an hour.";
    private static final String FENCEPOST =
            "Mind the fencepost: count a request at one end of the freeze, and not at the other.";
    private static final String ON_AVERAGE =
            "The steps give that on average, so it need not be whole. Keep three digits.";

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

    /** The answer that a likely slip leads to, and what the slip is. */
    private record Slip(double value, String hint) {}

    /** {@code nudge} is for a wrong answer that none of the slips explains. */
    private record Question(Right right, String nudge, List<Slip> slips) {
        Question(Right right, String nudge) {
            this(right, nudge, List.of());
        }

        Question slip(double value, String hint) {
            return new Question(
                    right,
                    nudge,
                    Stream.concat(slips.stream(), Stream.of(new Slip(value, hint)))
                            .toList());
        }

        String hint(double answer) {
            double value = right.values()[0];
            return slips.stream()
                    .filter(slip -> new Right(right.within(), slip.value()).accepts(answer))
                    .min(Comparator.comparingDouble(slip -> Math.abs(slip.value() - answer)))
                    .map(Slip::hint)
                    .orElseGet(() -> DoubleStream.of(100, 0.01, 1000, 0.001, 1e6)
                                    .anyMatch(factor -> Math.abs(factor * answer / value - 1) < 0.01)
                            ? "The digits are right. Check the unit that the question asks for."
                            : nudge);
        }
    }

    private Exercise() {}

    public static String check(String exercise, double answer) {
        Question question = question(exercise);
        if (Double.isNaN(answer)) {
            return exercise + ": replace Exercise.TODO with your answer.";
        }
        if (question.right().accepts(answer)) {
            return exercise + ": " + CORRECT + ".";
        }
        return Fmt.of(
                "%s: not yet; %s is too %s. %s",
                exercise,
                Fmt.number(answer),
                answer > question.right().values()[0] ? "high" : "low",
                question.hint(answer));
    }

    private static Question question(String exercise) {
        return switch (exercise) {
            case "1a" -> tenthPercentile();
            case "1b" ->
                new Question(new Right(0.01, 100.0 / 9), "Ten tokens have nine intervals between them.")
                        .slip(10, "You divided by the publisher's rate. The excess is a share of the correct one.")
                        .slip(100.0 / 99, "That is the excess with 100 tokens. Here there are 10.")
                        .slip(1, "That is about the excess with 100 tokens. Here there are 10.")
                        .slip(10.0 / 9, "That is the ratio of the two rates. By how many percent is it above 1?")
                        .slip(1000.0 / 9, "That is their whole rate in percent. Take off the correct 100.")
                        .slip(0, WHOLE_NUMBERS);
            case "2a" -> drawn();
            case "2b" -> lightPrice();
            case "3a" -> hiddenWait();
            case "3b" -> buffer();
            case "4a" ->
                new Question(new Right(0.001, 1 - 1 / 3.0), "The score is the share of the time that is saved.")
                        .slip(3, "That is how many times as fast it is. The score is the share of time saved.")
                        .slip(2, "That is the gain in speed. The score is the share of time saved.")
                        .slip(1 / 3.0, "That is the share of the time that remains.")
                        .slip(1, WHOLE_NUMBERS);
            case "4b" ->
                new Question(
                                new Right(0, 0.30 - 0.1 * 8 / 32),
                                "Take the median, with a cut answer as 0, and then take off the penalty.")
                        .slip(0.30, "That is the median. The cut answers also cost a penalty.")
                        .slip(0.20, "You took off the whole 0.1, or took the mean in place of the median.")
                        .slip(0.225, "That is the mean. The score is the median, less the penalty.")
                        .slip(0.30 - 0.1 * 8 / 24, "The penalty goes by the share of all 32 answers.");
            case "5a" ->
                new Question(new Right(0.001, 0.80 / 1.10), "The rate is tokens a step over time a step.")
                        .slip(0.80 * 1.10, "You multiplied, but a longer step lowers the rate.")
                        .slip(1.10 / 0.80, "That is the published rate divided by the rerun's.")
                        .slip(0.70, "You added the two losses, but ratios multiply.")
                        .slip(0.72, "A step that takes 10% longer does not lower the rate by 10%. Divide by it.");
            case "5b" ->
                new Question(new Right(0, 3 * 2 * 2), "By what must you multiply a number to double its square root?")
                        .slip(6, "Twice the repeats narrow it only by the square root of 2.")
                        .slip(9, "That is how many more you need, or 3 squared. The question asks for all of them.")
                        .slip(4, "That is the factor. You began with 3 repeats.");
            case "6a" ->
                new Question(chunksASecond(), "Divide the rate by the tokens in an average chunk.")
                        .slip(94.431, "That is the rate of tokens. A chunk holds several.")
                        .slip(94.431 * 2.653, "You multiplied, but there are fewer chunks than tokens.")
                        .slip(95.385 / 2.653, "You began with the publisher's rate, which has the fencepost in it.");
            case "6b" ->
                new Question(new Right(0, 5 * 4), "An open loop keeps to its schedule for the whole freeze.")
                        .slip(1, "That is the closed loop. An open one does not wait for an answer.")
                        .slip(5, "That is one second of the freeze.")
                        .slip(19, FENCEPOST)
                        .slip(21, FENCEPOST);
            case "7a" ->
                new Question(
                                new Right(0, 200.0 / 50 * 8),
                                "Multiply the requests a second by the time that each takes.")
                        .slip(4, "That is how many finish each second. Each of them stays for 8 seconds.")
                        .slip(25, "You divided the requests by their latency, and left out the 50 seconds.")
                        .slip(0.5, "You divided by the latency, but slower requests overlap more.")
                        .slip(1600, "That is the seconds of all requests together. Spread them over the run.");
            case "7b" ->
                new Question(new Right(0, 1600.0 * 128 / (512 + 128)), "What share of a request's tokens is written?")
                        .slip(1600, "That still counts the prompts.")
                        .slip(400, "You divided by the 512 tokens of the prompt. The total has all 640.")
                        .slip(1280, "That is the rate of the tokens that were read.")
                        .slip(2.5, "That is requests a second. Each has 128 written tokens.");
            case "8a" -> earlyFirstTokens();
            case "8b" ->
                new Question(new Right(0.001, usd(2.40, 5 * 200 / 4.0)), PRICE)
                        .slip(usd(2.40, 5 * 200), "That is the price at capacity. You pay for the idle hours too.")
                        .slip(usd(2.40, 5 * 200 * 4), "Less traffic makes a token dearer, not cheaper.")
                        .slip(usd(2.40, 5 / 4.0), "That is the price of a million requests.");
            case "9a" ->
                new Question(new Right(0.01, 120 / (8 * 5 / 8.0)), "Divide the bandwidth by the weights' size in GB.")
                        .slip(3, "You took bits for bytes. A byte has 8.")
                        .slip(15, "That is for a byte a weight, but these have 5 bits.")
                        .slip(5, "That is the size in GB. How often can it be read in a second?")
                        .slip(5 / 120.0, "That is the seconds for one token.");
            case "9b" -> tokensAStep();
            default -> throw Failure.input("there is no exercise '%s'", exercise);
        };
    }

    private static Question tenthPercentile() {
        double[] rates = column("qwen-b70", "requests", "interval_tok_s");
        return new Question(new Right(0.01, Stats.percentile(rates, 10)), "Give Stats.percentile the column's values.")
                .slip(Stats.percentile(rates, 90), "Nine in ten stay under that. The buyer wants what they exceed.")
                .slip(Stats.percentile(rates, 0.1), "Stats.percentile counts from 0 to 100, so give it 10.")
                .slip(Stats.min(rates), "That is the slowest prompt.")
                .slip(Stats.median(rates), "That is the median, which only half of the prompts exceed.")
                .slip(
                        DoubleColumn.create("rates", rates).percentile(10),
                        "That is Tablesaw's own estimator. Use Stats.percentile.")
                .slip(
                        Stats.percentile(column("qwen-b70", "requests", "published_tok_s"), 10),
                        "That is from published_tok_s, which has the fencepost in it.");
    }

    private static Question drawn() {
        return new Question(
                        new Right(0, arrivals(7, 0.5, 600)),
                        "Arrivals.poisson takes the seed, the rate and the seconds, in that order.")
                .slip(300, "That is the average over all seeds. Count what this one draws.")
                .slip(arrivals(7, 0.5, 300), "That is for 300 seconds.")
                .slip(arrivals(7, 1, 600), "That is for one request a second.")
                .slip(arrivals(1, 0.5, 600), "That is seed 1.");
    }

    private static Question lightPrice() {
        return new Question(new Right(0.01, usd(3.5, 0.5 * 128)), PRICE)
                .slip(usd(3.5, 128), "You left out the rate: only half a request comes each second.")
                .slip(usd(3.5, 2 * 128), "You divided by the rate, where it multiplies the tokens.")
                .slip(usd(3.5, 0.5), "That is the price of a million requests.")
                .slip(usd(2, 0.5 * 128), "That is at the record's price for an hour.")
                .slip(60 * usd(3.5, 0.5 * 128), "An hour has 3,600 seconds.")
                .slip(3600 * usd(3.5, 0.5 * 128), "The price is for an hour, and your tokens for a second.");
    }

    private static Question tokensAStep() {
        return new Question(
                        new Right(0.01, 300 / (1000 / 13.5)), "First find how many steps a second the card can make.")
                .slip(1000 / 13.5, "That is the steps a second. The claim must be shared among them.")
                .slip(1000 / 13.5 / 300, "That is the steps for each token.")
                .slip(300 / (1000 / 108.0), "You took bits for bytes. A byte has 8.")
                .slip(300 / (1000 / 27.0), "That is for a byte a weight, but these have 4 bits.")
                .slip(4, ON_AVERAGE)
                .slip(5, ON_AVERAGE);
    }

    private static Question hiddenWait() {
        double[] waited = column("tts-pilot", "jobs", "waited_ms");
        double[] reported = column("tts-pilot", "jobs", "reported_ms");
        return new Question(new Right(0.1, waited[1] - reported[1]), "Set waited_ms against reported_ms, in trial 0.")
                .slip(waited[1], "That is the whole wait, of which the server reports a part.")
                .slip(reported[1], "That is the part that the server does report.")
                .slip(waited[0] - reported[0], "That is job 0. Jobs are counted from 0, so job 1 is the second.")
                .slip(waited[2] - reported[2], "That is job 2.")
                .slip(waited[10] - reported[10], "That is trial 3. The table 'chosen' holds whichever you chose last.");
    }

    private static Question buffer() {
        double[] all = column("tts-pilot", "jobs", "buffer_ms");
        double[] three = Arrays.copyOfRange(all, 3, 6);
        String worst = "The buffer must serve the worst of the three.";
        return new Question(new Right(0.1, Stats.max(three)), "Keep the rows of trial 1. " + worst)
                .slip(Stats.min(three), "That serves only the luckiest listener. " + worst)
                .slip(Stats.median(three), "That is the middle listener's. " + worst)
                .slip(Stats.mean(three), "That is the mean. " + worst)
                .slip(Arrays.stream(three).sum(), "Each listener has a buffer of their own, so they do not add up.")
                .slip(Stats.max(Arrays.copyOf(all, 3)), "That is trial 0. Trials are counted from 0.");
    }

    private static Question earlyFirstTokens() {
        Table requests =
                new Bench(Map.of()).read(Source.bundled(Handouts.SWEEP)).table("requests");
        Table early = requests.where(requests.doubleColumn("ttft_ms").isLessThanOrEqualTo(1000));
        return new Question(
                        new Right(0, early.rowCount()), "Count at all five loads, with no limit on the other tokens.")
                .slip(requests.rowCount() - early.rowCount(), "Those are the ones that came later.")
                .slip(
                        early.doubleColumn("tpot_ms").isLessThanOrEqualTo(300).size(),
                        "You still have a limit on the other tokens.")
                .slip(
                        requests.doubleColumn("ttft_ms")
                                .isLessThanOrEqualTo(2000)
                                .size(),
                        "That is with a limit of 2,000 ms.");
    }

    private static double arrivals(long seed, double perSecond, double windowS) {
        return (double) Arrivals.poisson(seed, perSecond, windowS).count();
    }

    /** For a million tokens. */
    private static double usd(double perHour, double tokensPerSecond) {
        return 1e6 * perHour / (3600 * tokensPerSecond);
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
