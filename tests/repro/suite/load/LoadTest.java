package repro.suite.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.analysis.Claim;
import repro.base.Node;
import repro.client.Arrivals;
import repro.study.Study;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

class LoadTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "0, saturating, 1267, 0.99998, 6.2, 0.689, 1.24",
        "1, poisson_1.0, 890, 0.24246, 7.4, 1.298, 4.39",
        "2, poisson_0.2, 163, 0.04937, 9.4, 5.473, 23.96",
        "3, poisson_0.05, 93, 0.01454, 9.6, 18.181, 84.01",
        "4, burst, 60, 0.00092, 25.9, 16.611, 78.14"
    })
    void thePublishedTable(
            int index, String pattern, int requests, double inFlight, double ttftMs, double joules, double dollars) {
        tech.tablesaw.api.Row row =
                Repro.published("vllm-load").table("patterns").row(index);
        assertThat(row.getString("pattern")).isEqualTo(pattern);
        assertThat(row.getInt("requests")).isEqualTo(requests);
        assertThat(row.getDouble("in_flight")).isCloseTo(inFlight, within(1e-5));
        assertThat(row.getDouble("ttft_ms")).isCloseTo(ttftMs, within(0.051));
        assertThat(row.getDouble("joules_per_token")).isCloseTo(joules, within(0.001));
        assertThat(row.getDouble("usd_per_million")).isCloseTo(dollars, within(0.01));
    }

    @Test
    void theFindingsAreComputedAndNoGpuFigurePassesForRecomputed() {
        Cli cli = Cli.run("vllm-load", "--json", "--out", folder).exits(0);
        assertThat(cli.findings()).contains("28 to 37%", "117 W", "68 times", "82 ms", "4 to 6 samples", "5.6%");
        assertThat(Repro.published("vllm-load").claims())
                .filteredOn(claim -> claim.claim().matches(".*(busy|power|mem).*"))
                .hasSize(80)
                .noneMatch(claim -> claim.status() == Claim.Status.RECOMPUTED);
    }

    @Test
    void anyAlteredNumberIsNamed() {
        Given.everyChangeIsNamed(Given.LOAD, folder.resolve("x.json"), 25);
    }

    @ParameterizedTest
    @CsvSource({
        "/patterns/burst/runs/0/gpu_busy_frac, 0.0018",
        "/patterns/poisson_0.2/mean_gpu_busy_frac, 0.066",
        "/patterns/poisson_0.2/runs/1/arrival_seed, 9"
    })
    void crossChecksCatchWhatCannotBeRecomputed(String pointer, BigDecimal value) {
        Path file = Given.edited(
                Given.LOAD,
                folder.resolve("x.json"),
                json -> Given.set(
                        json, pointer, value.scale() == 0 ? (Object) value.intValue() : (Object) value.doubleValue()));
        assertThat(Given.mismatches(Repro.read(file))).contains(pointer);
    }

    @Test
    void aSeedWrittenWithAPointIsTheSameSeed() {
        Study saved = Repro.read(Given.edited(
                Given.LOAD,
                folder.resolve("x.json"),
                json -> json.findParents("arrival_seed")
                        .forEach(run -> ((ObjectNode) run)
                                .put("arrival_seed", run.get("arrival_seed").asDouble()))));
        assertThat(saved.answer()).isEqualTo(Repro.published("vllm-load").answer());
        assertThat(saved.table("runs").stringColumn("seed").asSet()).containsOnly("1", "2", "3");
    }

    @Test
    void thePlanSaysHowLongItTakes() {
        assertThat(Cli.run("vllm-load", "--live", "--dry-run").exits(0).out())
                .contains("84 minutes", "15 independent runs", "builtin");
    }

    @Test
    void everyShapeRunsAndPoissonIsReplayedExactly() {
        try (ScriptedServer server = ScriptedServer.steady(0.0002)) {
            live(
                            server,
                            "--pattern",
                            "poisson_20.00",
                            "--pattern",
                            "concurrent_3",
                            "--pattern",
                            "burst",
                            "--seeds",
                            "7",
                            "--window",
                            "1")
                    .exits(0);
            assertThat(server.posts.getLast().body().get("ignore_eos").asBoolean())
                    .isTrue();
        }
        Node record = Given.json(folder.resolve("run/record.json"));
        assertThat(record.get("patterns").members()).containsOnlyKeys("poisson_20.00", "concurrent_3", "burst");
        Node extra = record.at("/repro/runs/poisson_20.00 seed 7");
        assertThat(Arrays.stream(extra.get("planned_t").numbers())
                        .map(t -> t - extra.get("start_t").number())
                        .toArray())
                .containsExactly(Arrivals.poisson(7, 20, 1).toArray(), within(1e-6));
        assertThat(record.at("/patterns/burst/runs/0/n_completed").integer()).isEqualTo(20);
        assertThat(record.at("/patterns/concurrent_3/runs/0/n_completed").integer())
                .isGreaterThan(3);
        assertThat(record.at("/patterns/burst/mean_gpu_busy_frac").present()).isFalse();

        Path late = Given.edited(
                folder.resolve("run/record.json"),
                folder.resolve("late.json"),
                json -> Given.set(
                        json,
                        "/repro/runs/burst seed 7/planned_t/0",
                        json.at("/patterns/burst/runs/0/requests/0/send_t").asDouble() - 0.06));
        assertThat(Cli.run("compare", folder.resolve("run"), late, "--json", "--out", folder.resolve("c"))
                        .exits(3)
                        .json()
                        .get("answer")
                        .text())
                .contains("fell behind");
    }

    @Test
    void anEngineThatFinishesNothingInTimeIsInvalidAndSaysWhy() {
        try (ScriptedServer server = ScriptedServer.steady(1)) {
            Cli cli = live(server, "--pattern", "burst_3", "--seeds", "1", "--window", "0.3", "--drain", "0.2")
                    .exits(3);
            assertThat(cli.findings()).contains("3 of 3 requests failed", "could not keep up");
        }
    }

    @Test
    void aQuickRunSendsAtLeastTenAndKeepsTheLoadsInOrder() {
        for (double serviceS : new double[] {0.01, 0.2, 0.5, 4}) {
            for (long seed = 1; seed <= 20; seed++) {
                double lastRate = Double.POSITIVE_INFINITY;
                for (String key : TrafficPattern.PUBLISHED.subList(1, 4)) {
                    Pace pace = Pace.quick(TrafficPattern.of(key), seed, Double.NaN, 8, serviceS);
                    assertThat(Arrivals.poisson(seed, pace.rate(), pace.windowS())
                                    .count())
                            .isGreaterThanOrEqualTo(10);
                    assertThat(pace.rate()).isLessThan(1 / serviceS).isLessThan(0.85 * lastRate);
                    lastRate = pace.rate();
                }
            }
        }
    }

    private Cli live(ScriptedServer server, Object... more) {
        return Cli.run("vllm-load", "--url", server.url(), "--json", "--out", folder.resolve("run"), List.of(more));
    }
}
