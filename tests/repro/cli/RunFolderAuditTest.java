package repro.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.Repro;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;

/** An audit of a run folder covers every repeat. */
class RunFolderAuditTest {
    private static final Path STORED = Path.of("tests/fixtures/format-1/qwen-b70/record.json");

    @TempDir
    Path folder;

    private Path run;

    @BeforeEach
    void aFolderWithOneRecord() {
        run = folder.resolve("run");
        record("record.json", _ -> {});
    }

    @Test
    void itsNumbersAreThoseOfAllRepeats() {
        double firstMs = Repro.read(STORED).number("ttft_ms");
        record("record-2.json", root -> delay(root, 1));
        record("record-3.json", root -> delay(root, 2));
        assertThat(Repro.read(run).number("ttft_ms"))
                .isCloseTo(Math.cbrt(firstMs * (firstMs + 1000) * (firstMs + 2000)), within(1.0));
        Node json = audit().json();
        assertThat(json.at("/points/0/repeats").integer()).isEqualTo(3);
        assertThat(json.get("each_repeat").list()).hasSize(3);
        assertThat(json.get("answer").text()).contains("3 repeats");
    }

    @Test
    void aMismatchInALaterRecordOpensTheAnswer() {
        record("record-2.json", _ -> {});
        record("record-3.json", root -> Given.set(root, "/rows/0/ttft_s", 9.0));
        assertThat(audit().exits(1).json().get("answer").text())
                .contains("/rows/0/ttft_s in record-3.json")
                .doesNotContain("no mismatch");
    }

    @Test
    void anInvalidRepeatMakesTheRunInvalid() {
        record(
                "record-2.json",
                root -> root.withObjectProperty("repro")
                        .putArray("failures")
                        .addObject()
                        .put("error", "HTTP 500"));
        assertThat(audit().exits(3).json().get("invalid").texts())
                .singleElement()
                .asString()
                .contains("HTTP 500");
    }

    @Test
    void aRunThatWasResumedOnAnotherModelIsInvalid() {
        record("record.json", root -> {
            ObjectNode window = root.withObject("/repro/units/0/windows/0").put("model", "one");
            root.withArray("/repro/units/0/windows").add(window.deepCopy().put("model", "another"));
            Given.set(root, "/repro/setup/model", "one | another");
        });
        assertThat(audit().exits(3).findings()).contains("model was one, and then another");
    }

    @Test
    void aMissingOrForeignRecordIsNamed() {
        record("record-3.json", _ -> {});
        assertThat(audit().exits(3).err()).contains("record-2.json is missing");
        Given.edited(Given.LOAD, run.resolve("record-2.json"), _ -> {});
        assertThat(audit().exits(3).err()).contains("record-2.json is a result of vllm-load");
    }

    private static void delay(ObjectNode root, double seconds) {
        Node record = new Node("", "", root);
        for (String times : new String[] {"elapsed_s", "chunk_offsets_s/*", "token_id_offsets_s/*"}) {
            record.matching("/rows/*/" + times)
                    .forEach(time -> Given.set(root, time.pointer(), time.number() + seconds));
        }
    }

    private void record(String name, Consumer<ObjectNode> edit) {
        Given.edited(STORED, run.resolve(name), edit);
    }

    private Cli audit() {
        return Cli.run("audit", run, "--json", "--out", folder.resolve("out"));
    }
}
