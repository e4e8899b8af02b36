package repro.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import repro.base.Failure;
import repro.base.Source;
import repro.format.claim.ClaimFile;
import repro.format.claim.ClaimWriter;
import repro.format.console.ConsoleLog;
import repro.format.inferencex.InferenceX;
import repro.format.llamabench.LlamaBench;
import repro.format.pages.Corrections;
import repro.format.pages.PageFormat;
import repro.result.Point;
import repro.study.Format;
import repro.study.Study;

/** Damages each text format at random. A reader may refuse what comes of it, in one line, and may do nothing worse. */
class TextFuzzTest {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 700);

    private static final List<Format> FORMATS = List.of(
            new ConsoleLog(), new LlamaBench(), new InferenceX(), new ClaimFile(), new PageFormat(Corrections.none()));

    private static final List<String> PIECES = List.of(
            "\n",
            "\r",
            "\t",
            " ",
            "\\",
            "\"",
            "'",
            "|",
            ",",
            ":",
            "-",
            "{",
            "}",
            "[",
            "]",
            "(",
            ")",
            "\0",
            "\033[",
            "±",
            "İ",
            "0",
            "-1",
            "1e999",
            "99999999999999999999",
            "NaN",
            "inf",
            "null",
            "&a ",
            "*a ",
            "!!binary ",
            "--",
            "$X",
            "%s",
            "Namespace(",
            "vllm serve ",
            "Serving Benchmark Result",
            "=".repeat(50),
            "points:",
            "--model");

    @Test
    @Timeout(600)
    void noDamageCrashesAReader() {
        List<String> samples = List.of(
                "vllm serve acme/small --port 1\n" + Texts.COMMAND + Texts.vllm() + Texts.vllm(8, 300, 50),
                "Namespace(num_prompts=40, disable_ignore_eos=False, dataset_name='random', x={1: (2, 3)})\n"
                        + Texts.SGLANG,
                LlamaBenchTest.fixture("md"),
                LlamaBenchTest.fixture("csv"),
                LlamaBenchTest.fixture("jsonl"),
                InferenceXTest.ROWS,
                "# Qwen3-8B on 2x H100\n\n| Batch | Prefill (tok/s) | Decode tok/s |\n|---|---|---|\n| 1 | 9,100 | 80-90 |\n| 8 | 1.2k | 500 ± 3 |\n"
                        + "<table><tr><th>GPU<th colspan=2>t/s<tr><td>A100<td>67 / 85<td>OOM</table>\n\n"
                        + "eval count: 32 token(s)\neval duration: 314.164518ms\neval rate: 101.86 tokens/s\n",
                ClaimFileTest.CLAIM);
        Random random = new Random(1);
        int read = 0;
        for (int round = 0; round < ROUNDS; round++) {
            String text = damage(samples.get(round % samples.size()), random);
            try {
                read += readByEach(Source.of("fuzz", text));
            } catch (RuntimeException e) {
                throw new AssertionError("round " + round + " crashed on:\n" + text, e);
            }
        }
        assertThat(read).isBetween(ROUNDS / 3, ROUNDS);
    }

    private static int readByEach(Source source) {
        int read = 0;
        for (Format format : FORMATS) {
            // A format is also read when it does not fit, as --format would have it.
            format.fit(source);
            try {
                Study study = Study.of(List.of(format.read(source)));
                assertThat(study.answer()).isNotBlank();
                List<Point> again = new ClaimFile()
                        .read(Source.of("written", ClaimWriter.yaml(study.result(), "fuzz")))
                        .result()
                        .points();
                assertThat(again).hasSameSizeAs(study.result().points());
                read = 1;
            } catch (Failure refusal) {
                assertThat(refusal.getMessage())
                        .as(source.text())
                        .startsWith("fuzz: ")
                        .hasLineCount(1);
            }
        }
        return read;
    }

    private static String damage(String sample, Random random) {
        StringBuilder text = new StringBuilder(sample);
        for (int edits = 1 + random.nextInt(4); edits > 0 && text.length() > 1; edits--) {
            int from = random.nextInt(text.length());
            int to = Math.min(text.length(), from + random.nextInt(random.nextBoolean() ? 6 : 200));
            switch (random.nextInt(8)) {
                case 0 -> text.setLength(from);
                case 1, 2 -> text.delete(from, to);
                case 3 -> text.insert(random.nextInt(text.length()), text.substring(from, to));
                default -> text.replace(from, Math.min(to, from + 6), PIECES.get(random.nextInt(PIECES.size())));
            }
        }
        return text.toString();
    }
}
