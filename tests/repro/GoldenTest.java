package repro;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Env;
import repro.base.Sha256;
import repro.testing.Cli;
import repro.testing.Given;

/**
 * What the four records and the stored runs print and write, against saved copies. After a change that is meant, run
 * this with REPRO_UPDATE_GOLDEN=1 and read the difference. The lists of released names are never rewritten.
 */
class GoldenTest {
    private static final Path GOLDEN = Path.of("tests/golden");
    private static final int LINES_KEPT_WHOLE = 40;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"qwen-b70", "vllm-load", "tts-pilot", "pareton"})
    void aPublishedRecord(String suite) throws IOException {
        check(suite, Cli.run(suite, "--json", "--out", folder));
    }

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
    void aStoredRunOfFormat1(String suite) throws IOException {
        for (String name : List.of("run.json", "journal.jsonl")) {
            Files.copy(Path.of("tests/fixtures/format-1", suite, name), folder.resolve(name));
        }
        check("format-1-" + suite, Cli.run("resume", folder, "--json"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"vllm.jsonl", "guidellm.json", "aiperf.json"})
    void anotherToolsFileKeepsItsReleasedNames(String file) throws IOException {
        Path path = Path.of("tests/fixtures/peers", file);
        keepsNames("audit-" + file, Cli.run("audit", path, "--json", "--out", folder));
        keepsNames("compare-" + file, Cli.run("compare", path, path, "--json", "--out", folder));
    }

    private void check(String name, Cli cli) throws IOException {
        keepsNames(name, cli);
        same(name + "/output.json", cli.out());
        same(name + "/report.md", Given.text(folder.resolve("report.md")));
        StringBuilder tables = new StringBuilder();
        for (Path table : tables()) {
            String text = Given.text(table);
            List<String> lines = text.lines().toList();
            tables.append("# ").append(table.getFileName()).append('\n');
            tables.append(
                    lines.size() <= LINES_KEPT_WHOLE
                            ? text
                            : lines.getFirst() + "\n" + (lines.size() - 1) + " rows, " + Sha256.of(text) + "\n");
        }
        same(name + "/tables.txt", tables.toString());
    }

    /** Every key of --json and every column that a release had is still there. */
    private void keepsNames(String name, Cli cli) throws IOException {
        Set<String> names = new TreeSet<>();
        keys("--json ", cli.exits(0).json().json(), names);
        for (Path table : tables()) {
            for (String column :
                    Given.text(table).lines().findFirst().orElse("").split(",", -1)) {
                names.add(table.getFileName() + " " + column);
            }
        }
        Path released = Path.of("tests/fixtures/released-names", name + ".txt");
        assertThat(names).containsAll(Given.text(released).lines().toList());
    }

    private static void keys(String place, JsonNode json, Set<String> names) {
        json.properties().forEach(member -> {
            names.add(place + "/" + member.getKey());
            keys(place + "/" + member.getKey(), member.getValue(), names);
        });
        if (json.isArray()) {
            json.forEach(item -> keys(place + "/*", item, names));
        }
    }

    private List<Path> tables() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".csv"))
                    .sorted()
                    .toList();
        }
    }

    private void same(String name, String printed) {
        String text = printed.replace(folder.toString(), "OUT").replace("\r\n", "\n");
        if (Env.get("REPRO_UPDATE_GOLDEN").isPresent()) {
            Given.file(GOLDEN.resolve(name), text);
        }
        assertThat(text).as(name).isEqualTo(Given.text(GOLDEN.resolve(name)));
    }
}
