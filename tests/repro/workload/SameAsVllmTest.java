package repro.workload;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Node;
import repro.base.Sha256;
import repro.base.Source;

/** Our requests against those that vLLM really sent. The scripts beside the recordings made them. */
class SameAsVllmTest {
    @Test
    void withATokenizerOfTheLlamaKind() {
        compare(Workloads.TINY);
    }

    @Tag("installed")
    @ParameterizedTest
    @ValueSource(strings = {"HuggingFaceTB/SmolLM2-135M-Instruct", "openai-community/gpt2"})
    void withARealTokenizer(String name) {
        compare(name);
    }

    private static void compare(String name) {
        List<Node> recordings = Stream.of("recorded.jsonl", "recorded-older.jsonl")
                .flatMap(file -> Source.of(Workloads.FIXTURES.resolve(file)).documents().stream())
                .filter(row -> Path.of(row.get("tokenizer").text()).equals(Path.of(name)))
                .toList();
        assertThat(recordings).hasSizeGreaterThan(14);
        try (Tokenizer tokenizer = Workloads.tokenizer(name)) {
            SoftAssertions.assertSoftly(softly -> recordings.forEach(row -> compare(row, tokenizer, softly)));
        }
    }

    private static void compare(Node row, Tokenizer tokenizer, SoftAssertions softly) {
        String command = row.get("command").text();
        PointSettings point = Workloads.point(command);
        Requests requests = Requests.of(point, tokenizer, 0);
        List<ObjectNode> bodies = requests.prompts().stream()
                .map(prompt -> point.format().body("m", prompt))
                .toList();
        softly.assertThat(Sha256.of(
                        bodies.stream().map(SameAsVllmTest::takePrompt).collect(joining())))
                .as(command)
                .isEqualTo(row.get("sha256").text());
        softly.assertThat(requests.inputTokens())
                .as(command)
                .isEqualTo(row.get("total_input_tokens").integer());
        if (row.get("path").present()) {
            softly.assertThat(point.format().path()).isEqualTo(row.get("path").text());
            softly.assertThat(bodies).as(command).containsOnly((ObjectNode)
                    row.get("rest_of_body").json());
            softly.assertThat(requests.dueS())
                    .as(command)
                    .containsExactly(row.get("due_s").numbers(), within(1e-9));
        }
    }

    /** Removes the prompt and the answer's length from a body, and returns them as record.py does. */
    private static String takePrompt(ObjectNode body) {
        if (body.has("messages")) {
            ObjectNode part = (ObjectNode) body.at("/messages/0/content/0");
            return part.remove("text").asText() + "|" + body.remove("max_completion_tokens") + "\n";
        }
        JsonNode prompt = body.remove("prompt");
        String text =
                prompt.isArray() ? prompt.valueStream().map(JsonNode::asText).collect(joining(",")) : prompt.asText();
        return text + "|" + body.remove("max_tokens") + "\n";
    }
}
