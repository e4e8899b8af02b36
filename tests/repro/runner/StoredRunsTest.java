package repro.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.Repro;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;

/** Run folders of every format ever released must open, whole. The fixtures are never regenerated. */
class StoredRunsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "qwen-b70",
                "vllm-load",
                "tts-pilot",
                "pareton",
                "sweep",
                "search",
                "vary",
                "rerun",
                "rerun-suite"
            })
    void aFolderOfFormat1OpensAndFoldsToTheSameRecord(String suite) throws IOException {
        Path stored = Path.of("tests/fixtures/format-1", suite);
        assertThat(Repro.read(stored.resolve("record.json")).mismatches()).isEmpty();
        copy(stored);
        Cli.run("resume", folder).exits(0);
        assertThat(folder.resolve("journal.jsonl")).hasSameBinaryContentAs(stored.resolve("journal.jsonl"));
        assertThat(Given.json(folder.resolve("record.json"))
                        .json()
                        .equals(Given.json(stored.resolve("record.json")).json()))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sweep", "search", "vary", "rerun", "rerun-suite"})
    void aSummaryOfVersion1HoldsWhatItsFolderDoes(String name) throws IOException {
        Path stored = Path.of("tests/fixtures/format-1", name);
        Node released = Given.json(stored.resolve("summary.json"));
        copy(stored);
        Cli.run("resume", folder).exits(0);
        Node written = Given.json(folder.resolve("summary.json"));
        for (String place : List.of(
                "/workload_sha256",
                "/setup",
                "/points/*/workload",
                "/points/*/setup",
                "/points/*/headlines",
                "/points/*/repeats/*/metrics/*")) {
            released.matching(place)
                    .forEach(value -> assertThat(written.at(value.pointer()).json())
                            .as(value.pointer())
                            .isEqualTo(value.json()));
        }
        assertThat(Cli.run("audit", stored.resolve("summary.json"), "--json", "--out", folder.resolve("a"))
                        .exits(0)
                        .json()
                        .get("points")
                        .json())
                .isEqualTo(Cli.run("audit", stored, "--json", "--out", folder.resolve("b"))
                        .exits(0)
                        .json()
                        .get("points")
                        .json());
    }

    @Test
    void aReleasedClaimFileOpens() {
        assertThat(Repro.read(Path.of("tests/fixtures/format-1/claim.yaml")).number("ttft_ms"))
                .isCloseTo(174.8575, within(1e-9));
    }

    @Test
    @Tag("installed")
    void anInterruptedRerunIsFinishedAndJudgedByItsStoredReference() throws IOException {
        copy(Path.of("tests/fixtures/format-1/rerun"));
        String journal = Given.text(folder.resolve("journal.jsonl"));
        String kept = journal.substring(0, journal.lastIndexOf("\"type\":\"request\""));
        Given.file(folder.resolve("journal.jsonl"), kept);
        Node json = Cli.run("resume", folder, "--json").json();
        assertThat(Given.text(folder.resolve("journal.jsonl"))).startsWith(kept);
        assertThat(json.at("/points/0/repeats").integer()).isEqualTo(2);
        assertThat(json.matching("/ratios/*/published")).anyMatch(value -> Math.abs(value.number() - 174.8575) < 1e-9);
    }

    @Test
    void runsOnUnlikeGpusAreNotPooledSilently() throws IOException {
        copy(Path.of("tests/fixtures/format-1/vllm-load"));
        Given.file(
                folder.resolve("journal.jsonl"),
                Given.text(folder.resolve("journal.jsonl")).replaceFirst("\"gpu\":\"none\"", "\"gpu\":\"Card A\""));
        Cli cli = Cli.run("resume", folder, "--json").exits(0);
        assertThat(cli.findings()).contains("unlike GPUs", "Card A and none");
        assertThat(cli.json().get("answer").text()).contains("not-comparable", "mix of GPUs");
    }

    @Test
    void theReportSetsTheRooflineAndTheClientsShareBesideWhatWasMeasured() throws IOException {
        copy(Path.of("tests/fixtures/format-1/qwen-b70"));
        Given.file(
                folder.resolve("journal.jsonl"),
                Given.text(folder.resolve("journal.jsonl"))
                        .replaceFirst("\"weight_bytes\":\\d+", "\"bandwidth_gb_s\":2400")
                        .replaceFirst("\"client_overhead_ms\":[\\d.]+", "\"client_overhead_ms\":900"));
        assertThat(Cli.run("resume", folder, "--json").exits(0).findings())
                .contains(
                        "of the limit of", "the memory gives 2400 GB/s", "It adds 900 ms with 1 at once, over a tenth");
    }

    @Test
    void aFolderOpensThoughItsRecordIsPastTheLimitOfOtherFiles() throws IOException {
        Path record =
                Files.copy(Path.of("tests/fixtures/format-1/vllm-load/record.json"), folder.resolve("record.json"));
        byte[] blank = " ".repeat(1 << 20).getBytes(UTF_8);
        for (int mib = 0; mib < 256; mib++) {
            Files.write(record, blank, StandardOpenOption.APPEND);
        }
        Cli.run("audit", record).refuses("256 MiB");
        assertThat(Cli.run("audit", folder, "--out", folder.resolve("audit"), "--json")
                        .exits(0)
                        .json()
                        .get("answer")
                        .text())
                .contains("no mismatch");
    }

    @Test
    void aNewerFormatIsRefusedUntouched() throws IOException {
        copy(Path.of("tests/fixtures/format-1/qwen-b70"));
        Given.edited(folder.resolve("run.json"), folder.resolve("run.json"), run -> run.put("format", 2));
        Cli.run("resume", folder).refuses("newer repro");
        assertThat(folder.resolve("record.json")).doesNotExist();
    }

    private void copy(Path stored) throws IOException {
        for (String name : List.of("run.json", "journal.jsonl")) {
            Files.copy(stored.resolve(name), folder.resolve(name));
        }
    }
}
