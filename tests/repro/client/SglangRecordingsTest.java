package repro.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.analysis.Claim;
import repro.base.Source;
import repro.study.Study;
import repro.testing.Given;

/** What SGLang 0.5.23 and its bench_serving wrote, unedited, with SmolLM2-135M on a CPU and a stub for the names of sgl_kernel. */
class SglangRecordingsTest {
    private static final Path RECORDINGS = Path.of("tests/fixtures/sglang");

    /** The chat opens with a role alone. Half of the completion's chunks have no text, since their tokens are parts of characters. */
    @ParameterizedTest
    @CsvSource({"chat.sse, You are a helpful AI assistant", "completion.sse, 世界🙂 你好世"})
    void everyTokenOfTheUsageIsTimed(String name, String start) {
        Completion answer = new Recorded()
                .bytes(1, Source.of(RECORDINGS.resolve(name)).bytes())
                .completion();
        assertThat(answer.ok()).isTrue();
        assertThat(answer.text()).startsWith(start);
        assertThat(answer.tokens()).isEqualTo(16);
        assertThat(answer.tokenOffsetsS()).hasSize(16);
        assertThat(answer.timing()).isEqualTo(Completion.Timing.RUNNING_COUNT);
    }

    /** The rows have the server's 156 prompt tokens, and the total has the client's 147. */
    @Test
    void itsTwoCountsOfThePromptsAreNoMismatchButAChangedTotalIs(@TempDir Path folder) {
        Path file = RECORDINGS.resolve("goodput.jsonl");
        assertThat(Given.mismatches(Repro.read(file))).isEmpty();
        Path changed = Given.file(
                folder.resolve("changed.jsonl"),
                Given.text(file).replace("\"total_input_tokens\": 147", "\"total_input_tokens\": 170"));
        assertThat(Given.mismatches(Repro.read(changed))).isNotEmpty();
    }

    @Test
    void itsOwnBenchmarkAuditsCleanFromItsRows() {
        Study study = Repro.read(RECORDINGS.resolve("details.jsonl"));
        assertThat(Given.mismatches(study)).isEmpty();
        assertThat(Claim.withStatus(study.claims(), Claim.Status.RECOMPUTED))
                .extracting(Claim::claim)
                .contains("/total_input_tokens", "/output_throughput", "/median_ttft_ms", "/mean_itl_ms");
    }
}
