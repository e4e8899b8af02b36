package repro.suite.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.base.Json;
import repro.base.Node;
import repro.report.Finding;
import repro.result.Goodput;
import repro.result.Request;
import repro.result.Setup;
import repro.study.Study;
import repro.suite.bench.search.Probe;
import repro.summary.SummaryWriter;
import repro.testing.Cli;
import repro.testing.Given;
import repro.verdict.Criteria;
import repro.verdict.Difference;
import repro.verdict.SetupDifferences;

/** Records made by hand, whose right figures can be worked out on paper. */
class BenchRecordTest {
    private static final int REQUESTS = 16;
    private static final int TOKENS = 10;

    @TempDir
    Path folder;

    private ObjectNode record = newRecord();

    @Test
    void theKneeIsWhereTheServersSlotsAreFull() {
        // Four slots: a request takes a second up to four at once, and then waits its turn.
        for (int cap : List.of(8, 1, 4, 2)) {
            run(Map.of("max-concurrency", "" + cap), cap, Math.max(1, cap / 4.0), 0);
        }
        Study study = read();
        assertThat(study.headline()).containsEntry("knees", List.of(2));
        assertThat(text(study, "knee"))
                .contains("4 at once", "40 tokens/s", "1.00 times the throughput at 2.00 times the latency");
        assertThat(study.figure("throughput-e2el").caption()).contains("from one at a time to 8 at once");
    }

    @Test
    void aSweepThatStillGainsHasNoKnee() {
        List.of(1, 2, 4).forEach(cap -> run(Map.of("max-concurrency", "" + cap), cap, 1, 0));
        assertThat(read().headline()).containsEntry("knees", List.of());
        assertThat(text(read(), "no-knee")).contains("4 at once");
    }

    @Test
    void priceAndEnergyAreThoseOfTheRunAlone() {
        run(Map.of("max-concurrency", "4"), 4, 1, 0);
        record.put("usd_per_hour", 1.44);
        // The card draws 200 W from before the run, which lasts from second 100 to 104, until after it.
        Given.set(
                record,
                "/repro/units/0/windows/0/samples",
                Map.of(
                        "t", List.of(90, 100, 102, 104, 110),
                        "cards", List.of(Map.of("energy_j", List.of(0, 2000, 2400, 2800, 4000)))));
        Study study = read();
        assertThat(study.number("usd_per_million_tokens")).isCloseTo(10, within(1e-9));
        assertThat(study.number("joules_per_token")).isCloseTo(800.0 / (REQUESTS * TOKENS), within(1e-9));
    }

    @Test
    void aCachedPrefixIsMeantButCachedPromptsAreNot() {
        run(Map.of("random-prefix-len", "60", "max-concurrency", "1"), 1, 1, 60);
        assertThat(read().findings()).map(Finding::id).doesNotContain("cache-hits", "cache-unknown");
        run(Map.of("random-prefix-len", "60", "max-concurrency", "2"), 2, 1, 90);
        assertThat(text(read(), "cache-hits")).contains("run 2", "30%");
    }

    @Test
    void aBufferedAnswerMeetsALimitOnTheFirstTokenOnlyIfAllOfItDoes() {
        Request buffered = Request.ok(
                new Request.Send(0, 0, 0), Request.Times.ofChunks(new double[0], 2), Request.Tokens.of(9, 9));
        assertThat(new Goodput(Map.of("ttft", 1999.0)).met(buffered)).isFalse();
        assertThat(new Goodput(Map.of("ttft", 2000.0)).met(buffered)).isTrue();
    }

    @Test
    void anAnswerWithNoTimePerTokenMeetsThatLimitOnlyIfItsLatencyProvesIt() {
        Function<Double, Request> untimed = tokens -> Request.ok(
                new Request.Send(0, 0, 0), Request.Times.of(1, 2, 2), new Request.Tokens(9, tokens, Double.NaN, 0));
        assertThat(new Goodput(Map.of("tpot", 99.0)).met(untimed.apply(21.0))).isFalse();
        assertThat(new Goodput(Map.of("tpot", 100.0)).met(untimed.apply(21.0))).isTrue();
        assertThat(new Goodput(Map.of("tpot", 1e9)).met(untimed.apply(Double.NaN)))
                .isFalse();
        assertThat(new Goodput(Map.of("tpot", 1.0)).met(untimed.apply(2.0))).isTrue();
        assertThat(new Goodput(Map.of("e2el", 2000.0)).met(untimed.apply(21.0))).isTrue();
    }

    @Test
    void behindABufferingProxyNoTokenTimeIsGiven() {
        run(Map.of("goodput", "ttft:5000"), 1, 1, 0);
        Given.set(
                record,
                "/repro/units/0/windows/0/client",
                Map.of("requests", 16, "buffered", 8, "resent", 0, "rate_limited", 0));
        Study study = read();
        assertThat(study.answer()).endsWith("The median request took 1000 ms.");
        assertThat(study.table("points").column("median_ttft_ms").countMissing())
                .isEqualTo(1);
        assertThat(study.findings()).map(Finding::id).contains("limits-not-checked");
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "2, 3"})
    void aClientThatWasHeldUpWarnsAndPastATenthOfTheFirstTokensIsInvalid(int firstTokens, int exitCode) {
        run(Map.of(), 1, 1, 0);
        Given.set(
                record,
                "/repro/units/0/windows/0/client",
                Map.of(
                        "requests",
                        16,
                        "buffered",
                        0,
                        "resent",
                        0,
                        "rate_limited",
                        0,
                        "held_up",
                        5,
                        "first_tokens_held_up",
                        firstTokens,
                        "longest_hold_up_ms",
                        400));
        assertThat(Cli.run("audit", save("record.json"), "--out", folder.resolve("out"))
                        .exits(exitCode)
                        .out()
                        .replaceAll("\\s+", " "))
                .contains("In 5 of 16 answers", "up to 400 ms late");
    }

    @Test
    void aSearchDuringWhichTheServerSlowedIsFlagged() {
        assertThat(Repro.read(searches("steady.json", 10)).findings())
                .map(Finding::id)
                .doesNotContain("speed-changed");
        run(Map.of("goodput", "ttft:1000", "request-rate", "15"), 4, 1, 0)
                .set("probe", Json.tree(new Probe(15, Probe.Ending.QUEUE_GREW, 16, 16, 1.2, 14)));
        assertThat(text(read(), "speed-changed")).contains("2000 ms at 10.9 a second, but only 1200 ms at 15");
    }

    @ParameterizedTest
    @CsvSource({"3, slower", "0.3, faster"})
    void aRecheckAtAnotherSpeedLeavesNoCapacity(double latencyS, String how) {
        searches("steady.json", 10);
        record.put("usd_per_hour", 2);
        run(Map.of("goodput", "ttft:1000", "max-concurrency", "1"), 1, latencyS, 0)
                .set("probe", Json.tree(new Probe(0, Probe.Ending.SUSTAINED, 5, 5, latencyS, 1)));
        Node json = Cli.run("audit", save("record.json"), "--json", "--out", folder.resolve("out"))
                .exits(3)
                .json();
        assertThat(List.of("/max_rate", "/bracket/0", "/bracket/1", "/usd_per_million_tokens"))
                .allMatch(place -> json.at(place).json().isNull());
        assertThat(json.get("answer").text()).contains("No capacity", "got " + how, "1000 ms at first");
        assertThat(Given.text(folder.resolve("out/report.md"))).doesNotContain("sustains", "rate that held");
    }

    @Test
    void longerAnswersInARecheckAreNoDriftAndACloseCallIsNamed() {
        searches("steady.json", 10);
        run(Map.of("goodput", "ttft:1000", "request-rate", "10"), 4, 1, 0)
                .set("probe", Json.tree(new Probe(10, Probe.Ending.QUEUE_GREW, 16, 16, 1.8, 9.5)));
        ObjectNode alone = run(Map.of("goodput", "ttft:1000", "max-concurrency", "1"), 1, 3, 0);
        alone.set("probe", Json.tree(new Probe(0, Probe.Ending.SUSTAINED, 5, 5, 3, 1)));
        alone.get("requests").forEach(request -> ((ObjectNode) request).put("output_tokens", 3 * TOKENS));
        Study study = read();
        assertThat(study.headline().get("bracket")).isEqualTo(new double[] {10, 10.9});
        assertThat(study.answer()).contains("When 10 a second was tried again it failed");
        assertThat(study.result().points().getFirst().workload().maxConcurrency())
                .isNotEqualTo(1);
    }

    @Test
    void aSearchIsPricedAtItsRateAndSaysHowFastItReallySent() {
        searches("priced.json", 11.3);
        record.put("usd_per_hour", 2.5);
        Study study = read();
        assertThat(study.number("usd_per_million_tokens")).isCloseTo(6.1455, within(1e-4));
        assertThat(study.answer()).contains("At that rate a million output tokens cost $6.15");
        // Its 16 requests went in four waves, the last after 3 s.
        assertThat(study.table("probes").doubleColumn("sent_rate").get(1)).isCloseTo(16 / 3.0, within(1e-9));
    }

    @Test
    void aTraceIsGivenAllOfItsCachedTokens() {
        run(Map.of("dataset-name", "timed_trace", "dataset-path", "trace.jsonl"), 1, 1, 0);
        for (int i = 0; i < REQUESTS; i++) {
            ((ObjectNode) record.at("/runs/0/requests/" + i))
                    .put("prompt_tokens", 36)
                    .put("input_tokens", 36)
                    .put("cached_tokens", i % 4 == 0 ? 0 : i % 4 == 1 ? 16 : 32);
        }
        assertThat(read().findings()).map(Finding::text).anyMatch(text -> text.startsWith("56% of a run's prompt"));
    }

    @Test
    void aBarInANameIsNoChangeButAChangeIs() {
        run(Map.of("max-concurrency", "1"), 1, 1, 0);
        run(Map.of("max-concurrency", "2"), 2, 1, 0);
        Map.of("gpu", "Card | 80GB", "model", "Qwen3 8B | FP8", "engine", "a | b")
                .forEach((fact, name) -> Stream.of("setup", "units/0/windows/0", "units/1/windows/0")
                        .forEach(place -> Given.set(record, "/repro/" + place + "/" + fact, name)));
        Study same = read();
        assertThat(same.result().invalid()).isEmpty();
        assertThat(same.findings()).map(Finding::id).doesNotContain("mixed-gpus", "mixed-engines");
        assertThat(List.of(same, summarised(same, _ -> {}))).allMatch(BenchRecordTest::comparesWithItself);

        Given.set(record, "/repro/units/1/windows/0/gpu", "Card");
        Study mixed = read();
        Study older =
                summarised(mixed, summary -> summary.withObject("/setup/stated").remove(Setup.GPU_MIX));
        assertThat(List.of(mixed, summarised(mixed, _ -> {}), older)).noneMatch(BenchRecordTest::comparesWithItself);

        Given.set(record, "/repro/units/1/windows/0/model", "/home/ada/Qwen3");
        assertThat(read().result().invalid())
                .containsExactly("the set-up changed: the model was Qwen3 8B | FP8, and then /home/ada/Qwen3");
        assertThat(SummaryWriter.json(read()).toString()).doesNotContain("/home/ada");
    }

    @Test
    void aSearchThatFoundNoRateSaysSo() {
        record.put("attainment", 95);
        run(Map.of("goodput", "ttft:5"), 1, 1, 0)
                .set("probe", Json.tree(new Probe(0, Probe.Ending.LIMITS_MISSED, 5, 0, 1, 1)));
        Node json = Cli.run("audit", save("record.json"), "--json", "--out", folder.resolve("out"))
                .exits(0)
                .json();
        assertThat(json.get("max_rate").json().isNull()).isTrue();
        assertThat(json.get("answer").text()).contains("even one at a time");
    }

    @Test
    void aLateClientMakesTheRunInvalid() {
        run(Map.of("max-concurrency", "1"), 1, 1, 0);
        Given.set(record, "/runs/0/requests/0/sent_us", 60_000);
        assertThat(read().result().invalid())
                .as("60 ms idle in 16 s, with no schedule")
                .isEmpty();
        Given.set(record, "/runs/0/requests/0/sent_us", 200_000);
        assertThat(read().result().invalid()).hasSize(1);
        Given.set(record, "/runs/0/requests/0/sent_us", 60_000);
        Given.set(record, "/runs/0/flags/request-rate", "5");
        assertThat(read().result().invalid()).singleElement().asString().contains("1 of 16 sends");
    }

    @Test
    void twoSearchesAreComparedByTheRateThatEachFound() {
        Path before = searches("before.json", 10, 10.1, 9.9);
        assertThat(Repro.read(before).number("max_rate")).isEqualTo(10);
        assertThat(Cli.run(
                                "compare",
                                before,
                                searches("same.json", 10.05, 9.95, 10),
                                "--margin",
                                15,
                                "--json",
                                "--out",
                                folder.resolve("a"))
                        .json()
                        .get("verdict")
                        .text())
                .isEqualTo("reproduced");
        assertThat(Cli.run("compare", before, searches("half.json", 5, 5.1, 4.9), "--out", folder.resolve("b"))
                        .exits(1)
                        .out())
                .contains("highest sustained rate");
    }

    @Test
    void aDamagedRecordIsRefusedByItsPlace() {
        run(Map.of(), 1, 1, 0);
        Given.set(record, "/runs/0/requests/3/chunks_us", "soon");
        Cli.run("audit", save("record.json"), "--out", folder.resolve("out")).refuses("/runs/0/requests/3/chunks_us");
    }

    private Study summarised(Study study, Consumer<ObjectNode> edit) {
        ObjectNode summary = SummaryWriter.json(study);
        edit.accept(summary);
        Json.write(folder.resolve("summary.json"), summary);
        return Repro.read(folder.resolve("summary.json"));
    }

    private static boolean comparesWithItself(Study study) {
        Setup setup = study.result().setup();
        return SetupDifferences.of(setup, setup, Criteria.DEFAULT).stream().noneMatch(Difference::blocks);
    }

    private Path searches(String name, double... rates) {
        record = newRecord().put("attainment", 95);
        for (int i = 0; i < rates.length; i++) {
            for (Probe probe : List.of(
                    new Probe(0, Probe.Ending.SUSTAINED, 5, 5, 1, 1),
                    new Probe(rates[i], Probe.Ending.SUSTAINED, 16, 16, 1, rates[i]),
                    new Probe(1.09 * rates[i], Probe.Ending.QUEUE_GREW, 16, 16, 2, rates[i]))) {
                String rate = probe.rate() == 0 ? "inf" : "" + probe.rate();
                run(Map.of("goodput", "ttft:1000", "request-rate", rate), 4, 1, 0)
                        .put("repeat", i + 1)
                        .set("probe", Json.tree(probe));
            }
        }
        return save(name);
    }

    private static ObjectNode newRecord() {
        ObjectNode record = Json.object().put("format", BenchFold.FORMAT);
        record.putObject("repro")
                .put("format", 1)
                .put("fresh_engines", true)
                .set("setup", Json.tree(Map.of("gpu", "H100", "model", "m", "engine", "vllm 1")));
        return record;
    }

    /** Adds a run whose requests go in waves, each of which takes {@code latencyS}. Prompts have 100 tokens. */
    private ObjectNode run(Map<String, String> flags, int atOnce, double latencyS, int cachedTokens) {
        String unit = "run " + (record.path("runs").size() + 1);
        record.withArray("/repro/units")
                .addObject()
                .put("id", unit)
                .put("node", "n")
                .putArray("windows")
                .addObject()
                .put("name", "requests")
                .put("gpu", "H100");
        ObjectNode run = record.withArray("/runs")
                .addObject()
                .put("unit", unit)
                .put("repeat", 1)
                .put("start_t", 100);
        run.put("offered", REQUESTS).put("repeated_prompts", 0).set("flags", Json.tree(flags));
        for (int i = 0; i < REQUESTS; i++) {
            double sentS = Math.floorDiv(i, atOnce) * latencyS;
            Request request = Request.ok(
                    new Request.Send(0, sentS, sentS),
                    Request.Times.ofChunks(new double[] {0.1, latencyS}, latencyS),
                    new Request.Tokens(100, TOKENS, Double.NaN, TOKENS - 1, 100, cachedTokens, TOKENS));
            run.withArray("/requests").add(RequestRows.write(i, request, 0, ""));
        }
        return run;
    }

    private Path save(String name) {
        Json.write(folder.resolve(name), record);
        return folder.resolve(name);
    }

    private Study read() {
        return Repro.read(save("record.json"));
    }

    private static String text(Study study, String id) {
        Finding found = study.findings().stream()
                .filter(finding -> finding.id().equals(id))
                .findFirst()
                .orElseThrow();
        return found.title() + ". " + found.text();
    }
}
