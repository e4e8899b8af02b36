package repro.verdict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static repro.verdict.Sweeps.compare;
import static repro.verdict.Sweeps.failing;
import static repro.verdict.Sweeps.one;
import static repro.verdict.Sweeps.run;
import static repro.verdict.Sweeps.runs;
import static repro.verdict.Sweeps.sweep;
import static repro.verdict.Verdict.INCONCLUSIVE;
import static repro.verdict.Verdict.INVALID;
import static repro.verdict.Verdict.NOT_REPRODUCED;
import static repro.verdict.Verdict.REPRODUCED;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import repro.report.Finding;
import repro.result.Quantity;
import repro.result.Quantity.Observation;
import repro.result.Request;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.view.ComparisonFindings;

/** What the verdict says of two results with the same workload. */
class VerdictTest {
    private static final List<Run> STEADY = runs(0.998, 1, 1.002);
    private static final Result THREE = one(STEADY);
    private static final Result LONE = one(runs(1));
    private static final Gate PASSED = new Gate(List.of(), List.of(), List.of(), List.of());

    @Test
    void theIntervalRestsOnBothSidesAndThePrior() {
        Result noisy = one(runs(Math.exp(-0.01), 1, Math.exp(0.01)));
        // The prior of the time per token is 3% on 3 degrees of freedom, and t with 7 is 1.895.
        double moderated = Math.sqrt((3 * 0.03 * 0.03 + 4 * 0.01 * 0.01) / 7);
        assertThat(Math.log(compare(noisy, noisy).ratios().getFirst().high()))
                .isCloseTo(1.895 * moderated * Math.sqrt(2 / 3.0), within(1e-4));
        assertThat(compare(noisy, noisy).reason())
                .isEqualTo("Verdict: reproduced within 10% for rates and 20% for times.");
    }

    @Test
    void aQuietPriorCannotOutvoteANoisySide() {
        Comparison comparison = compare(LONE, one(runs(Math.exp(-0.06), 1, Math.exp(0.06))));
        assertThat(Math.log(comparison.ratios().getFirst().high()))
                .isCloseTo(1.645 * 0.06 * Math.sqrt(1 + 1 / 3.0), within(1e-4));
        assertThat(comparison.ratios())
                .filteredOn(Ratio::deciding)
                .extracting(Ratio::margin)
                .containsExactly(0.2, 0.2, 0.1);
        assertThat(new ComparisonFindings(comparison).all())
                .extracting(Finding::title)
                .contains("The noise is assumed");
        assertThat(compare(THREE, LONE).verdict()).isEqualTo(REPRODUCED);
    }

    @Test
    void aRunThatIsThirteenPercentSlowerPassesNothingHoweverOftenItIsMeasured() {
        for (Result slower : List.of(one(runs(1.13)), one(runs(1.129, 1.131)), one(runs(1.1, 1.13, 1.16)))) {
            assertThat(compare(THREE, slower).verdict()).isNotEqualTo(REPRODUCED);
            assertThat(Gate.of(compare(THREE, slower, Criteria.DEFAULT.asGate()))
                            .regressions())
                    .isNotEmpty();
        }
    }

    @Test
    void eachMetricIsReproducedJustAboveTheMarginThatItIsShownWithin() {
        Result other = one(runs(1.02, 1.08, 1.11));
        for (Curve curve : compare(THREE, other).deciding()) {
            for (double step : List.of(-1e-6, 1e-6)) {
                Criteria rules = Criteria.DEFAULT.withMargin(OptionalDouble.of(curve.shownWithin() + step));
                assertThat(compare(THREE, other, rules).deciding())
                        .filteredOn(same -> same.label().equals(curve.label()))
                        .extracting(Curve::verdict)
                        .containsExactly(step > 0 ? REPRODUCED : INCONCLUSIVE);
            }
        }
    }

    @Test
    void theResultLeadsWithWhatWasMeasuredAndEndsWithTheMethod() {
        ComparisonText text = new ComparisonText(compare(THREE, one(runs(1.02, 1.03, 1.04))));
        assertThat(text.summary())
                .isEqualTo("The output throughput is 2.9% slower (1.6 to 4.2%), inside the margin of 10%.");
        assertThat(text.method()).contains("3 runs with 3 of the reference", "two one-sided t tests at 5%");
    }

    @Test
    void twoLoneRunsCanFailAndNeverPass() {
        assertThat(compare(LONE, LONE).reason()).contains("inconclusive", "two lone runs");
        assertThat(Gate.of(compare(LONE, LONE, Criteria.DEFAULT.asGate())).unproven())
                .hasSize(3);
        assertThat(compare(LONE, one(runs(1.4))).verdict()).isEqualTo(INCONCLUSIVE);
        assertThat(compare(LONE, one(runs(8.4))).reason()).contains("not-reproduced", "8.4 times as slow");
        assertThat(compare(LONE, one(runs(1 / 3.9))).reason()).contains("not-reproduced", "3.9 times as fast");
    }

    @Test
    void aSweepPassesByItsMeanUnlessAPointIsOffByTwiceTheMargin() {
        Result reference = sweep(Collections.nCopies(4, STEADY));
        assertThat(compare(reference, sweep(List.of(STEADY, STEADY, STEADY, runs(1.149, 1.15, 1.151))))
                        .verdict())
                .isEqualTo(REPRODUCED);
        assertThat(compare(reference, sweep(List.of(STEADY, STEADY, STEADY, runs(1.209, 1.21, 1.211))))
                        .verdict())
                .isEqualTo(INCONCLUSIVE);
        assertThat(compare(reference, sweep(List.of(STEADY, STEADY, STEADY, runs(1.299, 1.3, 1.301))))
                        .reason())
                .contains("not-reproduced", "at 4 at once", "beyond twice the margin of 10%");
        assertThat(compare(reference, sweep(Collections.nCopies(4, runs(1.149, 1.15, 1.151))))
                        .reason())
                .contains("not-reproduced", "over 4 points");
    }

    @Test
    void morePointsDoNotAverageALaunchsLuckAway() {
        List<Run> lucky = runs(0.95, 1, 1.05);
        double single = compare(one(lucky), one(lucky)).deciding().getFirst().shownWithin();
        Result twelve = sweep(Collections.nCopies(12, lucky));
        assertThat(compare(twelve, twelve).deciding().getFirst().shownWithin()).isGreaterThan(0.9 * single);
    }

    @Test
    void onePointsRepeatsDoNotVouchForAnothersLoneRuns() {
        Result repeated = Sweeps.sweep(List.of(Sweeps.runs(0.999, 1, 1.001), Sweeps.runs(1)));
        for (double factor : List.of(1.0, 1.5)) {
            Result lone = Sweeps.sweep(List.of(Sweeps.runs(1), Sweeps.runs(factor)));
            assertThat(compare(repeated, lone).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        }
    }

    @Test
    void inAGateOneLargeGainDoesNotPayForLossesElsewhere() {
        DoubleFunction<List<Run>> thrice = factor -> Sweeps.runs(0.999 * factor, factor, 1.001 * factor);
        Result before =
                Sweeps.sweep(DoubleStream.of(1, 1, 1, 1).mapToObj(thrice).toList());
        Result after = Sweeps.sweep(
                DoubleStream.of(1.085, 1.085, 1.085, 0.66).mapToObj(thrice).toList());
        assertThat(Gate.of(compare(before, after, Criteria.DEFAULT.asGate())).open())
                .hasSize(3)
                .allMatch(doubt -> doubt.contains("slower"));
    }

    @Test
    void whatDiffersOnPurposeIsTheQuestion() {
        Result f16 = THREE.with(Setup.UNKNOWN.stated(Setup.MODEL, "f16.gguf"));
        Result q4 = one(runs(0.699, 0.7, 0.701)).with(Setup.UNKNOWN.stated(Setup.MODEL, "q4.gguf"));
        assertThat(new ComparisonText(compare(f16, q4)).explanation()).contains("add --differ model");
        Comparison asked = compare(f16, q4, Criteria.DEFAULT.withDiffering(List.of("model")));
        assertThat(new ComparisonText(asked).verdictInWords()).isEqualTo("Faster");
        assertThat(new ComparisonText(asked).summary()).startsWith("The output throughput is 43% faster (");
        assertThat(asked.exitCode()).isZero();
        assertThat(compare(f16, q4, Criteria.DEFAULT.withDiffering(List.of("hardware")))
                        .comparable())
                .isFalse();
    }

    @Test
    void longPromptsOfAnotherLengthAreAnotherWorkload() {
        Comparison comparison = compare(
                one(Sweeps.WORKLOAD.withLengths(1024, 128), Setup.UNKNOWN, STEADY),
                one(Sweeps.WORKLOAD.withLengths(830, 128), Setup.UNKNOWN, STEADY));
        assertThat(comparison.reason()).contains("not-comparable", "input tokens");
    }

    @Test
    void anyOfTheThreeMetricsDecidesUnlessTheUserChoosesOthers() {
        Result late = one(List.of(run(1, 27, 1), run(1, 27.1, 1), run(1, 26.9, 1)));
        assertThat(compare(THREE, late).reason()).contains("not-reproduced", "first token", "27 times as slow");
        assertThat(compare(THREE, late, Criteria.DEFAULT.withMetrics(List.of("tpot", "throughput")))
                        .verdict())
                .isEqualTo(REPRODUCED);
        assertThat(compare(THREE, THREE, Criteria.DEFAULT.withMetrics(List.of("tpot", "p99_ttft")))
                        .reason())
                .contains("inconclusive", "p99 time to first token: it was not measured");
        assertThatThrownBy(() -> Criteria.DEFAULT.withMetrics(List.of("speed"))).hasMessageContaining("'speed'");
    }

    @Test
    void meansStandInForMediansOnlyOnBothSides() {
        Result means = one(List.of(Run.ofSummary(Map.of("mean_ttft_ms", 50.0), 0)));
        assertThat(compare(means, THREE).reason()).contains("inconclusive", "not measured on both sides");
        Result both =
                one(STEADY.stream().map(run -> run.with("mean_ttft_ms", 500)).toList());
        assertThat(compare(means, both).reason()).contains("not-reproduced", "mean time to first token");
    }

    @Test
    void aFigureRoundedToOneDigitProvesLittle() {
        Result rounded = one(List.of(Run.ofSummary(Map.of("request_throughput", 0.01), 0.005)));
        Result exact = one(STEADY.stream()
                .map(run -> run.with("request_throughput", 0.0145))
                .toList());
        assertThat(compare(rounded, exact).verdict()).isEqualTo(INCONCLUSIVE);
    }

    @Test
    void everyPointOfASweepCounts() {
        Result reference = sweep(List.of(STEADY, STEADY, STEADY));
        Comparison slow = compare(reference, sweep(List.of(STEADY, runs(10, 10.1, 9.9), STEADY)));
        assertThat(slow.reason()).contains("not-reproduced", "at 2 at once").doesNotContain("3 at once");
        assertThat(IntStream.range(0, 3).mapToObj(slow::verdictAt))
                .containsExactly(REPRODUCED, NOT_REPRODUCED, REPRODUCED);
        assertThat(compare(reference, THREE).reason()).contains("inconclusive", "2 at once is in A and not in B");
        assertThat(compare(THREE, reference).reason()).contains("inconclusive", "3 at once is in B and not in A");
    }

    @Test
    void failuresAndShortAnswersCount() {
        assertThat(compare(THREE, losing(900, 128)).reason())
                .contains("not-reproduced", "2700 of 3000 requests failed");
        assertThat(compare(losing(900, 128), THREE).verdict()).isEqualTo(INCONCLUSIVE);
        assertThat(compare(THREE, losing(5, 128)).verdict()).isEqualTo(INCONCLUSIVE);
        assertThat(compare(THREE, losing(1, 128)).verdict()).isEqualTo(REPRODUCED);
        assertThat(compare(losing(50, 128), losing(52, 128)).verdict()).isEqualTo(REPRODUCED);
        assertThat(compare(THREE, losing(0, 64)).reason()).contains("not-reproduced", "64 tokens");
        assertThat(compare(THREE, losing(1000, 128)).verdict()).isEqualTo(INVALID);
        Result claim = one(List.of(Run.ofSummary(Map.of("median_tpot_ms", 10.0), 0)));
        assertThat(compare(claim, losing(500, 128)).verdict()).isEqualTo(NOT_REPRODUCED);
    }

    @Test
    void requestsThatAreNotAccountedForCountToo() {
        Result silent = one(STEADY.stream()
                .map(run -> failing(run, 900, 128).with(Run.FAILED, 0))
                .toList());
        assertThat(compare(THREE, silent).reason()).contains("not-reproduced", "2700 of 3000");
        Result uncounted = one(
                Sweeps.WORKLOAD.withLoad(Double.POSITIVE_INFINITY, 1).withCount(100),
                Setup.UNKNOWN,
                STEADY.stream()
                        .map(run -> failing(run, 900, 128).with(Run.FAILED, Double.NaN))
                        .toList());
        assertThat(compare(THREE, uncounted).reason()).contains("inconclusive", "whether the others failed");
    }

    @Test
    void slowRunsCannotHideBehindTheirOwnSpread() {
        assertThat(compare(THREE, one(runs(2, 2, 40))).verdict()).isEqualTo(NOT_REPRODUCED);
        assertThat(compare(THREE, one(runs(1, 1, 3))).verdict()).isEqualTo(INCONCLUSIVE);
    }

    @Test
    void aRerunWhoseStreamsWereBufferedCannotPassOnThroughputAlone() {
        Request buffered = Request.ok(
                Request.Send.UNKNOWN, Request.Times.of(Double.NaN, Double.NaN, 1), Request.Tokens.of(512, 128));
        Result rerun = one(STEADY.stream()
                .map(run -> Run.of(Collections.nCopies(1000, buffered))
                        .with("output_throughput", run.value("output_throughput")))
                .toList());
        assertThat(compare(LONE, rerun).reason()).contains("inconclusive", "first token: it was not measured");
    }

    @Test
    void aPointAtWhichAllFailedFailsTheSweep() {
        Result broken = sweep(List.of(STEADY, List.of(failing(run(1, 1, 1), 1000, 0))));
        assertThat(compare(sweep(List.of(STEADY, STEADY)), broken).reason())
                .contains("not-reproduced", "at 2 at once, 1000 of 1000");
    }

    @Test
    void anInconclusiveOneSaysWhatWouldSettleIt() {
        Comparison noisy = compare(THREE, one(runs(0.92, 1, 1.08)));
        assertThat(Obstacle.of(noisy).orElseThrow())
                .extracting(Obstacle::cause, Obstacle::runs)
                .containsExactly(Obstacle.Cause.NOISE, 4);
        assertThat(new ComparisonText(noisy).explanation())
                .contains("output throughput is shown only within 11%")
                .doesNotContain("first token")
                .containsOnlyOnce("What limits it");
        assertThat(Obstacle.of(compare(LONE, one(runs(0.92, 1, 1.08))))
                        .orElseThrow()
                        .cause())
                .isEqualTo(Obstacle.Cause.REFERENCE);
        assertThat(Obstacle.of(compare(THREE, one(runs(1.095, 1.1, 1.105))))
                        .orElseThrow()
                        .cause())
                .isEqualTo(Obstacle.Cause.NEAR_THE_MARGIN);
    }

    @Test
    void theUsersMarginIsPrintedAsItWasRead() {
        Comparison comparison = compare(THREE, THREE, Criteria.DEFAULT.withMargin(OptionalDouble.of(0.5)));
        assertThat(comparison.reason()).isEqualTo("Verdict: reproduced within 50%.");
        assertThat(new ComparisonFindings(comparison).all())
                .extracting(Finding::text)
                .contains("--margin was read as 50%.");
    }

    @Test
    void requestsWithinARunAreNoRepeats() {
        Quantity oneRun = Quantity.of(
                "rate",
                "",
                Quantity.Faster.HIGHER,
                IntStream.range(0, 1000)
                        .mapToObj(i -> new Observation("run", "prompt " + i, 100))
                        .toList());
        assertThat(Curve.of(List.of(Pair.of("", oneRun, 1, oneRun, 1)), "", 0.05)
                        .verdict())
                .isEqualTo(INCONCLUSIVE);
    }

    @Test
    void aGateFailsOnlyForTheWorse() {
        Criteria gate = Criteria.DEFAULT.asGate();
        assertThat(Gate.of(compare(LONE, one(runs(68)), gate)).regressions())
                .hasSize(3)
                .allMatch(line -> line.contains("is 68 times as slow"));
        assertThat(Gate.of(compare(THREE, one(runs(1 / 3.9)), gate))).isEqualTo(PASSED);
        assertThat(Gate.of(compare(THREE, losing(900, 128), gate)).regressions())
                .hasSize(1);
        assertThat(Gate.of(compare(losing(900, 128), THREE, gate))).isEqualTo(PASSED);
        Gate open = Gate.of(compare(THREE, one(runs(0.95, 1.05, 1.15)), gate));
        assertThat(open.regressions()).isEmpty();
        assertThat(open.unproven()).hasSize(3);
    }

    /**
     * Slowing all of B, losing its requests or cutting its answers never improves the verdict. Slowing one of its runs
     * never turns a failure into a pass; it may still make the runs agree better, or widen the interval.
     */
    @Test
    void noHarmDoneToTheRerunImprovesItsVerdict() {
        List<Verdict> bestFirst = List.of(REPRODUCED, INCONCLUSIVE, NOT_REPRODUCED, INVALID);
        Random random = new Random(1);
        for (int trial = 0; trial < 400; trial++) {
            double sd = 0.05 * random.nextDouble();
            Result reference = one(runs(random.doubles(random.nextBoolean() ? 1 : 3, 1 - sd - 1e-9, 1)
                    .toArray()));
            double level = 1 + 0.6 * Math.pow(random.nextDouble(), 2);
            double[] factors = random.doubles(1 + random.nextInt(4), level, level + 2 * sd + 1e-9)
                    .toArray();
            int failed = 0;
            double tokens = 128;
            List<String> steps = new ArrayList<>();
            Verdict before = compare(reference, one(runs(factors))).verdict();
            for (int step = 0; step < 6; step++) {
                int harm = random.nextInt(4);
                double size = Math.pow(random.nextDouble(), 4);
                switch (harm) {
                    case 0 -> factors[random.nextInt(factors.length)] *= 1 + 10 * size;
                    case 1 -> IntStream.range(0, factors.length).forEach(i -> factors[i] *= 1 + size);
                    case 2 -> failed = Math.min(1000, failed + (int) (200 * size));
                    default -> tokens *= 1 - size / 2;
                }
                List<Run> harmed = new ArrayList<>();
                for (Run run : runs(factors)) {
                    harmed.add(failing(run, failed, tokens));
                }
                Comparison after = compare(reference, one(harmed));
                steps.add(harm + ": " + after.reason());
                assertThat(before == NOT_REPRODUCED && after.verdict() == REPRODUCED)
                        .as("trial %d: %s", trial, steps)
                        .isFalse();
                if (harm > 0) {
                    assertThat(bestFirst.indexOf(after.verdict()))
                            .as("trial %d: %s", trial, steps)
                            .isGreaterThanOrEqualTo(bestFirst.indexOf(before));
                }
                before = after.verdict();
            }
        }
    }

    private static Result losing(int failed, double tokens) {
        return one(STEADY.stream().map(run -> failing(run, failed, tokens)).toList());
    }
}
