package repro.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static repro.compare.Summaries.H100;
import static repro.compare.Summaries.failing;
import static repro.compare.Summaries.point;
import static repro.compare.Summaries.save;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.Repro;
import repro.base.Node;
import repro.report.Figure;
import repro.result.Setup;
import repro.testing.Cli;
import repro.testing.Given;

class ClassroomTest {
    @TempDir
    Path folder;

    @Test
    void aClassIsGroupedByWorkloadWithTheFaultyApart() throws IOException {
        save(folder.resolve("s1.json"), point(laptop("M2", 8), 1, 10));
        save(folder.resolve("s2/summary.json"), point(laptop("M2", 8), 1, 20));
        save(folder.resolve("s3/zip/runs/bench-1/summary.json"), point(laptop("M2", 4), 1, 30));
        save(folder.resolve("s4.json"), point(Setup.UNKNOWN.stated("model", "tiny"), 1, 40));
        save(folder.resolve("s5.json"), point(Setup.UNKNOWN.stated("model", "tiny"), 1, 900));
        save(folder.resolve("other-load.json"), point(H100, 8, 5000));
        save(folder.resolve("failed.json"), failing(point(H100, 1, 7000), 100));
        Given.file(folder.resolve("cut.json"), "{\"format\": \"repro-summary\", ");
        Given.file(folder.resolve("__MACOSX/._s1.json"), "x");
        Files.createDirectories(folder.resolve("empty"));
        Files.createDirectories(folder.resolve("old-release"));
        Files.copy(Path.of("tests/fixtures/format-1/tts-pilot/record.json"), folder.resolve("old-release/record.json"));

        Path out = folder.resolve("picture");
        Node json = Cli.run("compare", folder, "--out", out, "--json").exits(0).json();
        assertThat(json.get("groups").list())
                .map(group -> group.get("runs").list().size())
                .containsExactly(5, 1, 1);
        assertThat(json.at("/groups/0/runs").list())
                .map(run -> run.get("name").text())
                .containsExactly("s1", "s2", "s3", "s4", "s5");
        assertThat(json.at("/groups/0/median/output_throughput").number()).isEqualTo(30);
        assertThat(json.at("/groups/0/fair_sets").list()).map(Node::texts).containsExactly(List.of("s1", "s2"));
        assertThat(json.get("apart").list())
                .map(one -> one.get("name").text() + " " + one.get("status").text())
                .containsExactly("failed invalid", "cut unreadable", "empty unreadable");
        assertThat(Given.text(out.resolve("figures/workload-1-by-output-throughput.svg")))
                .contains(">s5<", ">median<");
        assertThat(Repro.classroom(folder).toString())
                .as("its own report is no hand-in")
                .startsWith("7 runs of 3 workloads, 1 invalid, 2 unreadable");
    }

    @Test
    void twoHundredSweepsAreAllCountedWhateverTheOrderOfTheirPoints() {
        for (int i = 1; i <= 200; i++) {
            Setup setup = laptop("CPU " + i % 20, 8);
            if (i % 2 == 0) {
                save(folder.resolve(i + ".json"), point(setup, 4, 3 * i), point(setup, 1, i));
            } else {
                save(folder.resolve(i + ".json"), point(setup, 1, i), point(setup, 4, 3 * i));
            }
        }
        Classroom classroom = Repro.classroom(folder);
        assertThat(classroom.table("workload-1").stringColumn("name").asList())
                .hasSize(200)
                .startsWith("200", "199", "198");
        assertThat(classroom.table("workload-1").stringColumn("fair_set").countUnique())
                .isEqualTo(20);
        assertThat(classroom.figures())
                .map(Figure::title)
                .startsWith(
                        "The median output throughput with 4 at once is 301.5 tokens/s, and the highest is 200 times the lowest",
                        "Everyone's output throughput over the sweep");
    }

    @Test
    void oneResultOrAnEmptyFolderIsRefused() {
        Cli.run("compare", "tests/fixtures/format-1/qwen-b70").refuses("is one result");
        Cli.run("compare", Given.QWEN).refuses("is one result");
        Cli.run("compare", folder).refuses("holds no run folder");
    }

    private static Setup laptop(String cpu, int cores) {
        return Setup.UNKNOWN
                .stated("gpu", "none")
                .stated("model", "tiny")
                .stated("cpu", cpu)
                .stated("cores", "" + cores);
    }
}
