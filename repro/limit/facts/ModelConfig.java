package repro.limit.facts;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Node;

/** Counts a model's weights from a hub's config.json. It knows attention that is grouped, latent, sliding or linear, and experts. */
final class ModelConfig {
    /** Marks of layers that it cannot count. A wrong count would be worse than the table's row. */
    private static final String OTHER_LAYERS =
            "mamba_(?!ssm_dtype).*|ssm_.*|conv_(L_cache|dim)|block_configs|layers_block_type|linear_attn_config"
                    + "|hybrid_.*|compress_ratios|index_topk|interleave_moe_layer_step|state_size|moe_layers_enum|dense_intermediate_size";

    private final Node config;
    private final double width;
    private final int layers;
    private final double heads;

    private ModelConfig(Node config) {
        this.config = config;
        width = number("hidden_size");
        layers = (int) number("num_hidden_layers");
        heads = number("num_attention_heads");
    }

    static Optional<ModelShape> shape(String name, Node root) {
        Node config = root.get("text_config").present() ? root.get("text_config") : root;
        if (config.members().keySet().stream().anyMatch(key -> key.matches(OTHER_LAYERS))
                || config.get("hidden_size_per_layer_input").numberOrNaN() > 0) {
            return Optional.empty();
        }
        return Optional.of(new ModelConfig(config).count(name, root))
                .filter(shape -> shape.layers() > 0
                        && shape.active() > shape.head()
                        && shape.head() > 0
                        && shape.parameters() >= shape.active()
                        && shape.cacheBytes() + shape.slidingCacheBytes() >= 0);
    }

    private ModelShape count(String name, Node root) {
        double linear = Stats.known(typed("linear_attention"), layers - layers / number("full_attention_interval"), 0);
        double window = config.at("/use_sliding_window").json().asBoolean(true) ? or(0, "sliding_window") : 0;
        double sliding = window == 0
                ? 0
                : Stats.known(typed("sliding_attention"), layers - layers / number("sliding_window_pattern"), layers);
        double full = layers - linear - sliding;
        double size = or(width / heads, "head_dim");
        double shared = or(heads, "num_key_value_heads");
        double fullSize = or(size, "global_head_dim");
        double fullShared = or(shared, "num_global_key_value_heads");
        double attention = full * attention(fullSize, fullShared)
                + sliding * attention(size, shared)
                + (linear > 0 ? linear * linearAttention() : 0);

        double experts = or(0, "num_experts", "num_local_experts", "n_routed_experts", "moe_num_experts");
        double routed = experts > 1 ? layers - or(0, "first_k_dense_replace", "num_dense_layers") : 0;
        double expert = feedForward(number("moe_intermediate_size", "intermediate_size"));
        double always = feedForward(or(0, "shared_expert_intermediate_size"))
                + or(0, "n_shared_experts", "num_shared_experts") * expert
                + width * experts;
        // Gemma's experts stand beside a dense block, and not in its place.
        double dense = config.get("enable_moe_block").flag() ? layers : layers - routed;
        double rest = attention + routed * always + (dense > 0 ? dense * feedForward(number("intermediate_size")) : 0);
        double chosen = routed > 0 ? number("num_experts_per_tok", "top_k_experts", "moe_k") : 0;
        double head = width * number("vocab_size");
        boolean tied = Stream.of(config, root)
                .map(node -> node.get("tie_word_embeddings"))
                .filter(Node::present)
                .findFirst()
                .map(Node::flag)
                .orElse(gemma());
        return new ModelShape(
                name,
                rest + routed * experts * expert + (tied ? 1 : 2) * head,
                rest + routed * chosen * expert + head,
                head,
                tied,
                routed > 0,
                layers,
                full * cache(fullSize, fullShared),
                sliding * cache(size, shared),
                window,
                precision(root),
                0,
                "its config.json");
    }

    private double attention(double size, double shared) {
        double rank = number("kv_lora_rank");
        if (rank > 0) {
            double rope = number("qk_rope_head_dim");
            double query = heads * (number("qk_nope_head_dim") + rope);
            return Stats.known(number("q_lora_rank") * (width + query), width * query)
                    + width * (rank + rope)
                    + heads * (rank * number("qk_nope_head_dim") + (rank + width) * number("v_head_dim"));
        }
        // Models with linear layers gate their attention's output, which takes one more matrix.
        int wide = config.get("linear_key_head_dim").present() ? 3 : 2;
        return width * size * (wide * heads + 2 * shared);
    }

    private double linearAttention() {
        return width
                * (2 * number("linear_num_key_heads") * number("linear_key_head_dim")
                        + 3 * number("linear_num_value_heads") * number("linear_value_head_dim"));
    }

    private double feedForward(double inner) {
        boolean gated = gemma() || !config.get("hidden_act").textOr("").matches(".*(gelu|relu|xielu).*");
        return (gated ? 3 : 2) * width * inner;
    }

    /** A token's key and value in one layer, at two bytes a number. */
    private double cache(double size, double shared) {
        return 2 * Stats.known(number("kv_lora_rank") + number("qk_rope_head_dim"), 2 * size * shared);
    }

    private String precision(Node root) {
        Node quantised = root.get(root.get("quantization").present() ? "quantization" : "quantization_config");
        if (!quantised.present()) {
            return config.get("dtype")
                    .textOr(config.get("torch_dtype")
                            .textOr(root.get("torch_dtype").textOr("")));
        }
        Node group = quantised.matching("/config_groups/*/weights/num_bits").stream()
                .min(Comparator.comparingDouble(Node::number))
                .orElse(quantised.get("bits"));
        String method = quantised.get("quant_method").textOr("");
        return !group.present()
                ? (method + " " + quantised.get("quant_algo").textOr("")).strip()
                : method.isEmpty() ? group.textOr("") + "bit" : "int" + group.textOr("");
    }

    private boolean gemma() {
        return config.get("model_type").textOr("").startsWith("gemma");
    }

    /** How many layers are of this type; NaN if their types are not listed. */
    private double typed(String type) {
        Node types = config.get("layer_types");
        return types.present() ? types.texts().stream().filter(type::equals).count() : Double.NaN;
    }

    /** The first of these keys that holds a number; NaN if none does. */
    private double number(String... keys) {
        return or(Double.NaN, keys);
    }

    private double or(double otherwise, String... keys) {
        return Stream.of(keys)
                .map(key -> config.get(key).json())
                .filter(value -> value.isNumber())
                .mapToDouble(value -> value.doubleValue())
                .findFirst()
                .orElse(otherwise);
    }
}
