package repro.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Node;
import repro.study.Study;
import repro.testing.Cli;
import repro.testing.Given;

class CommandLineTest {
    @TempDir
    Path folder;

    @Test
    void aloneItListsTheSuitesAndItsHelpHasExamples() {
        assertThat(Cli.run().exits(0).out()).contains("qwen-b70", "vllm-load", "tts-pilot", "pareton");
        assertThat(Cli.run("--help").exits(0).out())
                .contains("Examples:", "audit", "resume")
                .doesNotContain("task");
        assertThat(Cli.run("vllm-load", "--help").exits(0).out()).contains("--pattern", "--engine-cmd");
    }

    @Test
    void allGivesOneObjectAndFourReportsOnAServerWithNoFonts() {
        Path noFonts = Given.file(folder.resolve("fonts.conf"), "<fontconfig></fontconfig>");
        Cli cli = Cli.spawn(
                        Map.of("FONTCONFIG_FILE", noFonts.toString()), "all", "--json", "--out", folder.resolve("all"))
                .exits(0);
        assertThat(cli.err()).isEmpty();
        assertThat(cli.json().get("suites").list())
                .hasSize(4)
                .allMatch(suite -> Files.exists(Path.of(suite.get("out").text(), "report.html")));
        // Another JVM writes the same bytes.
        Cli.run("tts-pilot", "--out", folder.resolve("again")).exits(0);
        assertThat(folder.resolve("again/claims.csv"))
                .hasSameTextualContentAs(folder.resolve("all/tts-pilot/claims.csv"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            qwen | Unmatched argument
            qwen-b70 --quick | add --live
            qwen-b70 live | go after --
            qwen-b70 --engine tgi | unknown engine
            qwen-b70 --engine vllm --url http://localhost | only one of
            qwen-b70 --engine-cmd serve | {port}
            qwen-b70 --url localhost:8000 | not a URL
            qwen-b70 --url http://me:secret@localhost | OPENAI_API_KEY
            qwen-b70 --engine vllm -- --api-key abc | pass it in the environment
            qwen-b70 --live --repeat 0 | --repeat
            qwen-b70 --live --margin 200 | --margin
            qwen-b70 --live --prompts missing.json | no such file
            qwen-b70 --live --model missing.gguf | neither a GGUF file
            vllm-load --live --pattern poisson_0 | unknown pattern
            vllm-load --live --pattern burst_99999999999 | unknown pattern
            vllm-load --live --window NaN | --window
            vllm-load --live --pattern poisson_9000 --window 9000 | the limit of one record
            vllm-load --url http://localhost --slurm | does not go with a URL
            tts-pilot --engine vllm | for text only
            tts-pilot --live --slurm | cannot launch this record's engine
            pareton --baseline-url http://localhost | --candidate-url
            pareton --patch pom.xml | go together
            pareton --patch pom.xml --repo nowhere | git repository
            audit pom.xml | looks like XML
            audit jbang-catalog.json | no speed was read
            resume docs | no run.json
            """)
    void badUsageGetsOneLine(String line, String cause) {
        Cli.run(List.of(line.split(" "))).refuses(cause);
    }

    @Test
    void badFilesGetOneLineAndLeaveNothing() throws IOException {
        Map.of(
                        "",
                        "empty",
                        "[{}]",
                        "JSON of no tool",
                        "{\"rows\": [",
                        "JSON that is cut off",
                        "{\"a\": 1, \"a\": 2}",
                        "the key 'a' twice",
                        "{\"run_identity\": {}}",
                        "/rows should be a list",
                        "[".repeat(5000),
                        "nesting")
                .forEach((text, cause) -> Cli.run(
                                "audit", Given.file(folder.resolve("bad"), text), "--out", folder.resolve("out"))
                        .refuses(cause));
        try (RandomAccessFile huge = new RandomAccessFile(folder.resolve("huge").toFile(), "rw")) {
            huge.setLength(300L << 20);
        }
        Cli.run("audit", folder.resolve("huge")).refuses("256 MiB");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void aRecordReadsTheSameWithABomCrlfAndItsKeysReversed() {
        for (Path file : List.of(Given.QWEN, Given.LOAD, Given.TTS)) {
            Study saved = Repro.read(Given.file(
                    folder.resolve("saved"),
                    "\uFEFF\n"
                            + reversed(Given.json(file).json()).toPrettyString().replace("\n", "\r\n") + "\r\n\r\n"));
            assertThat(saved.answer()).isEqualTo(Repro.read(file).answer());
            assertThat(saved.findings()).isEqualTo(Repro.read(file).findings());
        }
    }

    @Test
    @Tag("slow")
    void noDamageToARecordEndsInAnythingButAResultOrAMessage() {
        Random random = new Random(1);
        List<Object> damage = List.of("text", -1, 0, 1e300, List.of(), Map.of(), NullNode.instance, true);
        for (Path file : List.of(Given.QWEN, Given.LOAD, Given.TTS)) {
            JsonNode root = Given.json(file).json();
            for (int i = 0; i < 120; i++) {
                Node place = new Node("", "", root);
                do {
                    List<Node> inner = place.json().isArray()
                            ? place.list()
                            : List.copyOf(place.members().values());
                    place = inner.get(random.nextInt(inner.size()));
                } while (!place.json().isEmpty() && random.nextInt(6) > 0);
                Given.set(root, place.pointer(), damage.get(i % damage.size()));
                try {
                    Study study = Repro.read(Given.file(folder.resolve("x"), root.toString()));
                    assertThat(List.of(
                                    study.answer(), study.findings(), study.tables(), study.figures(), study.result()))
                            .as(place.pointer())
                            .doesNotContainNull();
                } catch (Failure e) {
                    assertThat(e.exitCode()).as(place.pointer()).isEqualTo(2);
                }
                Given.set(root, place.pointer(), place.json());
            }
        }
    }

    @Test
    void compareGivesAVerdictAndExplainsADifferenceByItsParts() {
        for (Path file : List.of(Given.QWEN, Given.LOAD)) {
            assertThat(Cli.run("compare", file, file, "--json", "--out", folder)
                            .exits(0)
                            .json()
                            .get("verdict")
                            .text())
                    .isEqualTo("reproduced");
        }
        Path slower = Given.edited(
                Given.QWEN,
                folder.resolve("slower.json"),
                json -> json.findValues("token_id_offsets_s").forEach(times -> {
                    IntStream.range(0, times.size())
                            .forEach(i -> ((ArrayNode) times)
                                    .set(i, 1.25 * times.get(i).asDouble()));
                }));
        Cli cli = Cli.run("compare", Given.QWEN, slower, "--json", "--out", folder)
                .exits(1);
        assertThat(cli.json().get("answer").text()).contains("20% slower (", "not-reproduced");
        assertThat(cli.findings()).contains("length of a step is 1.25 times", "tokens in a step is 1.00 times");
        assertThat(folder.resolve("figures/forest.png")).exists();
        assertThat(Cli.run("compare", Given.QWEN, Given.LOAD, "--json", "--out", folder)
                        .exits(0)
                        .json()
                        .get("verdict")
                        .text())
                .isEqualTo("not-comparable");
    }

    private static JsonNode reversed(JsonNode json) {
        if (json.isArray()) {
            return Json.tree(json.valueStream().map(CommandLineTest::reversed).toList());
        }
        ObjectNode object = Json.object();
        List.copyOf(json.properties())
                .reversed()
                .forEach(field -> object.set(field.getKey(), reversed(field.getValue())));
        return json.isObject() ? object : json;
    }
}
