package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Env;
import repro.base.Json;

/** Reading through a stencil must give what a full parse gives. */
class StencilTest {
    private static final List<String> PIECES = List.of(
            "a", " word", "\"", "\\", "\n", "é", "世", "🌊", "\"}}],\"usage\":{\"completion_tokens\":9}", "\\\"", "7");
    private final Random random = new Random(1);
    private final Stencils stencils = new Stencils();

    /** The slice that CI runs. For a longer search, set REPRO_FUZZ_CHUNKS. */
    private static final int CHUNKS =
            Env.get("REPRO_FUZZ_CHUNKS").map(Integer::parseInt).orElse(10_000);

    private static final byte[] DAMAGE = "\"\\{}[],:-+.eE019 \tunx\0".getBytes(UTF_8);

    @Test
    void everyChunkReadsAsItsTreeDoes() throws IOException {
        for (int i = 0; i < CHUNKS; i++) {
            ObjectNode tree = chunk();
            String json = random.nextInt(8) == 0 ? Json.ascii(tree).strip() : tree.toString();
            boolean first = random.nextInt(4) == 0;
            assertThat(values(read(json, first), first)).as(json).isEqualTo(values(tree, first));
        }
    }

    /** The sound chunk is read first, so that its damaged copy meets a stencil that nearly fits. */
    @Test
    void aDamagedChunkIsRefusedOrReadAsJacksonReadsIt() throws IOException {
        int refused = 0;
        for (int i = 0; i < CHUNKS; i++) {
            StringBuilder json = new StringBuilder(
                    Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(chunk()));
            read(json.toString(), true);
            for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
                int at = random.nextInt(json.length() - 1);
                json.replace(
                        at,
                        at + random.nextInt(2),
                        random.nextInt(4) == 0 ? "" : "" + (char) DAMAGE[random.nextInt(DAMAGE.length)]);
            }
            JsonNode tree;
            try {
                tree = Json.MAPPER.readTree(json.toString());
            } catch (IOException e) {
                tree = Json.MAPPER.missingNode();
            }
            if (!tree.isObject()) {
                refused++;
                assertThatThrownBy(() -> read(json.toString(), false))
                        .as("%s", json)
                        .isInstanceOf(IOException.class);
            } else if (!tree.at("/usage/completion_tokens").isContainerNode()
                    && !tree.at("/usage/completion_tokens").isTextual()) {
                assertThat(values(read(json.toString(), false), false))
                        .as("%s", json)
                        .isEqualTo(values(tree, false));
            }
        }
        assertThat(refused).isBetween(CHUNKS / 4, CHUNKS * 3 / 4);
    }

    private static List<Object> values(Chunk chunk, boolean first) throws IOException {
        return List.of(
                first ? chunk.id.value() : "",
                chunk.text.value(),
                chunk.reasoning.value(),
                chunk.finishReason.value(),
                chunk.tokenIds,
                chunk.completionTokens,
                chunk.hasChoice);
    }

    private static List<Object> values(JsonNode tree, boolean first) {
        JsonNode choice = tree.at("/choices/0");
        return List.of(
                first ? tree.path("id").asText() : "",
                choice.at("/delta/content").asText(""),
                choice.at("/delta/reasoning").asText(""),
                choice.path("finish_reason").asText(""),
                choice.path("token_ids").size(),
                (int) tree.at("/usage/completion_tokens").asDouble(),
                !choice.isMissingNode());
    }

    @Test
    void aChunkCutAnywhereIsRefusedThoughItsLayoutIsKnown() throws IOException {
        String json = "{\"id\":\"a\",\"choices\":[{\"text\":\"b\\\\\",\"token_ids\":[12]}]}";
        for (int length = 1; length < json.length(); length++) {
            assertThat(read(json, true).text.value()).isEqualTo("b\\");
            String cut = json.substring(0, length);
            assertThatThrownBy(() -> read(cut, false)).as(cut).isInstanceOf(IOException.class);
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
        assertThatThrownBy(() -> read(json.replace('\'', '"'), true)).isInstanceOf(IOException.class);
    }

    private Chunk read(String json, boolean first) throws IOException {
        byte[] bytes = ("data: " + json + "\n\n").getBytes(UTF_8);
        return stencils.read(bytes, 6, bytes.length - 2, first);
    }

    /** Of few enough layouts that most have been met before, and more than are remembered. */
    private ObjectNode chunk() {
        ObjectNode tree =
                Json.object().put("id", random.nextBoolean() ? "same" : text()).put("created", 7);
        ArrayNode choices = tree.putArray("choices");
        for (int i = random.nextInt(8) == 0 ? random.nextInt(3) : 1; i > 0; i--) {
            ObjectNode choice = choices.addObject().put("finish_reason", random.nextInt(8) == 0 ? "stop" : null);
            choice.putObject("delta").put(random.nextBoolean() ? "content" : "reasoning", text());
            random.ints(random.nextInt(3), 0, 200_000).forEach(choice.putArray("token_ids")::add);
        }
        tree.putObject("usage").put("completion_tokens", random.nextInt(5000));
        return tree.put("obfuscation", text())
                .put("logprob", random.nextInt(50) == 0 ? Double.NaN : -Math.pow(random.nextDouble(), 9));
    }

    private String text() {
        return random.ints(random.nextInt(4), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(joining());
    }
}
