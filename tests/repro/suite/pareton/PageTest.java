package repro.suite.pareton;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.analysis.Claim;
import repro.base.Disk;
import repro.study.Study;
import repro.testing.Cli;
import repro.testing.Given;

class PageTest {
    private static final String PAGE = Given.text(Given.PAGE);

    @TempDir
    Path folder;

    @Test
    void allButTheScoreChecksOut() {
        Study page = Repro.published("pareton");
        assertThat(page.answer()).contains("0.4875", "48.7%", "1.95 times", "cannot be recomputed", "no mismatch");
        assertThat(Claim.withStatus(page.claims(), Claim.Status.UNVERIFIABLE))
                .extracting(Claim::claim)
                .containsExactly("score", "settled_in");
        assertThat(page.claims())
                .extracting(Claim::claim)
                .contains(
                        "stages",
                        "score_shown",
                        "patch_hash",
                        "image_tag",
                        "image_digest",
                        "payment_block",
                        "patch_size")
                .filteredOn(claim -> claim.startsWith("surface:"))
                .hasSize(14);
    }

    @Test
    void itReadsTheSameHoweverItWasSaved() {
        List<Claim> clean = Repro.published("pareton").claims();
        for (String text : List.of(
                "\uFEFF" + PAGE.replace("\n", "\r\n"),
                PAGE.replace("\n", "\r"),
                PAGE.replace("\n", " \n\n  "),
                PAGE.replace(" of ", "\u00A0of\u00A0"))) {
            assertThat(read(text).claims())
                    .extracting(claim -> claim.claim() + claim.status())
                    .isEqualTo(clean.stream()
                            .map(claim -> claim.claim() + claim.status())
                            .toList());
        }
        Disk.write(folder.resolve("wide.txt"), PAGE.getBytes(StandardCharsets.UTF_16));
        Cli.run("audit", folder.resolve("wide.txt")).refuses("save it as UTF-8");
    }

    @ParameterizedTest
    @CsvSource({
        "'0.4875\n0 is', '0.4975\n0 is', score_shown",
        "engine:5085, engine:6085, image_tag",
        "9103308, 9103399, payment_block",
        "48248, 9948248, patch_size",
        "python/sglang/srt/environ.py, python/sglang/test/x.py, surface:python/sglang/test/x.py",
        "6/6, 5/6, stages_intake"
    })
    void anAlteredFactIsNamed(String from, String to, String claim) {
        assertThat(Given.mismatches(read(PAGE.replace(from, to)))).containsExactly(claim);
    }

    @Test
    void anUnfinishedSubmissionHasNoScore() {
        Study page = read(halted("Applied", ""));
        assertThat(page.answer()).contains("no score", "'Applied' after 5 of 12", "no mismatch");
        assertThat(page.figures()).isEmpty();
    }

    @Test
    void aRejectedOneGivesItsReason() {
        Path file = Given.file(
                folder.resolve("page"), halted("Rejected", "Rejected\ndenied path\n{\n\"reason\": \"denied path\"\n}"));
        assertThat(Cli.run("audit", file, "--json", "--out", folder.resolve("out"))
                        .exits(0)
                        .json()
                        .get("answer")
                        .text())
                .contains("'Rejected'", "because: denied path");
    }

    private static String halted(String state, String end) {
        return "Stage\n" + state + "\n5 of 12 stages\nRound score\n—\n5/12 stages\nIntake & gates\n5/6"
                + PAGE.substring(PAGE.indexOf("Patch hash"), PAGE.indexOf("Public API")) + "Build\n0/3Round\n0/3" + end;
    }

    private Study read(String text) {
        return Repro.read(Given.file(folder.resolve("page"), text));
    }
}
