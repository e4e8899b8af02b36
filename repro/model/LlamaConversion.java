package repro.model;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Node;
import repro.base.Source;

/** Converts a model of the SmolLM2 family (Llama's architecture, BF16 safetensors) to GGUF at F16. */
final class LlamaConversion {
    private static final int SMOLLM_VOCABULARY = 49_152;
    private static final ValueLayout.OfShort BF16 = ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final Map<String, String> NAMES = Map.ofEntries(
            Map.entry("model.embed_tokens", "token_embd"),
            Map.entry("model.norm", "output_norm"),
            Map.entry("lm_head", "output"),
            Map.entry("model.layers", "blk"),
            Map.entry("input_layernorm", "attn_norm"),
            Map.entry("post_attention_layernorm", "ffn_norm"),
            Map.entry("self_attn.q_proj", "attn_q"),
            Map.entry("self_attn.k_proj", "attn_k"),
            Map.entry("self_attn.v_proj", "attn_v"),
            Map.entry("self_attn.o_proj", "attn_output"),
            Map.entry("mlp.gate_proj", "ffn_gate"),
            Map.entry("mlp.up_proj", "ffn_up"),
            Map.entry("mlp.down_proj", "ffn_down"));

    private LlamaConversion() {}

    static void check(Path folder, String model) {
        Node config = read(folder, "config.json");
        if (!config.get("model_type").textOr("").equals("llama")
                || config.get("vocab_size").numberOrNaN() != SMOLLM_VOCABULARY) {
            throw Failure.input(
                    "only the SmolLM2 family can be converted; name a GGUF file of %s, as owner/repo/file.gguf", model);
        }
    }

    static void write(Path folder, Path file) throws IOException {
        Node config = read(folder, "config.json");
        int headSize = config.get("hidden_size").integer()
                / config.get("num_attention_heads").integer();
        Map<String, Object> metadata = architecture(config, headSize);
        metadata.putAll(tokenizer(folder, config));
        try (Arena arena = Arena.ofConfined();
                FileChannel channel = FileChannel.open(folder.resolve("model.safetensors"))) {
            MemorySegment weights = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
            long headerBytes = weights.get(ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN), 0);
            Node header = new Node(
                    "model.safetensors",
                    "",
                    Json.MAPPER.readTree(weights.asSlice(8, headerBytes).toArray(ValueLayout.JAVA_BYTE)));
            Gguf.write(
                    file,
                    metadata,
                    header.members().entrySet().stream()
                            .filter(entry -> !entry.getKey().equals("__metadata__"))
                            .map(entry -> tensor(
                                    entry.getKey(), entry.getValue(), weights.asSlice(8 + headerBytes), headSize))
                            .toList());
        }
    }

    private static Gguf.Tensor tensor(String original, Node entry, MemorySegment data, int headSize) {
        entry.get("dtype").require(entry.get("dtype").text().equals("BF16"), "BF16");
        String name = original;
        for (Map.Entry<String, String> rename : NAMES.entrySet()) {
            name = name.replace(rename.getKey(), rename.getValue());
        }
        List<Node> shape = entry.get("shape").list();
        int columns = shape.getLast().integer();
        long start = (long) entry.get("data_offsets").get(0).number();
        boolean rotary = name.contains("attn_q") || name.contains("attn_k");
        return new Gguf.Tensor(name, shape.size() == 1 ? 1 : shape.getFirst().integer(), columns, row -> {
            // Transformers rotates a head's first half against its second; llama.cpp rotates neighbours.
            int within = row % headSize;
            long source = rotary ? row - within + within / 2 + (within % 2) * (headSize / 2L) : row;
            float[] values = new float[columns];
            for (int i = 0; i < columns; i++) {
                values[i] = Float.intBitsToFloat(data.get(BF16, start + 2 * (source * columns + i)) << 16);
            }
            return values;
        });
    }

    private static Map<String, Object> architecture(Node config, int headSize) {
        Map<String, Object> metadata = new TreeMap<>();
        metadata.put("general.architecture", "llama");
        metadata.put("general.file_type", 1);
        Map.of(
                        "block_count", "num_hidden_layers",
                        "context_length", "max_position_embeddings",
                        "embedding_length", "hidden_size",
                        "feed_forward_length", "intermediate_size",
                        "attention.head_count", "num_attention_heads",
                        "attention.head_count_kv", "num_key_value_heads",
                        "vocab_size", "vocab_size")
                .forEach((key, source) ->
                        metadata.put("llama." + key, config.get(source).integer()));
        metadata.put("llama.rope.dimension_count", headSize);
        metadata.put("llama.rope.freq_base", (float) config.get("rope_theta").number());
        metadata.put("llama.attention.layer_norm_rms_epsilon", (float)
                config.get("rms_norm_eps").number());
        return metadata;
    }

    private static Map<String, Object> tokenizer(Path folder, Node config) {
        Node tokenizer = read(folder, "tokenizer.json");
        String[] tokens = new String[SMOLLM_VOCABULARY];
        tokenizer.at("/model/vocab").members().forEach((token, id) -> tokens[id.integer()] = token);
        // GGUF's token types: 1 is ordinary, 3 is a control token.
        int[] types = new int[tokens.length];
        Arrays.fill(types, 1);
        tokenizer
                .get("added_tokens")
                .list()
                .forEach(token -> types[token.get("id").integer()] = 3);
        return Map.of(
                "tokenizer.ggml.model",
                "gpt2",
                "tokenizer.ggml.pre",
                "smollm",
                "tokenizer.ggml.tokens",
                tokens,
                "tokenizer.ggml.token_type",
                types,
                "tokenizer.ggml.merges",
                tokenizer.at("/model/merges").texts().toArray(String[]::new),
                "tokenizer.ggml.bos_token_id",
                config.get("bos_token_id").integer(),
                "tokenizer.ggml.eos_token_id",
                config.get("eos_token_id").integer(),
                "tokenizer.ggml.add_bos_token",
                false,
                "tokenizer.chat_template",
                read(folder, "tokenizer_config.json").get("chat_template").text());
    }

    private static Node read(Path folder, String file) {
        return Source.of(folder.resolve(file)).json();
    }
}
