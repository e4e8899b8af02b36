package repro.builtin.tokenizer;

import static repro.builtin.tokenizer.TokenizerJson.JSON;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A tokenizer's files, read as the transformers library reads them, since that is what vLLM counts with. */
final class TokenizerFolder {
    /** A space after a letter, in the spellings of the two families of vocabularies and of added tokens. */
    private static final Pattern SPANS_WORDS = Pattern.compile("[\\p{L}&&[^Ā-Ń]][Ġ▁ ]");
    /** The kinds of model, the unnamed one included, for which version 5 rebuilds a GPT-2 or Llama tokenizer. */
    private static final List<String> REBUILT =
            List.of("", "llama", "gpt2", "gpt_neo", "gptj", "opt", "phi", "starcoder2", "dbrx", "codegen");

    private final Path folder;
    private final boolean transformers5;
    private final TokenizerJson file;
    private final ObjectNode definition;
    private final ObjectNode settings;
    private final Map<String, Integer> ids = new HashMap<>();

    TokenizerFolder(Path folder, boolean transformers5) throws IOException {
        this.transformers5 = transformers5;
        this.folder = folder;
        try {
            file = new TokenizerJson(folder.resolve("tokenizer.json"), ids::put);
        } catch (JacksonException e) {
            throw notJson("tokenizer.json", e);
        }
        if (file.size() == 0) {
            throw new IOException("tokenizer.json has no vocabulary");
        }
        definition = file.steps;
        definition
                .path("added_tokens")
                .forEach(token -> ids.put(content(token), token.path("id").asInt()));
        settings = read("tokenizer_config.json");
        if (!settings.has("added_tokens_decoder")) {
            settings.setAll(read("special_tokens_map.json"));
        }
        if (transformers5
                && REBUILT.contains(read("config.json").path("model_type").asText())) {
            rebuild(settings.path("tokenizer_class").asText().replace("Fast", ""));
        }
    }

    /** It can be taken once. */
    String takeDefinition() {
        return file.takeText();
    }

    /** The number of tokens, without those that were added after training. */
    int size() {
        return file.size();
    }

    /** Whether decoding drops the space before punctuation, which version 5 no longer does to a BPE vocabulary. */
    boolean cleansSpaces() {
        return settings.path("clean_up_tokenization_spaces").asBoolean() && !(transformers5 && isBpe());
    }

    /** The named tokens, and under chat_template the default template if there is one. */
    Map<String, String> chatSettings() throws IOException {
        Map<String, String> chat = namedTokens();
        JsonNode templates = settings.path("chat_template");
        Path template = folder.resolve("chat_template.jinja");
        if (Files.exists(template)) {
            chat.put("chat_template", Files.readString(template));
        } else if (templates.isTextual()) {
            chat.put("chat_template", templates.asText());
        } else {
            templates
                    .valueStream()
                    .filter(named -> named.path("name").asText().equals("default"))
                    .forEach(named ->
                            chat.put("chat_template", named.path("template").asText()));
        }
        return chat;
    }

    /** The tokens with a role, by names such as bos_token. */
    private Map<String, String> namedTokens() {
        Map<String, String> named = new TreeMap<>();
        settings.forEachEntry((key, token) -> {
            if (key.endsWith("_token") && (token.isTextual() || token.has("content"))) {
                named.put(key, content(token));
            }
        });
        return named;
    }

    /** The ids of all tokens that the settings do not name as special, in rising order. */
    int[] ordinaryIds() {
        Set<String> special = new HashSet<>(namedTokens().values());
        for (String key : List.of("additional_special_tokens", "extra_special_tokens")) {
            settings.path(key).forEach(token -> special.add(content(token)));
        }
        if (special.isEmpty()) {
            // Older models leave the names to their class in transformers, and mark the same tokens here.
            definition
                    .path("added_tokens")
                    .valueStream()
                    .filter(token -> token.path("special").asBoolean())
                    .forEach(token -> special.add(content(token)));
        }
        return ids.entrySet().stream()
                .filter(token -> !special.contains(token.getKey()))
                .mapToInt(Map.Entry::getValue)
                .sorted()
                .toArray();
    }

    /** Whether no token can reach from the last letter of one word over the space before the next. */
    boolean keepsWordsApart() {
        return isBpe()
                && ids.keySet().stream()
                        .filter(token ->
                                token.lastIndexOf('Ġ') > 0 || token.lastIndexOf('▁') > 0 || token.lastIndexOf(' ') > 0)
                        .noneMatch(SPANS_WORDS.asPredicate())
                && definition
                        .path("added_tokens")
                        .valueStream()
                        .noneMatch(token -> token.path("rstrip").asBoolean()
                                && content(token).matches("(?s).*\\p{L}"));
    }

    private boolean isBpe() {
        return file.model.path("merges").isArray();
    }

    /** These two classes keep the file's vocabulary and merges, and replace the steps around them with their own. */
    private void rebuild(String tokenizerClass) throws IOException {
        JsonNode prefixSpace = settings.path("add_prefix_space");
        if (tokenizerClass.equals("GPT2Tokenizer") && isBpe()) {
            definition.putNull("normalizer");
            definition
                    .putObject("pre_tokenizer")
                    .put("type", "ByteLevel")
                    .put("add_prefix_space", prefixSpace.asBoolean(false))
                    .put("trim_offsets", true)
                    .put("use_regex", true);
        } else if (tokenizerClass.equals("LlamaTokenizer")
                && file.model.path("byte_fallback").asBoolean()) {
            boolean space = prefixSpace.asBoolean(true);
            definition.putNull("normalizer");
            definition
                    .putObject("pre_tokenizer")
                    .put("type", "Metaspace")
                    .put("replacement", "▁")
                    .put(
                            "prepend_scheme",
                            !space ? "never" : settings.path("legacy").asBoolean() ? "always" : "first")
                    .put("split", false);
            definition.set("decoder", JSON.readTree("""
                    {"type": "Sequence", "decoders": [
                      {"type": "Replace", "pattern": {"String": "▁"}, "content": " "},
                      {"type": "ByteFallback"}, {"type": "Fuse"},
                      {"type": "Strip", "content": " ", "start": SPACES, "stop": 0}]}
                    """.replace("SPACES", space ? "1" : "0")));
        }
    }

    private ObjectNode read(String name) throws IOException {
        Path path = folder.resolve(name);
        if (!Files.exists(path)) {
            return JSON.createObjectNode();
        }
        try {
            return JSON.readValue(path.toFile(), ObjectNode.class);
        } catch (JacksonException e) {
            throw notJson(name, e);
        }
    }

    private static IOException notJson(String name, IOException cause) {
        return new IOException(name + " is not a JSON object; was it downloaded in full?", cause);
    }

    private static String content(JsonNode token) {
        return token.isObject() ? token.path("content").asText() : token.asText();
    }
}
