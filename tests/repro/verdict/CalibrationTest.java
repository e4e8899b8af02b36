package repro.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import repro.Repro;
import repro.base.Fmt;
import repro.result.Quantity;
import repro.result.Quantity.Observation;
import repro.testing.Given;

/**
 * The verdict's error rates, by seeded simulation. Both sides are drawn anew in each trial, with the published
 * record's own quantities and noise. docs/verdicts.md carries the table that this makes.
 */
class CalibrationTest {
    private static final int TRIALS = 2000;
    private static final int REPEATS = 3;
    private static final double PUBLISHED_ANSWER_S = 0.284;

    private enum Shape {
        NORMAL,
        /** Student's t with 3 degrees of freedom. */
        HEAVY_TAILED,
        /** Each run keeps half of the last one's deviation. */
        DRIFTING
    }

    /** A headline, with the noise and the margin that the real record gives it. */
    private record Headline(Quantity quantity, double sd, double margin) {
        static List<Headline> of(List<Quantity> all) {
            return all.stream()
                    .filter(Quantity::deciding)
                    .map(q -> new Headline(q, q.noise().orElseThrow().sd(), Equivalence.defaultMargin(q, all)))
                    .toList();
        }

        /**
         * At 80% of the speed an answer takes a quarter longer. The sampling period that "busy" gains stays the same,
         * and overlapping requests hide up to 15% of the rest.
         */
        double fifthSlower() {
            return quantity.faster() == Quantity.Faster.HIGHER
                    ? 0.8
                    : 1 + 0.25 * PUBLISHED_ANSWER_S / (PUBLISHED_ANSWER_S + 0.1) * 0.85;
        }
    }

    private Random random;

    @Test
    void theErrorRatesHoldAndAreTheOnesInTheDocs() {
        StringBuilder table = new StringBuilder();
        for (String suite : List.of("qwen-b70", "vllm-load")) {
            List<Headline> headlines = Headline.of(Repro.published(suite).quantities());
            for (Shape shape : Shape.values()) {
                random = new Random(1);
                Map<Verdict, Double> equal = rates(headlines, shape, _ -> 1);
                double slower = rates(headlines, shape, Headline::fifthSlower).get(Verdict.NOT_REPRODUCED);
                // Each headline by itself, at either edge of its margin; the worst counts.
                double atMargin = headlines.stream()
                        .flatMap(h -> Stream.of(1 + h.margin(), 1 / (1 + h.margin()))
                                .map(truth ->
                                        rates(List.of(h), shape, _ -> truth).get(Verdict.REPRODUCED)))
                        .reduce(0.0, Math::max);
                table.append(Fmt.of(
                        "| %s | %s | %.1f%% | %.1f%% | %.1f%% | %.1f%% |\n",
                        suite,
                        shape.name().toLowerCase(Locale.ROOT).replace('_', '-'),
                        100 * atMargin,
                        100 * equal.get(Verdict.NOT_REPRODUCED),
                        100 * equal.get(Verdict.REPRODUCED),
                        100 * slower));
                assertThat(atMargin).as("%s", table).isLessThanOrEqualTo(0.05);
                assertThat(equal.get(Verdict.NOT_REPRODUCED)).as("%s", table).isLessThanOrEqualTo(0.01);
                assertThat(equal.get(Verdict.REPRODUCED)).as("%s", table).isGreaterThanOrEqualTo(0.9);
                assertThat(slower).as("%s", table).isGreaterThanOrEqualTo(0.9);
            }
        }
        assertThat(Given.text(Path.of("docs/verdicts.md")).contains(table))
                .as("docs/verdicts.md should have:%n%s", table)
                .isTrue();
    }

    private Map<Verdict, Double> rates(List<Headline> headlines, Shape shape, ToDoubleFunction<Headline> truth) {
        Map<Verdict, Double> rates = new EnumMap<>(Verdict.class);
        Stream.of(Verdict.values()).forEach(verdict -> rates.put(verdict, 0.0));
        for (int trial = 0; trial < TRIALS; trial++) {
            List<Verdict> verdicts = headlines.stream()
                    .map(h -> Equivalence.test(
                                    draw(h, shape, 1, h.quantity().runs().size()),
                                    draw(h, shape, truth.applyAsDouble(h), REPEATS),
                                    h.margin())
                            .verdict())
                    .toList();
            rates.merge(Verdict.ofHeadlines(verdicts), 1.0 / TRIALS, Double::sum);
        }
        return rates;
    }

    /** Runs with the record's own prompts or seeds. Where a run has many prompts, half of its variance is theirs. */
    private Quantity draw(Headline headline, Shape shape, double truth, int runs) {
        List<List<Observation>> model = List.copyOf(headline.quantity().runs());
        List<Observation> drawn = new ArrayList<>();
        double level = random.nextGaussian();
        for (int run = 0; run < runs; run++) {
            level = shape == Shape.DRIFTING ? 0.5 * level + Math.sqrt(0.75) * random.nextGaussian() : unit(shape);
            List<Observation> keys = model.get(run % model.size());
            for (Observation key : keys) {
                double noise = keys.size() == 1 ? level : (level + Math.sqrt(keys.size()) * unit(shape)) / Math.sqrt(2);
                double centre = keys.size() == 1 ? key.expected() : key.value();
                drawn.add(new Observation(
                        "" + run, key.key(), truth * centre * Math.exp(headline.sd() * noise), key.expected()));
            }
        }
        return headline.quantity().with(drawn);
    }

    /** A draw with a variance of 1. */
    private double unit(Shape shape) {
        double normal = random.nextGaussian();
        return shape != Shape.HEAVY_TAILED
                ? normal
                : normal
                        / Math.sqrt(DoubleStream.generate(random::nextGaussian)
                                .limit(3)
                                .map(x -> x * x)
                                .sum());
    }
}
