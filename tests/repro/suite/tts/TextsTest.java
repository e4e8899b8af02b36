package repro.suite.tts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.base.Disk;
import repro.base.Json;
import repro.base.Node;
import repro.result.Point;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

class TextsTest {
    /** Words of our own, in the shape of the publisher's two files. */
    private static final String PILOT = "TEXTS=['Eins.','Zwölf.','Drei.']\nSentence(TEXTS[i],'joy, low, dry')\n";

    private static final String CATALOGUE = """
            REFERENCE = "It's Ann."
            description=(f"Show {emotion} in {'small' if low else 'big'} ways. "
                         "Be clear.")
            more={'wet':'Gurgle.', 'dry':'Rasp.'}
            """;
    private static final Texts TEXTS = new Texts(
            List.of("Eins.", "Zwölf.", "Drei."), "joy, low, dry", "It's Ann. Show joy in small ways. Be clear. Rasp.");

    @TempDir
    Path folder;

    private Optional<Texts> download(String pilot) {
        try (ScriptedServer server = new ScriptedServer(_ -> {})
                .page("/pilot", call -> call.send(200, "text/plain", pilot.getBytes(UTF_8)))
                .page("/catalogue", call -> call.send(200, "text/plain", CATALOGUE.getBytes(UTF_8)))) {
            ObjectNode where = Json.object()
                    .put("robby/benchmark_live_batch.py", server.url() + "/pilot")
                    .put("robby/bolt_text.py", server.url() + "/catalogue")
                    .put("sha256", TEXTS.sha256());
            return new PublishedTexts(new Node("", "", where)).download(folder.resolve("cache"));
        }
    }

    @Test
    void onlyADownloadWithTheRightHashIsUsedAndKept() {
        assertThat(download(PILOT.replace("Drei", "Vier"))).isEmpty();
        assertThat(download("<html>Please sign in</html>")).isEmpty();
        assertThat(download(PILOT)).contains(TEXTS);
        assertThat(download("not asked for again")).contains(TEXTS);
    }

    @Test
    void aUsersTextsAreSentAndNamedAsADifference() {
        Path file = folder.resolve("texts.json");
        Json.write(file, Json.tree(TEXTS));
        Path out = folder.resolve("run");
        try (PilotServer server = new PilotServer(0)) {
            Cli cli = Cli.run(
                            "tts-pilot", "--url", server.url(), "--texts", file, "--same-setup", "--json", "--out", out)
                    .exits(0);
            assertThat(cli.findings()).contains("The texts are not the publisher's", "'small_rl', which is the name");
            assertThat(server.received.get(2).get("message").asText())
                    .isEqualTo("GENERAL: " + TEXTS.voice() + "\nSCRIPT:\n(joy, low, dry) Zwölf.");
        }
        assertThat(Given.json(out.resolve("run.json")).get("differences").list())
                .extracting(
                        row -> row.get("fact").text() + " " + row.get("status").text())
                .contains("model same", "workload: prompts differs");
        assertThat(Given.text(out.resolve("report.html"))).contains("Zwölf.");
    }

    @Test
    void anotherModelGoesByTheServersName() {
        try (PilotServer server = new PilotServer(0)) {
            server.model = "large_rl";
            Cli.run("tts-pilot", "--url", server.url(), "--texts", "stand-in", "--out", folder)
                    .exits(0);
        }
        Point point =
                Repro.read(folder.resolve("record.json")).result().points().getFirst();
        assertThat(point.setup().value("model")).isEqualTo("large_rl");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "[\"a\", \"b\"] | a list of 3 sentences",
                "[\"a\", \" \", \"c\"] | not blank",
                "{\"sentences\": [\"a\", \"b\", \"c\"], \"cue\": [1]} | cue"
            })
    void aBadFileGetsOneLine(String json, String said) {
        Path file = folder.resolve("texts.json");
        Disk.write(file, json);
        assertThat(Cli.run("tts-pilot", "--live", "--dry-run", "--texts", file)
                        .exits(2)
                        .err())
                .contains(said);
    }
}
