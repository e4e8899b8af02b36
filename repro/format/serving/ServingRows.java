package repro.format.serving;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.audit.Digits;
import repro.base.Fmt;
import repro.check.Caveat;
import repro.check.Severity;
import repro.check.Warning;
import repro.format.reading.StatedFigures;
import repro.result.Metric;
import repro.result.Request;
import repro.result.Request.Status;
import repro.result.Run;

/** The rows that vLLM's and SGLang's benchmarks save as parallel lists, with times in seconds. */
final class ServingRows {
    /** The sum of an answer's gaps misses only its last chunk of usage, which takes about this share of its time. */
    private static final double LAST_CHUNK = 2e-3;

    private record Row(
            double input,
            double output,
            double ttftS,
            double[] gapsS,
            double latencyS,
            Request.Send send,
            String error) {
        /** Some versions of 2024 recorded the wait for the first token as the first gap too. */
        boolean repeatsFirstToken() {
            return gapsS.length > 0 && Math.abs(gapsS[0] - ttftS) < 1e-3 * ttftS;
        }
    }

    private final ServingLists lists;
    private final StatedFigures stated;
    private final List<Row> rows;
    private final boolean firstGapRepeats;
    private final boolean streamed;

    /** Whether the tool took a row for a success. */
    private final Predicate<Row> counted;

    /** @param scheduled whether sends had planned times and no cap to wait behind, so that a wait is lateness */
    ServingRows(ServingLists lists, StatedFigures stated, boolean scheduled) {
        this.lists = lists;
        this.stated = stated;
        rows = IntStream.range(0, lists.rows())
                .mapToObj(i -> row(lists, i, scheduled))
                .toList();
        firstGapRepeats = rows.stream().filter(Row::repeatsFirstToken).count()
                > 0.9 * rows.stream().filter(row -> row.gapsS().length > 0).count();
        streamed = rows.stream().anyMatch(row -> row.ttftS() > 0);
        // A failed request stays in the lists with no length, and may have no message. So may an empty success.
        Predicate<Row> noError = row -> row.error().isEmpty();
        counted = List.of(noError.and(row -> row.output() > 0 || row.ttftS() > 0), noError).stream()
                .filter(rule -> rows.stream().filter(rule).count() == stated.value(Run.COMPLETED))
                .findFirst()
                .orElse(noError.and(row -> row.output() > 0));
    }

    private static Row row(ServingLists lists, int i, boolean scheduled) {
        double sentS = lists.whole("start_times").get(i).numberOrNaN();
        double waitS = lists.whole("queue_times").get(i).numberOrNaN();
        return new Row(
                lists.whole("input_lens").get(i).numberOrNaN(),
                lists.whole("output_lens").get(i).number(),
                lists.whole("ttfts").get(i).number(),
                lists.whole("itls").get(i).numbers(),
                lists.whole("latencies").get(i).numberOrNaN(),
                new Request.Send(sentS - waitS, sentS, scheduled ? 0 : waitS),
                lists.whole("errors").get(i).textOr(""));
    }

    private double[] chunksS(Row row) {
        double[] gapsS = row.gapsS();
        double[] chunksS = new double[gapsS.length + (firstGapRepeats && gapsS.length > 0 ? 0 : 1)];
        chunksS[0] = row.ttftS();
        for (int i = 1; i < chunksS.length; i++) {
            chunksS[i] = chunksS[i - 1] + gapsS[gapsS.length - chunksS.length + i];
        }
        return chunksS;
    }

    private double latencyS(Row row) {
        return Stats.known(row.latencyS(), Stats.max(chunksS(row)));
    }

    /** With no first token, the length is that of an empty text with its start token, or the length asked for. */
    private boolean isEmpty(Row row) {
        return row.output() == 0 || (row.ttftS() == 0 && (streamed || row.output() == 1));
    }

    private Request request(Row row) {
        Request.Tokens tokens = Request.Tokens.of(row.input(), row.output());
        if (!counted.test(row) || isEmpty(row)) {
            String error = Fmt.line(row.error().strip().lines().reduce("", (_, last) -> last));
            return new Request(
                    counted.test(row) ? Status.EMPTY : Status.FAILED, error, row.send(), Request.Times.UNKNOWN, tokens);
        }
        double latencyS = latencyS(row);
        return Request.ok(
                row.send(),
                streamed
                        ? new Request.Times(row.ttftS(), latencyS, latencyS, chunksS(row))
                        : Request.Times.of(Double.NaN, Double.NaN, row.latencyS()),
                tokens);
    }

    /**
     * The run by our definitions, which leave out empty answers.
     *
     * @param offered how many requests were sent, if any without a row are to count as failed
     */
    Run run(double offered) {
        Run run = Run.of(rows.stream().map(this::request).toList());
        return run.with(Run.FAILED, run.value(Run.FAILED) + Stats.max(0, offered - rows.size()))
                .with(Run.DURATION, outlastsItsDuration() ? spanS() : stated.value(Run.DURATION))
                .with(Metric.GOODPUT.id(), stated.value(Metric.GOODPUT.id()));
    }

    /** The least that the run can have taken: from its first send to its last answer, or else its longest request. */
    private double spanS() {
        List<Row> good = rows.stream().filter(counted).toList();
        // The tool leaves a start at 0 where its backend does not record one.
        List<Row> started = good.stream().filter(row -> row.send().sentS() > 0).toList();
        return Stats.max(
                Stats.max(Stats.of(good, this::latencyS)),
                Stats.max(Stats.of(started, row -> row.send().sentS() + latencyS(row)))
                        - Stats.min(Stats.of(started, row -> row.send().sentS())));
    }

    /** How far the span can have moved if the two starts that bound it, and a latency, were rounded. */
    private double roundingS() {
        double[] digits = Stats.of(
                rows,
                row -> Double.isFinite(row.send().sentS())
                        ? Digits.half(row.send().sentS())
                        : Double.NaN);
        return Stats.sum(0.005, 2 * Stats.min(digits));
    }

    /** The tool starts its clock before the first send and stops it after the last answer. */
    private boolean outlastsItsDuration() {
        return spanS() - roundingS() > 1.001 * (stated.value(Run.DURATION) + stated.slack(Run.DURATION));
    }

    /**
     * Recomputes the summary by the tool's definitions.
     *
     * @param gapsAsSaved whether the tool summarises the gaps that it saves; SGLang may spread them over tokens first
     */
    void check(Claims claims, boolean gapsAsSaved) {
        List<Row> good = rows.stream().filter(counted).toList();
        // SGLang's total is the client's count of the prompts, or 0 for several turns. Its newer rows hold the
        // server's.
        double summed = Stats.sum(Stats.of(good, Row::input));
        double claimed = stated.value(Run.INPUT_TOKENS);
        boolean twoCounts = claimed == 0 || (SgLangBench.wrote(lists.result()) && claimed != summed);
        double inputs = lists.whole("input_lens").present() && !twoCounts ? summed : Double.NaN;
        double outputs = Stats.sum(Stats.of(good, Row::output));
        String count = "counted from the rows";
        stated.recomputed(claims, Run.COMPLETED, good.size(), 0, count);
        stated.recomputed(claims, Run.FAILED, rows.size() - good.size(), 0, count);
        stated.recomputed(claims, Run.INPUT_TOKENS, inputs, 0, count);
        stated.recomputed(claims, Run.OUTPUT_TOKENS, outputs, 0, count);
        double durationS = stated.value(Run.DURATION);
        boolean outlasts = outlastsItsDuration();
        StatedFigures.totals(good.size(), inputs, outputs).forEach((key, total) -> {
            if (outlasts) {
                boolean tooHigh = stated.value(key) - stated.slack(key) > 1.001 * total / (spanS() - roundingS());
                stated.bound(claims, key, !tooHigh, "at most the rows' total over the time that they span");
            } else {
                stated.recomputed(
                        claims, key, total / durationS, stated.rateSlack(total), "the rows' totals over the duration");
            }
        });
        if (!good.isEmpty()) {
            claims.crossCheck(
                    lists.result().get(Run.DURATION),
                    !outlasts,
                    Fmt.of("no shorter than the %s s that its requests span", Fmt.number(spanS())));
        }
        boolean timed = lists.whole("latencies").present();
        statistics(claims, Metric.TTFT, Stats.of(good, Row::ttftS), true);
        statistics(
                claims,
                Metric.TPOT,
                Stats.of(
                        good,
                        row -> row.output() > 1 ? (latencyS(row) - row.ttftS()) / (row.output() - 1) : Double.NaN),
                timed);
        statistics(
                claims,
                Metric.ITL,
                good.stream().flatMapToDouble(row -> Arrays.stream(row.gapsS())).toArray(),
                gapsAsSaved);
        statistics(claims, Metric.E2EL, Stats.of(good, this::latencyS), timed);
    }

    /**
     * Where the rows hold all that the tool used, a figure that differs is a mismatch. Otherwise they prove something
     * only if most figures of this time agree with them, which shows that this version's formula is ours.
     */
    private void statistics(Claims claims, Metric time, double[] seconds, boolean exact) {
        // The tools summarise a lone 0 where they have no values.
        double[] values = seconds.length == 0
                ? new double[] {0}
                : Arrays.stream(seconds).map(s -> 1e3 * s).sorted().toArray();
        List<String> keys = stated.keys(time);
        double[] found =
                keys.stream().mapToDouble(key -> statistic(key, values)).toArray();
        long agreeing = IntStream.range(0, found.length)
                .filter(i -> stated.agrees(keys.get(i), found[i], 1e-6))
                .count();
        boolean allNear =
                IntStream.range(0, found.length).allMatch(i -> stated.agrees(keys.get(i), found[i], LAST_CHUNK));
        boolean proven = exact || 2 * agreeing > found.length;
        for (int i = 0; i < found.length && (proven || allNear); i++) {
            stated.recomputed(
                    claims,
                    keys.get(i),
                    found[i],
                    (allNear && !exact ? LAST_CHUNK : 1e-6) * Math.abs(found[i]),
                    "from the rows, by the tool's definitions");
        }
        if (!proven && !allNear) {
            stated.unverifiable(claims, time, "the rows do not determine it: the tool used times that it did not save");
        }
    }

    private static double statistic(String key, double[] values) {
        if (key.startsWith("mean_")) {
            return Stats.mean(values);
        }
        return key.startsWith("std_")
                ? Stats.populationStdev(values)
                : Stats.percentile(values, StatedFigures.rank(key));
    }

    List<Caveat> findings(Run run) {
        List<Caveat> findings = new ArrayList<>(streamed ? List.of() : stated.findings());
        long good = rows.stream().filter(counted).count();
        long empty = rows.stream().filter(counted.and(this::isEmpty)).count();
        if (outlastsItsDuration()) {
            findings.add(Warning.DURATION_TOO_SHORT.of(
                    "It states a duration of %s s, but its own requests span %s s. So its throughput is at most %s tokens a second.",
                    Fmt.number(stated.value(Run.DURATION)),
                    Fmt.number(spanS()),
                    Fmt.number(run.value(Metric.OUTPUT_THROUGHPUT))));
        }
        if (empty > 0) {
            findings.add(emptyAnswers(run, empty, good));
        }
        long extra = rows.stream()
                .filter(counted.and(row -> row.output() > 0 && row.gapsS().length >= row.output()))
                .count();
        if (firstGapRepeats) {
            findings.add(Warning.FIRST_TOKEN_IN_GAPS.of(
                    "This version of the tool counts that wait as a gap too. Without it the mean gap is %s ms, not %s.",
                    Fmt.number(run.value("mean_itl_ms")), Fmt.number(stated.value("mean_itl_ms"))));
        } else if (extra > good / 2) {
            findings.add(Warning.CHUNK_WITHOUT_TOKEN.of(
                    "%d of %d requests have as many gaps as tokens, which is one too many. On chat, vLLM before 0.33 takes the role chunk for the first token, so its TTFT can be early"
                            + " and its ITL holds gaps of nearly 0.",
                    extra, good));
        }
        return findings;
    }

    private Caveat emptyAnswers(Run run, long empty, long good) {
        String corrected = empty == good
                ? ""
                : Fmt.of(
                        " Without them the median first token is %s ms, not %s, and the rate is %.2f requests a second, not %.2f.",
                        milliseconds(run.value(Metric.TTFT)),
                        milliseconds(1e3
                                * Stats.median(
                                        Stats.of(rows.stream().filter(counted).toList(), Row::ttftS))),
                        run.value(Metric.REQUEST_THROUGHPUT),
                        good / stated.value(Run.DURATION));
        boolean atZero = rows.stream().anyMatch(counted.and(row -> row.ttftS() == 0));
        return Warning.EMPTY_ANSWERS
                .of(
                        "%,d of %,d \"completed\" requests are empty%s.%s",
                        empty, good, atZero ? ", and count as a first token after 0 ms" : "", corrected)
                .as(empty >= 0.05 * good ? Severity.SERIOUS : Severity.WARNING);
    }

    private static String milliseconds(double value) {
        return Fmt.number(value >= 100 ? Math.rint(value) : value);
    }
}
