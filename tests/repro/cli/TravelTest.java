package repro.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;
import repro.workload.CommandWords;

/** A report is sent to someone who has only its folder. */
class TravelTest {
    private static final String SMALL = " --url SERVER --tokenizer tests/fixtures/workloads/tiny-tokenizer";
    private static final String RANDOM = SMALL + " --random-input-len 8 --random-output-len 3 --num-prompts 4";
    private static final Pattern COMMAND = Pattern.compile("(?s)To repeat this with [^\n]*\n+`+\n(.*?)\n`+");

    @AutoClose
    private final ScriptedServer server = ScriptedServer.steady(0.001);

    @TempDir
    Path folder;

    private Path home;

    /** The maker's own files, in a place whose name a shell would split. */
    @BeforeEach
    void makeFiles() throws IOException {
        home = folder.resolve("ada's attic");
        copy(Path.of("tests/fixtures/peers"), home.resolve("peers"));
        copy(Path.of("tests/fixtures/format-1"), home.resolve("stored"));
        copy(Path.of("tests/fixtures/workloads/custom.jsonl"), home.resolve("prompts.jsonl"));
        Given.file(home.resolve("page.md"), "Llama 3 8B in Q4_K_M generates 125 tok/s on one RTX 4090.\n");
        for (String name : List.of("a", "b", "c")) {
            copy(Path.of("tests/fixtures/peers/vllm.jsonl"), home.resolve("class/" + name + "/result.jsonl"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pareton",
                "expect --hardware 4090 --model Qwen3-8B --precision Q4_K_M",
                "audit HOME/page.md",
                "audit HOME/peers/aiperf.json",
                "audit HOME/page.md HOME/stored/claim.yaml",
                "audit HOME/stored/search",
                "compare HOME/class/a/result.jsonl HOME/class/b/result.jsonl",
                "compare HOME/class/a/result.jsonl HOME/class/b/result.jsonl --gate",
                "compare HOME/class/a/result.jsonl HOME/class/b/result.jsonl HOME/class/c/result.jsonl",
                "compare HOME/class",
                "bench --dataset-name custom --dataset-path=HOME/prompts.jsonl --skip-chat-template --output-len 3 --num-prompts 2"
                        + SMALL,
                "bench --max-concurrency 1,2,4" + RANDOM,
                "bench --find-rate --goodput ttft:0.001" + RANDOM,
                "rerun HOME/stored/claim.yaml --repeat 1 --quick" + SMALL,
                "rerun HOME/stored/sweep --point 1 --repeat 1" + SMALL,
                "qwen-b70 --quick --repeat 1 --url SERVER"
            })
    void itsCommandWorksFromACopyOfItsFolder(String typed) throws IOException {
        Cli first = Cli.run(
                Stream.of(typed.split(" "))
                        .map(word -> word.replace("HOME", home.toString()).replace("SERVER", server.url()))
                        .toList(),
                "--out",
                home.resolve("out"),
                "--json");
        Node again = repeatElsewhere(first);
        assertThat(again.members().keySet()).isEqualTo(first.json().members().keySet());
        if (!typed.contains("SERVER")) {
            assertThat(again.get("answer").text())
                    .isEqualTo(first.json().get("answer").text().replace(home + "/", ""));
        }
    }

    @Test
    void whatWasPastedTravelsToo() throws IOException {
        InputStream before = System.in;
        System.setIn(new ByteArrayInputStream(Files.readAllBytes(home.resolve("page.md"))));
        try {
            Cli first = Cli.run("audit", "-", "--out", home.resolve("out"), "--json");
            assertThat(repeatElsewhere(first).get("share_of_limit").number())
                    .isEqualTo(first.json().get("share_of_limit").number());
        } finally {
            System.setIn(before);
        }
    }

    @Test
    void whatIsNotCopiedIsNamed() throws IOException {
        copy(Path.of("tests/fixtures/workloads/tiny-tokenizer"), home.resolve("my-tokenizer"));
        Cli.run(
                "bench",
                "--url",
                server.url(),
                "--tokenizer",
                home.resolve("my-tokenizer"),
                "--quick",
                "--out",
                home.resolve("out"));
        assertThat(Given.text(home.resolve("out/report.md")))
                .contains("with your own my-tokenizer", "--tokenizer my-tokenizer")
                .doesNotContain(folder.toString(), "attic");
    }

    @Test
    void aKeyInAnInputIsNotInItsCopy() throws IOException {
        Path page = Given.file(
                home.resolve("log.txt"),
                "vllm serve --api-key sk-abcdefghijklmnopqrstuvwx\n" + Given.text(home.resolve("page.md")));
        Cli.run("audit", page, "--out", home.resolve("out")).exits(0);
        try (Stream<Path> copies = Files.walk(home.resolve("out")).filter(file -> file.endsWith("log.txt"))) {
            assertThat(copies.map(Given::text))
                    .singleElement()
                    .asString()
                    .contains("125 tok/s")
                    .doesNotContain("abcdefgh");
        }
    }

    @Test
    void aDatasetThatHoldsAKeyIsNotCopied() {
        Path prompts = Given.file(
                home.resolve("keyed.jsonl"), "{\"prompt\": \"vllm serve --api-key sk-abcdefghijklmnopqrstuvwx\"}\n");
        Cli.run(
                List.of(("bench --dataset-name custom --skip-chat-template --output-len 3 --num-prompts 1"
                                + SMALL.replace("SERVER", server.url()))
                        .split(" ")),
                "--dataset-path",
                prompts,
                "--out",
                home.resolve("out"));
        assertThat(home.resolve("out")).isDirectoryNotContaining("glob:**/inputs-*");
        assertThat(Given.text(home.resolve("out/report.md"))).containsPattern("with your own .*keyed.jsonl");
    }

    @Test
    void theNextStepForAFileInAFolderNamesItsCopy() {
        Cli.run("audit", home.resolve("class"), "--out", home.resolve("out")).exits(0);
        Matcher step = Pattern.compile("repro rerun (\\S+)").matcher(Given.text(home.resolve("out/report.md")));
        assertThat(step.find()).isTrue();
        assertThat(home.resolve("out").resolve(step.group(1))).isRegularFile();
    }

    @Test
    void allHasAnIndexThatLeadsToEachReport() {
        Path out = folder.resolve("all");
        assertThat(Cli.run("all", "--out", out).exits(0).out()).contains("Index: " + out.resolve("index.html"));
        String index = Given.text(out.resolve("index.html"));
        assertThat(index)
                .contains("None of them is contradicted", "It cannot be checked")
                .doesNotContain(folder.toString());
        assertThat(Pattern.compile("href=\"([^#\":]+)\"")
                        .matcher(index)
                        .results()
                        .map(link -> out.resolve(link.group(1))))
                .hasSize(4)
                .allMatch(Files::exists);
    }

    /** Moves the report away, takes its maker's files out of reach, and runs its command. */
    private Node repeatElsewhere(Cli first) throws IOException {
        assertThat(first.exit()).as(first.err()).isNotEqualTo(2);
        Path sent = Files.move(home.resolve("out"), folder.resolve("sent"));
        MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
        try (Stream<Path> pages =
                Files.walk(sent).filter(file -> file.toString().matches(".*/(report\\.(md|html)|gate\\.md)"))) {
            assertThat(pages)
                    .isNotEmpty()
                    .allSatisfy(page -> assertThat(Given.text(page).lines())
                            .noneMatch(line -> Stream.of(
                                            folder.toString(),
                                            "attic",
                                            Path.of("").toAbsolutePath().toString())
                                    .anyMatch(line::contains)));
        }
        String report = Given.text(sent.resolve("report.md"));
        assertThat(report).contains("To get it");
        Matcher command = COMMAND.matcher(report);
        assertThat(command.find()).isTrue();
        // A test cannot change its working folder, so the words that name a copy get the folder put before them.
        Cli again = Cli.run(
                CommandWords.split(command.group(1)).stream()
                        .skip(1)
                        .map(word -> word.replace("inputs-", sent + "/inputs-"))
                        .toList(),
                "--out",
                folder.resolve("again"),
                "--json");
        assertThat(again.exit()).as(again.err()).isNotEqualTo(2);
        return again.json();
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from).filter(Files::isRegularFile)) {
            for (Path file : files.toList()) {
                Path copy = to.resolve(from.relativize(file));
                MoreFiles.createParentDirectories(copy);
                Files.copy(file, copy);
            }
        }
    }
}
