package repro.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Node;
import repro.testing.Given;

/** The ways in which people make tables, and what must not be taken for a speed. */
class TablesTest {
    private static final List<String> TWO_CARDS =
            List.of("decode 127.7: RTX 4090, Llama-3-8B", "decode 1111.7: H100, Llama-3-8B");

    private Audits pages;

    @BeforeEach
    void inAFolder(@TempDir Path folder) {
        pages = new Audits(folder);
    }

    @Test
    void oneTableInEachFormGivesTheSamePoints() {
        for (String page : List.of(
                "| GPU | Model | Decode tok/s |\n|---|---|---|\n| RTX 4090 | Llama-3-8B | **127.7** |\n| H100 | Llama-3-8B | 1,111.7 ± 3 |\n",
                "\uFEFFGPU,Model,Decode tok/s\r\nRTX 4090,Llama-3-8B,127.7\r\nH100,Llama-3-8B,\"1,111.7\"\r\n",
                "My results,,\n,,\nGPU,Model,Decode tok/s\n\"RTX\n4090\",Llama-3-8B,127.7\nH100,Llama-3-8B,\"1 111,7\"\n",
                "GPU\tModel\tDecode tok/s\nRTX 4090\tLlama-3-8B\t127.7\nH100\tLlama-3-8B\t1111.7\n",
                "GPU;Model;Decode tok/s\nRTX 4090;Llama-3-8B;127,7\nH100;Llama-3-8B;1111,7\n",
                "GPU       Model       Decode tok/s\nRTX 4090  Llama-3-8B  127.7\nH100      Llama-3-8B  1111.7\n",
                "| 显卡 | 模型 | 解码速度 (tokens/s) |\n|---|---|---|\n| RTX 4090 | Llama-3-8B | 127.7 |\n| H100 | Llama-3-8B | 1111.7 |\n",
                "| GPU | Model | Decode |\n|---|---|---|\n| RTX 4090 | Llama-3-8B | 127.7 t/s |\n| H100 | Llama-3-8B | 1111.7 t/s |\n",
                "Decode speed in tokens/s:\n\n| Model | RTX 4090 | H100 |\n|---|---|---|\n| Llama-3-8B | 127.7 | 1111.7 |\n",
                "| GPU | RTX 4090 | H100 |\n|---|---|---|\n| Model | Llama-3-8B | Llama-3-8B |\n| Decode tok/s | 127.7 | 1111.7 |\n",
                """
                <table><tr><th>GPU</th><th>Model</th><th>Decode tok/s</th></tr>
                <tr><td>RTX 4090</td><td rowspan="2">Llama-3-8B</td><td>127.7</td></tr>
                <tr><td>H100</td><td><b>1111.7</b></td></tr></table>
                """,
                """
                [{"gpu": "RTX 4090", "model": "Llama-3-8B", "decode_tok_s": 127.7},
                 {"decode_tok_s": 1111.7, "model": "Llama-3-8B", "gpu": "H100"}]
                """)) {
            assertThat(pages.read(page)).as(page).isEqualTo(TWO_CARDS);
        }
    }

    @Test
    void aFactFromAHeadingIsInferredAndQuoted() {
        List<Node> points = pages.points("""
                # Qwen2.5-7B

                ## 2x RTX 3090

                | Quant | Prompt t/s | Generation t/s |
                |---|---|---|
                | Q8_0 | 3000 | 80 |

                ## M2 Ultra

                | Quant | Prompt t/s | Generation t/s |
                |---|---|---|
                | Q8_0 | 1000 | 60 |
                """);
        assertThat(points)
                .map(point -> point.at("/setup/hardware").text() + " "
                        + point.at("/setup/model").text() + " "
                        + point.get("line").integer())
                .containsExactly("RTX 3090 Qwen2.5-7B 7", "M2 Ultra Qwen2.5-7B 13");
        assertThat(points.getFirst().at("/setup/devices").integer()).isEqualTo(2);
        assertThat(points.getFirst().at("/inferred/hardware").text()).contains("2x RTX 3090");
        assertThat(points.getFirst().at("/inferred/precision").exists()).isFalse();
    }

    @Test
    void bothEndsOfARangeArePointsAndACellWithoutASpeedIsNamed() {
        String page = "| Model | Decode tok/s |\n|---|---|\n| Llama-3-8B | 40-45 |\n| Llama-3-70B | OOM |\n";
        assertThat(pages.speeds(page)).containsExactly("decode 40", "decode 45");
        assertThat(Given.text(pages.out().resolve("tables/unread.csv"))).contains("4,", "OOM");
    }

    @Test
    void theLoadTellsAllStreamsFromOne() {
        assertThat(pages.speeds("| Concurrency | tok/s |\n|---|---|\n| 1 | 100 |\n| 8 | 700 |\n| 64 | 3100 |\n"))
                .containsExactly("output 100", "output 700", "output 3100");
        assertThat(pages.speeds("| Model | tok/s |\n|---|---|\n| Llama-3-8B | 100 |\n"))
                .containsExactly("unclear 100");
    }

    @Test
    void sizesScoresAndSpeedUpsAreNoSpeeds() {
        assertThat(pages.speeds("""
                        | Model | Size (GB) | MMLU | Speed-up | tok/s/W | Decode tok/s |
                        |---|---|---|---|---|---|
                        | Llama-3-8B | 4.9 | 66.6 | 1.8x | 0.4 | 120 |
                        """)).containsExactly("decode 120");
        pages.audit("| Model | MMLU | Memory (GB) |\n|---|---|---|\n| Llama-3-8B | 66.6 | 16 |\n")
                .refuses("no speed was read");
        assertThat(pages.audit("| Model | Result |\n|---|---|\n| Llama-3-8B | 66.6 |\n")
                        .err())
                .contains("Result");
    }

    @Test
    void aHeadMayCountInThousandsAndAnotherUnitIsNamed() {
        String page = "| Model | %s | Decode (tokens/min) |\n|---|---|---|\n| Llama-3-8B | 9.1 | 3000 |\n";
        for (String head : List.of("Prefill (k tok/s)", "Prefill (Ktok/s)", "Prefill (10³ tokens/s)")) {
            assertThat(pages.speeds(page.formatted(head))).containsExactly("prefill 9100");
        }
        assertThat(pages.speeds(page.formatted("Prefill 4k tok/s"))).containsExactly("prefill 9.1");
        assertThat(Given.text(pages.out().resolve("tables/unread.csv"))).contains("tokens/min");
    }

    @Test
    void pointsSeparateThousandsBesideDecimalCommas() {
        assertThat(pages.speeds("GPU;Prefill tok/s;Decode tok/s\nRTX 3060;1.650;52,3\n"))
                .containsExactly("decode 52.3, prefill 1650");
    }

    @Test
    void wordsBeforeAHeadsFirstBarShiftNoColumn() {
        assertThat(pages.read("Results: " + Audits.CARDS)).isEqualTo(pages.read(Audits.CARDS));
    }

    @Test
    void aColumnCanBeCorrected() {
        String page = "| Card | Result |\n|---|---|\n| RTX 4090 | 66.6 |\n";
        assertThat(pages.speeds(page, "--column", "Result=decode_tok_s")).containsExactly("decode 66.6");
        assertThat(pages.speeds(Audits.CARDS, "--column", "Decode (tok/s)=output_throughput"))
                .contains("output 127.7");
        pages.audit(Audits.CARDS, "--column", "Decod=ignore").refuses("no table of a page has the head");
        pages.audit(Audits.CARDS, "--column", "GPU=colour").refuses("should be HEAD=KEY");
    }

    @Test
    void aSentenceIsReadOnlyIfItNamesOneOfEach() {
        assertThat(pages.read("I get 45 t/s with Llama 3 8B Q4_K_M on my RTX 3060."))
                .containsExactly("unclear 45: RTX 3060, Llama 3 8B, Q4_K_M");
        pages.audit("I get 45 t/s with Llama 3 8B on my RTX 3060 and 120 t/s on an RTX 4090.")
                .refuses("no speed was read");
        pages.audit("I get 45 t/s with Llama 3 8B.").refuses("no speed was read");
    }

    @Test
    void aPagePastALimitIsRefused() {
        pages.audit("<html>" + "<div>".repeat(5000) + "<table><tr><td>1 tok/s</table>")
                .refuses("nested deeper");
        pages.audit("<table>" + "<tr><td colspan=999 rowspan=999>1 tok/s".repeat(50) + "</table>")
                .refuses("more than the limit");
        pages.audit(Audits.CARDS + "word\n".repeat(100_000)).refuses("100000 lines");
        pages.audit(Audits.CARDS + "word word word\n".repeat(1_200_000)).refuses("limit of 16 MiB");
    }

    @Test
    void aPagesTextStaysText() {
        pages.audit("Set-up,Model,Decode tok/s\n<img src=x onerror=f()>,Llama-3-8B,50\n=cmd(1),Llama-3-8B,60\n")
                .exits(0);
        assertThat(Given.text(pages.out().resolve("report.html"))).doesNotContain("<img src=x");
        assertThat(Given.text(pages.out().resolve("tables/points.csv")))
                .contains("cmd(1)")
                .doesNotContainPattern("(?m)(^|,)\"?=cmd");
    }
}
