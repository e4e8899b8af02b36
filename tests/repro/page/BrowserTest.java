package repro.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Programs;
import repro.testing.Cli;
import repro.testing.Given;

/** Each kind of report in Chromium, as a laptop and a phone show it. The checks are in inspect-report.js. */
@Tag("slow")
class BrowserTest {
    private static final String INSPECTION = Given.text(Path.of("tests/fixtures/inspect-report.js"));

    @TempDir
    Path folder;

    private final List<String> names = new ArrayList<>();

    @Test
    void noReportOverflowsHasSmallTextOrADeadLink() throws Exception {
        assumeTrue(Programs.find("chromedriver").isPresent(), "chromedriver is not installed");
        Cli.run("all", "--out", folder).exits(0);
        names.add("index.html");
        Stream.of("qwen-b70", "vllm-load", "tts-pilot", "pareton").forEach(this::report);
        for (String suite :
                List.of("qwen-b70", "vllm-load", "tts-pilot", "pareton", "sweep", "search", "rerun", "vary")) {
            Path run = Files.createDirectories(report("live-" + suite));
            for (String file : List.of("run.json", "journal.jsonl")) {
                Files.copy(Path.of("tests/fixtures/format-1", suite, file), run.resolve(file));
            }
            Cli.run("resume", run).exits(0);
        }
        Cli.run(
                        "expect",
                        "--hardware",
                        "4090",
                        "--model",
                        "Qwen3-8B",
                        "--precision",
                        "Q4_K_M",
                        "--out",
                        report("expect"))
                .exits(0);
        Cli.run(
                        "audit",
                        Given.file(
                                folder.resolve("page.txt"), "Llama 3 70B in FP16 generates 95 tok/s on one RTX 4090."),
                        "--out",
                        report("page"))
                .exits(0);
        Path vllm = Path.of("tests/fixtures/peers/vllm.jsonl");
        Cli.run("audit", vllm, "--out", report("audit")).exits(0);
        Cli.run("audit", vllm, Given.QWEN, "--out", report("audit-table")).exits(0);
        Cli.run("compare", Given.LOAD, Given.LOAD, "--out", report("compare")).exits(0);
        Cli.run(
                        "compare",
                        vllm,
                        vllm,
                        vllm,
                        "--names",
                        "first,second,a third with a long name",
                        "--out",
                        report("lineup"))
                .exits(0);
        Cli.run("compare", vllm, vllm, "--gate", "--out", report("gate")).exits(0);
        Files.createDirectories(folder.resolve("hand-ins"));
        for (int student = 0; student < 40; student++) {
            Files.copy(vllm, folder.resolve("hand-ins/student-" + student + ".jsonl"));
        }
        Cli.run("compare", folder.resolve("hand-ins"), "--out", report("class")).exits(0);
        Samples.report("A name with a long_unbroken_word_" + "x".repeat(60) + " 日本")
                .write(report("awkward"));

        List<String> faults = new ArrayList<>();
        try (Browser browser = new Browser(folder.resolve("profile"))) {
            for (String name : names) {
                for (int[] screen : new int[][] {{1280, 800}, {390, 844}}) {
                    browser.open(folder.resolve(name), screen[0], screen[1]);
                    browser.run(INSPECTION)
                            .forEach(fault -> faults.add(name + " at " + screen[0] + ": " + fault.asText()));
                }
            }
            assertThat(faults).isEmpty();

            // The inspection does see a fault where there is one.
            String html = Given.text(folder.resolve("pareton/report.html"));
            browser.open(
                    Given.file(
                            folder.resolve("spoilt.html"),
                            html.replace("font-size=\"12.5", "font-size=\"8")
                                    .replaceAll("matrix\\(1,0,0,1,[\\d.]+", "matrix(1,0,0,1,50")
                                    .replace("id=\"about\"", "style=\"width:900px\"")),
                    390,
                    844);
            assertThat(browser.run(INSPECTION).toString())
                    .contains(
                            "small text: baseline",
                            "small text: an outline",
                            "overlap: an outline",
                            "dead link #about",
                            "scrolls sideways");
        }
    }

    private Path report(String name) {
        names.add(name + "/report.html");
        return folder.resolve(name);
    }
}
