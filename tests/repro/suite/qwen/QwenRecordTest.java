package repro.suite.qwen;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.analysis.Claim;
import repro.base.Source;
import repro.study.Study;
import repro.testing.Cli;
import repro.testing.Given;

class QwenRecordTest {
    @TempDir
    Path folder;

    @Test
    void thePublishedRecordHolds() {
        Cli cli = Cli.run("qwen-b70", "--out", folder.resolve("Größe é")).exits(0);
        assertThat(cli.out()).contains("95.385", "94.431", "91.698", "80.405", "2.653", "no mismatch");
        Path out = folder.resolve("Größe é");
        assertThat(out.resolve("claims.csv"))
                .content()
                .startsWith("claim,published,recomputed,status,note\n")
                .contains("/summary/tok_s_1_100_after_ttft/median,95.384867741895,95.384867741895,recomputed")
                .doesNotContain("unverifiable");
        Stream.of("report.html", "report.md", "tables/requests.csv", "tables/chunks.csv", "tables/tokens.csv")
                .forEach(name -> assertThat(out.resolve(name)).isNotEmptyFile());
        Stream.of("tokens", "rates", "ttft", "chunks", "counting").forEach(name -> {
            assertThat(out.resolve("figures/" + name + ".png")).isNotEmptyFile();
            assertThat(out.resolve("figures/" + name + ".svg")).content().contains("<svg");
        });
    }

    @Test
    void oneAlteredNumberIsNamed() {
        Path file = Given.edited(
                Given.QWEN, folder.resolve("x.json"), json -> Given.set(json, "/rows/3/tok_s_wall_full", 81.0));
        Cli cli = Cli.run("audit", file, "--out", folder.resolve("out")).exits(1);
        assertThat(cli.out()).contains("MISMATCH /rows/3/tok_s_wall_full", "1 mismatch");
    }

    @Test
    void anyAlteredNumberIsNamed() {
        Given.everyChangeIsNamed(Given.QWEN, folder.resolve("x.json"), 60);
    }

    @ParameterizedTest
    @CsvSource({"/rows/0/token_id_offsets_s/200, 0.1", "/rows/0/chunk_offsets_s/7, 1.027", "/rows/0/elapsed_s, 6.5"})
    void anAlteredRawTimeShowsInItsRow(String pointer, double value) {
        Study study =
                Repro.read(Given.edited(Given.QWEN, folder.resolve("x.json"), json -> Given.set(json, pointer, value)));
        assertThat(Given.mismatches(study)).anyMatch(claim -> claim.startsWith("/rows/0/"));
    }

    @Test
    void anAbsentCacheCountFailsTheGate() {
        Study study = Repro.read(Given.edited(
                Given.QWEN,
                folder.resolve("x.json"),
                json -> ((ObjectNode) json.at("/rows/0/usage")).remove("prompt_tokens_details")));
        assertThat(Given.mismatches(study)).contains("/realistic_final_gate/passed");
    }

    @Test
    void anOlderFileIsTimedByChunk() {
        Study study = Repro.read(Given.file(folder.resolve("old.json"), """
                {"run_identity": {}, "realistic_final_gate": {"passed": false, "metric_tokens": 3, "token_timing_source": "openai_stream_content_or_reasoning_delta"},
                 "rows": [{"prompt_id": "a", "chunk_offsets_s": [1, 1.5, 2, 3], "elapsed_s": 3, "completion_tokens": 4, "ttft_s": 1, "tok_s_1_100_after_ttft": 3}],
                 "summary": {"tok_s_1_100_after_ttft": {"median": 3, "stdev": 0}}}
                """));
        assertThat(study.claims()).hasSizeGreaterThan(5);
        assertThat(study.mismatches()).isEmpty();
        assertThat(study.findings()).anyMatch(finding -> finding.title().contains("timed by chunk"));
    }

    @Test
    void aLaterFileHasClassesAndPromotionFailures() {
        Path file = Given.edited(Given.QWEN, folder.resolve("later.json"), json -> {
            json.get("rows")
                    .forEach(row -> ((ObjectNode) row)
                            .put("prompt_class", "all")
                            .put(
                                    "tok_s_1_100_intervals_after_ttft",
                                    0.99 * row.get("tok_s_1_100_after_ttft").asDouble()));
            Given.set(
                    json,
                    "/summary/class_balanced_tok_s_1_100_intervals_after_ttft",
                    Map.of("count", 1, "median", 94.43101906447605, "class_prompt_counts", Map.of("all", 12)));
            ((ObjectNode) json.get("realistic_final_gate"))
                    .put("passed", false)
                    .put("required_distinct_prompt_classes", 5)
                    .putArray("promotion_failures")
                    .add("one class");
        });
        Study study = Repro.read(file);
        assertThat(study.mismatches()).isEmpty();
        assertThat(study.claims())
                .filteredOn(claim -> claim.claim().contains("intervals"))
                .hasSize(15)
                .allMatch(claim -> claim.status() == Claim.Status.RECOMPUTED);
    }

    @Test
    void thePublishersPromptsAreKnownByTheirHashes() {
        Source file = Source.of(Given.outside("realistic-suite-v1.json"));
        assertThat(Prompts.read(file).arePublished()).isTrue();
        assertThat(Prompts.standIn().arePublished()).isFalse();
        assertThat(Prompts.standIn().prompts())
                .extracting(Prompts.Question::id)
                .isEqualTo(Prompts.read(file).prompts().stream()
                        .map(Prompts.Question::id)
                        .toList());
    }
}
