package repro.format;

import static repro.report.Finding.Severity.NOTE;
import static repro.report.Finding.Severity.SERIOUS;
import static repro.report.Finding.Severity.WARNING;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.base.Fmt;
import repro.base.Node;
import repro.report.Finding;
import repro.result.Metric;
import repro.result.Request;
import repro.result.Request.Status;
import repro.result.Run;

/** The rows that vLLM's and SGLang's benchmarks save as parallel lists, with times in seconds. */
final class ServingRows {
    static final List<String> LISTS =
            List.of("input_lens", "output_lens", "ttfts", "itls", "latencies", "start_times", "queue_times");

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

    private final Node result;
    private final StatedFigures stated;
    private final List<Row> rows;
    private final boolean firstGapRepeats;
    private final boolean streamed;

    /** Whether the tool took a row for a success. */
    private final Predicate<Row> counted;

    /** @param scheduled whether sends had planned times and no cap to wait behind, so that a wait is lateness */
    ServingRows(Node result, StatedFigures stated, boolean scheduled) {
        this.result = result;
        this.stated = stated;
        rows = IntStream.range(0, result.get("ttfts").list().size())
                .mapToObj(i -> row(result, i, scheduled))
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

    /** Whether the lists are there and whole. People cut them short to keep a file small. */
    static boolean areIn(Node result) {
        int size = result.get("ttfts").json().size();
        return size > 0
                && List.of("ttfts", "itls", "output_lens").stream()
                        .map(key -> result.get(key).json())
                        .allMatch(list -> list.isArray() && list.size() == size);
    }

    private static Row row(Node result, int i, boolean scheduled) {
        double sentS = result.get("start_times").get(i).numberOrNaN();
        double waitS = result.get("queue_times").get(i).numberOrNaN();
        return new Row(
                result.get("input_lens").get(i).numberOrNaN(),
                result.get("output_lens").get(i).number(),
                result.get("ttfts").get(i).number(),
                result.get("itls").get(i).numbers(),
                result.get("latencies").get(i).numberOrNaN(),
                new Request.Send(sentS - waitS, sentS, scheduled ? 0 : waitS),
                result.get("errors").get(i).textOr(""));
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
        return JsonValues.known(row.latencyS(), Stats.max(chunksS(row)));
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
                .with(Run.DURATION, stated.value(Run.DURATION))
                .with(Metric.GOODPUT.id(), stated.value(Metric.GOODPUT.id()));
    }

    /**
     * Recomputes the summary by the tool's definitions.
     *
     * @param gapsAsSaved whether the tool summarises the gaps that it saves; SGLang may spread them over tokens first
     */
    void check(Claims claims, boolean gapsAsSaved) {
        List<Row> good = rows.stream().filter(counted).toList();
        // SGLang gives a total of 0 for conversations of several turns.
        double inputs = result.get("input_lens").present() && stated.value(Run.INPUT_TOKENS) != 0
                ? Stats.sum(Stats.of(good, Row::input))
                : Double.NaN;
        double outputs = Stats.sum(Stats.of(good, Row::output));
        String count = "counted from the rows";
        stated.recomputed(claims, Run.COMPLETED, good.size(), 0, count);
        stated.recomputed(claims, Run.FAILED, rows.size() - good.size(), 0, count);
        stated.recomputed(claims, Run.INPUT_TOKENS, inputs, 0, count);
        stated.recomputed(claims, Run.OUTPUT_TOKENS, outputs, 0, count);
        double durationS = stated.value(Run.DURATION);
        StatedFigures.totals(good.size(), inputs, outputs)
                .forEach((key, total) -> stated.recomputed(
                        claims, key, total / durationS, stated.rateSlack(total), "the rows' totals over the duration"));
        if (!good.isEmpty()) {
            claims.crossCheck(
                    result.get(Run.DURATION),
                    !(Stats.max(Stats.of(good, this::latencyS)) > 1.001 * durationS),
                    "no shorter than the longest request");
        }
        boolean timed = result.get("latencies").present();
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

    List<Finding> findings(Run run) {
        List<Finding> findings = new ArrayList<>(streamed ? List.of() : stated.findings());
        long good = rows.stream().filter(counted).count();
        long empty = rows.stream().filter(counted.and(this::isEmpty)).count();
        if (empty > 0) {
            findings.add(emptyAnswers(run, empty, good));
        }
        long extra = rows.stream()
                .filter(counted.and(row -> row.output() > 0 && row.gapsS().length >= row.output()))
                .count();
        if (firstGapRepeats) {
            findings.add(Finding.of(
                    "first-token-in-gaps",
                    WARNING,
                    "Its gaps include the wait for the first token",
                    "This version of the tool counts that wait as a gap too. Without it the mean gap is %s ms, not %s.",
                    Fmt.number(run.value("mean_itl_ms")),
                    Fmt.number(stated.value("mean_itl_ms"))));
        } else if (extra > good / 2) {
            findings.add(Finding.of(
                    "chunk-without-token",
                    NOTE,
                    "A chunk with no token is timed as one",
                    "%d of %d requests have as many gaps as tokens, which is one too many. On chat the tool takes the role chunk for the first token, so its TTFT can be early"
                            + " and its ITL holds gaps of nearly 0.",
                    extra,
                    good));
        }
        return findings;
    }

    private Finding emptyAnswers(Run run, long empty, long good) {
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
        return Finding.of(
                "empty-answers",
                empty >= 0.05 * good ? SERIOUS : WARNING,
                "Empty answers count as completed",
                "%,d of %,d \"completed\" requests are empty%s.%s",
                empty,
                good,
                atZero ? ", and count as a first token after 0 ms" : "",
                corrected);
    }

    private static String milliseconds(double value) {
        return Fmt.number(value >= 100 ? Math.rint(value) : value);
    }
}
