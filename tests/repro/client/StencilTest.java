package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Json;

/** Reading through a stencil must give what a full parse gives. */
class StencilTest {
    private static final List<String> PIECES = List.of(
            "a", " word", "\"", "\\", "\n", "é", "世", "🌊", "\"}}],\"usage\":{\"completion_tokens\":9}", "\\\"", "7");
    private final Random random = new Random(1);
    private final Stencils stencils = new Stencils();

    @Test
    void everyChunkReadsAsItsTreeDoes() throws IOException {
        for (int i = 0; i < 5000; i++) {
            ObjectNode tree = chunk();
            String json = random.nextInt(8) == 0 ? Json.ascii(tree).strip() : tree.toString();
            Chunk chunk = read(json);
            JsonNode choice = tree.at("/choices/0");
            assertThat(List.of(
                            chunk.id,
                            chunk.text,
                            chunk.reasoning,
                            chunk.finishReason,
                            chunk.tokenIds,
                            chunk.completionTokens,
                            chunk.hasChoice))
                    .as(json)
                    .isEqualTo(List.of(
                            tree.get("id").asText(),
                            choice.at("/delta/content").asText(""),
                            choice.at("/delta/reasoning").asText(""),
                            choice.path("finish_reason").asText(""),
                            choice.path("token_ids").size(),
                            tree.at("/usage/completion_tokens").asInt(),
                            choice.isObject()));
        }
    }

    @Test
    void aChunkCutAnywhereIsRefusedThoughItsLayoutIsKnown() throws IOException {
        String json = "{\"id\":\"a\",\"choices\":[{\"text\":\"b\\\\\",\"token_ids\":[12]}]}";
        for (int length = 1; length < json.length(); length++) {
            assertThat(read(json).text).isEqualTo("b\\");
            String cut = json.substring(0, length);
            assertThatThrownBy(() -> read(cut)).as(cut).isInstanceOf(IOException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "[]",
                "7",
                "{'choices':[{'text':['a']}]}",
                "{'usage':{'prompt_tokens':'many'}}",
                "{'choices':[{'text':'\\x'}]}",
                "{\0'\0a\0'\0:\0'\0b\0'\0}\0"
            })
    void whatIsNoChunkIsRefused(String json) {
        assertThatThrownBy(() -> read(json.replace('\'', '"'))).isInstanceOf(IOException.class);
    }

    private Chunk read(String json) throws IOException {
        byte[] bytes = ("data: " + json + "\n\n").getBytes(UTF_8);
        return stencils.read(bytes, 6, bytes.length - 2, true);
    }

    /** Of few enough layouts that most have been met before, and more than are remembered. */
    private ObjectNode chunk() {
        ObjectNode tree = Json.object().put("id", text()).put("obfuscation", text());
        ArrayNode choices = tree.putArray("choices");
        for (int i = random.nextInt(8) == 0 ? random.nextInt(3) : 1; i > 0; i--) {
            ObjectNode choice = choices.addObject().put("finish_reason", random.nextInt(8) == 0 ? "stop" : null);
            choice.putObject("delta").put(random.nextBoolean() ? "content" : "reasoning", text());
            random.ints(random.nextInt(3), 0, 200_000).forEach(choice.putArray("token_ids")::add);
        }
        tree.putObject("usage").put("completion_tokens", random.nextInt(5000));
        return tree.put("logprob", random.nextInt(50) == 0 ? Double.NaN : -Math.pow(random.nextDouble(), 9));
    }

    private String text() {
        return random.ints(random.nextInt(4), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(joining());
    }
}
