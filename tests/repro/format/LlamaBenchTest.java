package repro.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import repro.Repro;
import repro.base.Source;
import repro.format.llamabench.LlamaBench;
import repro.result.Point;
import repro.result.Setup;
import repro.study.Study;
import repro.testing.Given;

/** llama-bench's four formats. The fixtures are four runs of one command on a busy machine. */
class LlamaBenchTest {
    private static final String TABLE = """
            ggml_cuda_init: found 1 CUDA devices:
              Device 0: NVIDIA L4, compute capability 8.9, VMM: yes
            | model         |     size | params | backend | ngl | fa | test   |           t/s |
            | ------------- | -------: | -----: | ------- | --: | -: | ------ | ------------: |
            | llama 7B Q4_0 | 3.56 GiB | 6.74 B | CUDA    |  99 |  0 | tg 128 |  50.00 ± 0.10 |
            | llama 7B Q4_0 | 3.56 GiB | 6.74 B | CUDA    |  99 |  1 | tg 128 |  55.50 ± 0.20 |

            build: abc1234 (4000)
            """;

    static String fixture(String format) {
        return Given.text(Path.of("tests/fixtures/llama-bench/smollm2." + format));
    }

    private static Study read(String text) {
        return Study.of(List.of(new LlamaBench().read(Source.of("bench", text))));
    }

    private static List<Point> points(String text) {
        return read(text).result().points();
    }

    @Test
    void eachFormatGivesTheSameTestsAndEachTestIsOneRun() {
        for (String format : List.of("md", "json", "jsonl", "csv")) {
            Study study = Repro.read(Path.of("tests/fixtures/llama-bench/smollm2." + format));
            assertThat(study.result().points())
                    .allMatch(point -> point.runs().size() == 1)
                    .extracting(point -> point.json().get("test").asText())
                    .containsExactly("pp16", "tg4", "pp8+tg2", "pp16 @ d8", "tg4 @ d8", "pp8+tg2 @ d8");
            assertThat(study.result().setup().value(Setup.ENGINE_FLAGS))
                    .as(format)
                    .isEqualTo("-t 1");
            assertThat(study.mismatches()).isEmpty();
        }
        assertThat(points(fixture("md")).getFirst().value("tokens_per_s")).isEqualTo(4.07);
        assertThat(points(fixture("csv")).getFirst().value("tokens_per_s")).isEqualTo(4.734908);
    }

    @Test
    void aSpreadsheetsRowOfTotalsIsNoTest() {
        assertThat(points("model_type;n_prompt;n_gen;avg_ts\nllama;0;128;50,5\nllama;512;0;900\n;512;128;950\n"))
                .hasSize(2);
    }

    @Test
    void aDamagedTestIsNamed() {
        assertThat(points(TABLE.replace("50.00", "1,568.07")).getFirst().value("tokens_per_s"))
                .isEqualTo(1568.07);
        assertThat(Texts.ids(read(TABLE.replace("50.00", "50,00")))).contains("skipped-tests");
        assertThat(Texts.ids(read(fixture("jsonl").replaceFirst("}", ",}")))).contains("skipped-tests");
    }

    @Test
    void separateInvocationsAreRepeats() {
        for (String format : List.of("md", "json", "jsonl", "csv")) {
            assertThat(points(fixture(format).repeat(3)))
                    .as(format)
                    .hasSize(6)
                    .allMatch(point -> point.runs().size() == 3);
        }
        assertThat(points(TABLE + "\nAfter the patch:\n" + TABLE)).hasSize(4);
        assertThat(points(TABLE + TABLE.replace("4000", "4001"))).hasSize(4);
        assertThat(points(TABLE.replaceAll("build.*", "").repeat(2))).hasSize(4);
        assertThat(points("$ llama-bench -ot a=CPU\n" + TABLE + "$ llama-bench -ot b=CPU\n" + TABLE))
                .hasSize(4);
        assertThat(points(TABLE.replace("|  1 |", "|  0 |"))).hasSize(2);
    }

    @Test
    void theLogGivesTheGpuAndTheBuildAndAVariedFlagMakesPoints() {
        for (String text : List.of(
                TABLE,
                TABLE.replace("±", "┬▒"),
                TABLE.replaceAll("(?m)^", "job-1 | "),
                TABLE.replaceAll("(?m)^", "> "))) {
            assertThat(read(text).result().setup().value(Setup.GPU)).isEqualTo("NVIDIA L4");
            assertThat(read(text).result().setup().value(Setup.ENGINE)).isEqualTo("llama.cpp b4000");
            assertThat(points(text))
                    .extracting(point -> point.setup().value(Setup.ENGINE_FLAGS) + ": " + point.value("tokens_per_s"))
                    .containsExactly("-fa 0: 50.0", "-fa 1: 55.5");
        }
    }

    @Test
    void aListThatACrashLeftOpenIsReadAsFarAsItGoes() {
        String json = fixture("json");
        assertThat(points("load_backend: {loaded}\n" + json.substring(0, json.lastIndexOf("avg_ns"))))
                .hasSize(5);
    }

    @Test
    void aRateThatItsSamplesDoNotGiveIsAMismatchAndIsCorrected() {
        String jsonl = fixture("jsonl");
        Study study = read(jsonl.replaceFirst("\"avg_ts\": ", "\"avg_ts\": 1"));
        assertThat(Given.mismatches(study)).containsExactly("/0/avg_ts");
        assertThat(study.result().points().getFirst().value("tokens_per_s"))
                .isCloseTo(points(jsonl).getFirst().value("tokens_per_s"), within(1e-6));
    }

    @Test
    void publishedFiles() {
        assertThat(List.of("md", "json", "jsonl"))
                .map(format -> Repro.read(Given.outside("results/llama-bench." + format)))
                .allMatch(study -> study.mismatches().isEmpty())
                .flatMap(study -> study.result().points())
                .map(point -> point.workload().load() + " " + point.value("tokens_per_s") + " x"
                        + point.runs().size())
                .containsExactly(
                        "pp512 568.07 x1",
                        "tg128 3.37 x1",
                        "pp512 207.290191 x1",
                        "tg128 38.361456 x1",
                        "tg128 192.744119 x1");
    }
}
