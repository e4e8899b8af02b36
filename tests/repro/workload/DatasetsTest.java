package repro.workload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static repro.workload.Workloads.FIXTURES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.base.Failure;

/** Dataset files as users save them, and the variants that keep clear of a prefix cache. */
class DatasetsTest {
    private static final Tokenizer TOKENIZER = Workloads.tokenizer(Workloads.TINY);

    @TempDir
    Path folder;

    @AfterAll
    static void stop() {
        TOKENIZER.close();
    }

    @ParameterizedTest
    @CsvSource({"sharegpt,sharegpt.json", "custom,custom.jsonl", "timed_trace,trace.jsonl"})
    void aFileSavedAnotherWayGivesTheSameRequests(String dataset, String name) throws IOException {
        String clean = Files.readString(FIXTURES.resolve(name));
        String messy =
                "\uFEFF\n" + clean.replaceAll("(?m)^\\{", "  {\"note\": [{}], ").replace("\n", " \r\n\r\n");
        String expected = requests(dataset, FIXTURES.resolve(name), 0).digest();
        assertThat(requests(dataset, Files.writeString(folder.resolve("a.txt"), messy), 0)
                        .digest())
                .isEqualTo(expected);
        assertThat(requests(dataset, Files.writeString(folder.resolve("b"), clean, UTF_16), 0)
                        .digest())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "custom | {'prompt': 'a'}~~{'text': 'b'} | line 3: no value for \"prompt\"; the keys here are [text]",
                "custom | {'prompt': 'a'}~{'prompt': ['b']} | line 2: \"prompt\" should be a text",
                "custom | {'prompt': 'a'}~{'prompt': 'b'~{'prompt': 'c'} | line 3 (in the entry that starts on line 2)",
                "custom | {'prompt': 'a'}~'b' | line 2: expected a JSON object",
                "custom | {'prompt': 'a'}~{'prompt': 'café au lait'} | line 2: not UTF-8",
                "custom | ~ | no entries",
                "sharegpt | [{'prompt': 'a'}] | use --dataset-name custom",
                "sharegpt | [~{'conversations': [{'content': 'a'}, {}]}] | line 2: each of the first two turns",
                "sharegpt | [{'conversations': [{'value': ''}, {'value': ''}]}] | no conversation has a prompt of 4 to",
                "sharegpt | [{'conversations': []},~{'conv | line 2: not valid JSON",
                "timed_trace | {'timestamp': 0, 'input_length': 4.5} | line 1: \"input_length\" should be a whole number",
                "timed_trace | {'timestamp': 1.7e9} | line 1: it is due more than 7 days after the start",
                "timed_trace | {'timestamp': 0, 'input_length': 4, 'hash_ids': []} | line 1: \"hash_ids\" should be a list"
            })
    void aWrongFileIsRefusedWithItsLine(String dataset, String text, String message) throws IOException {
        Path file = Files.writeString(
                folder.resolve("data"), text.replace('\'', '"').replace('~', '\n'), ISO_8859_1);
        assertThatThrownBy(() -> requests(dataset, file, 0))
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith(file.toString())
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"random,", "sharegpt,sharegpt.json", "custom,custom.jsonl", "timed_trace,trace.jsonl"})
    void aVariantKeepsTheLengthsAndTheScheduleAndRepeatsNoPrompt(String dataset, String name) {
        Path file = name == null ? null : FIXTURES.resolve(name);
        Requests first = requests(dataset, file, 0);
        Requests second = requests(dataset, file, 1);
        assertThat(second.dueS()).isEqualTo(first.dueS());
        for (int i = 0; i < first.prompts().size(); i++) {
            Prompt a = first.prompts().get(i);
            Prompt b = second.prompts().get(i);
            assertThat(b.maxTokens()).isEqualTo(a.maxTokens());
            // A third of this small vocabulary is single bytes, with which vLLM's rules miss a random prompt's length.
            if (file != null) {
                assertThat(b.tokens() - a.tokens()).isBetween(0, 4);
            }
        }
        assertThat(openings(second)).doesNotContainAnyElementsOf(openings(first));
    }

    @Test
    void aLimitOrAFaultOfTheParserIsSaidInOurWords() throws IOException {
        Path file = Files.writeString(folder.resolve("long"), "{\"prompt\": \"" + "a".repeat(21_000_000) + "\"}");
        assertThatThrownBy(() -> requests("custom", file, 0))
                .hasMessageEndingWith("line 1: a text is longer than the limit of 20 million characters");
        for (String value : List.of("[".repeat(2000), "1".repeat(2000), "+1", "\u001e", "/* */", "01")) {
            Files.writeString(file, "{\"prompt\": " + value + "}");
            assertThatThrownBy(() -> requests("custom", file, 0))
                    .isInstanceOf(Failure.class)
                    .hasMessageNotContainingAny("`", "Feature", "Constraints");
        }
    }

    @Test
    void eachRandomRequestMayHaveItsOwnLengths() {
        PointSettings point = new PointSettings(Map.of(
                "num-prompts", "3", "each-input-len", "9 40", "each-output-len", "2 7 3", "vllm-release", "0.9.0"));
        assertThat(Requests.of(point, TOKENIZER, 1).prompts())
                .map(prompt -> prompt.tokens() + " " + prompt.maxTokens())
                .containsExactly("9 2", "40 7", "9 3");
        assertThat(point.describe().lengths()).isEqualTo("25 tokens in, 4 out");
    }

    @Test
    void aTokenizerThatIsNamedAndMissingIsAnError() throws IOException {
        assertThatThrownBy(() -> TokenizerFiles.find(folder.toString(), ""))
                .hasMessageContaining("not a folder with a tokenizer.json");
        Files.writeString(folder.resolve("tokenizer.json"), "version https://git-lfs");
        try (Tokenizer broken = Workloads.tokenizer(folder.toString())) {
            assertThatThrownBy(broken::vocabulary)
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining("tokenizer.json is not a JSON object");
        }
    }

    @Test
    void theModelsFolderIsItsTokenizer() {
        TokenizerFiles files = TokenizerFiles.find("", Workloads.TINY);
        assertThat(files.folder()).isEqualTo(Path.of(Workloads.TINY).toAbsolutePath());
        assertThat(files.approximate()).isFalse();
    }

    @Tag("installed")
    @Test
    void thePinnedTokenizerStandsInForAServersOwnName() {
        TokenizerFiles files = TokenizerFiles.find("", "llama3.2:1b");
        assertThat(files.approximate()).isTrue();
        assertThat(files.folder().resolve("tokenizer.json")).exists();
    }

    private static List<String> openings(Requests requests) {
        return requests.prompts().stream()
                .map(prompt -> prompt.json().toString())
                .map(text -> text.substring(0, Math.min(24, text.length())))
                .toList();
    }

    private static Requests requests(String dataset, Path file, int variant) {
        PointSettings point = Workloads.point(
                "--num-prompts 10 --request-rate 3 --input-len 20 --random-range-ratio 0.5 --dataset-name " + dataset);
        return Requests.of(file == null ? point : point.with(Flag.DATASET_PATH, file), TOKENIZER, variant);
    }
}
