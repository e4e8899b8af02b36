package repro.lesson;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.base.Node;
import repro.study.Outcome;
import repro.testing.Given;

/** Lesson 7, with other tables than its own. */
class LessonPasteTest {
    private static final String LLAMA_BENCH = """
            | model | size | params | backend | ngl | test | t/s |
            | --- | ---: | ---: | --- | --: | ---: | ---: |
            | llama 7B Q4_0 | 3.56 GiB | 6.74 B | CUDA | 99 | tg128 | 131.25 ± 0.40 |
            | llama 7B Q4_0 | 3.56 GiB | 6.74 B | CUDA | 99 | pp512 | 5432.10 ± 12.30 |
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '@', textBlock = """
            Llama 3 70B in FP16 generates 70 tok/s on one RTX 4090.      @ 70B in FP16 generates 700 tok/s @ decode_tok_s: 70
            GPU;Decode (tok/s)~RTX 4090;95,5~RTX 3090;80,1               @ 4090;955,0                      @ decode_tok_s: 95.5
            Users,Output tok/s~8,159.21~16,300.5                         @ 8,1592.10                       @ max_concurrency: 8
            |Users|Output tok/s|~|-|-|~|64|2,400.5|~|128|3,100.0|        @ |64|24005.0|                    @ max_concurrency: 64
            """)
    void aSpeedIsForgedWhereItStandsAndItsClaimReadsBack(String lines, String forged, String claimed) {
        String text = lines.replace('~', '\n');
        Quote quote = Quote.of(audit("table", text), 1);
        assertThat(quote.forged(text, 10)).contains(forged);
        assertThat(quote.claim()).contains(claimed);
        assertThat(Quote.of(audit("claim", quote.claim()), 1).claim()).isEqualTo(quote.claim());
    }

    @Test
    void aLoadIsCutToFitAndARowMustExist() {
        Outcome audit =
                audit("claim", "points: [{output_throughput: 9, max_concurrency: 64, input_len: 16, output_len: 512}]");
        assertThat(Quote.of(audit, 1).flagsToFit(4, 32, 8)).isEqualTo(" --max-concurrency 4 --random-output-len 8");
        assertThatThrownBy(() -> Quote.of(audit, 2)).hasMessageContaining("1 speed");
    }

    @Test
    void aRefusalNamesNoPageThatAStudentLacks() {
        assertThatThrownBy(() -> audit("words", "| Model | Score |\n|-|-|\n| A | 3 |\n"))
                .satisfies(
                        refusal -> assertThat(Mistake.thrown(refusal.getClass().getName(), refusal.getMessage()))
                                .hasMessageNotContaining("docs/"));
    }

    @Test
    @Tag("slow")
    void theWholeLessonIsAboutWhatWasPasted() {
        String paste =
                "C:\\users\\u00zz \"\"\" 'it' %s $1 */ 🌊\n%time\n" + "Words.\n".repeat(10_000) + "\n" + LLAMA_BENCH;
        List<LessonStep> steps = Stream.concat(
                        new Lesson("7", Given.json(Path.of("notebooks", Handouts.LESSONS.get(6))))
                                .topToBottom().stream()
                                        .map(step ->
                                                step.code().replaceAll("(?s)(?<=^%%writefile my-table.txt\n).*", "")),
                        Stream.of("pasted"))
                .map(code -> code.startsWith("%%") ? code + paste : code)
                .map(code -> new LessonStep(
                        LessonStep.Kind.IN_ORDER, code.lines().findFirst().orElse(""), code, Optional.empty()))
                .toList();
        List<Node> played = new LessonCheck(Jupyter.install()).play("paste", steps, 0);
        assertThat(LessonCheck.faults(steps, played, 0)).isEmpty();
        List<String> printed = played.stream()
                .map(step -> LessonStep.printed(step.get("outputs").list()))
                .toList();
        assertThat(printed.getLast()).startsWith(paste);
        assertThat(printed.stream().limit(printed.size() - 1).collect(Collectors.joining()))
                .contains("1312.50 ± 0.40", "decode_tok_s: 131.25", "The table's decoding speed is 131.25")
                .doesNotContain("output throughput is 1.76 ", "output_throughput: 1.76", "1968.17");
    }

    private Outcome audit(String name, String text) {
        return Repro.run(
                "audit",
                Given.file(folder.resolve(name + ".txt"), text).toString(),
                "--out",
                folder.resolve(name).toString());
    }
}
