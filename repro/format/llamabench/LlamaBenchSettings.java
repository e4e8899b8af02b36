package repro.format.llamabench;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Turns a test's fields back into the flags of llama-bench. Markdown shows only the settings that are not defaults,
 * while JSON and CSV show all of them, so defaults are left out and all formats give the same flags.
 */
final class LlamaBenchSettings {
    /** @param defaults a pattern for the values that some build has had as its default */
    private record Setting(String field, String flag, String defaults) {}

    private static final List<Setting> SETTINGS = List.of(
            new Setting("n_gpu_layers", "-ngl", "99|-1"),
            new Setting("n_cpu_moe", "-ncmoe", "0"),
            new Setting("n_threads", "-t", ""),
            new Setting("cpu_mask", "-C", "0x0"),
            new Setting("cpu_strict", "--cpu-strict", "0"),
            new Setting("poll", "--poll", "50"),
            new Setting("n_batch", "-b", "2048"),
            new Setting("n_ubatch", "-ub", "512"),
            new Setting("type_k", "-ctk", "f16"),
            new Setting("type_v", "-ctv", "f16"),
            new Setting("main_gpu", "-mg", "0"),
            new Setting("split_mode", "-sm", "layer"),
            new Setting("no_kv_offload", "-nkvo", "0"),
            new Setting("flash_attn", "-fa", "-1|auto"),
            new Setting("devices", "-dev", "auto"),
            new Setting("tensor_split", "-ts", "0(\\.00)?"),
            new Setting("tensor_buft_overrides", "-ot", "none"),
            new Setting("use_mmap", "-mmp", "1"),
            new Setting("use_direct_io", "-dio", "0"),
            new Setting("load_mode", "--load-mode", "auto|mmap"),
            new Setting("embeddings", "-embd", "0"),
            new Setting("no_op_offload", "-nopo", "0"),
            new Setting("no_host", "--no-host", "0"),
            new Setting("fit_target", "-fitt", "0"));

    /** Fields that hold the test, its results, or facts with a place of their own in a set-up. */
    private static final String NO_SETTING = "test(_time)?|n_(prompt|gen|depth)|(avg|stddev)_.*|build_.*|[cg]pu_info"
            + "|model_.*|size|params|backends|fit_min_ctx|";

    /** The fields that do not have one value in all of a file's tests. */
    private final Set<String> varying;

    LlamaBenchSettings(List<LlamaBenchRow> rows) {
        varying = rows.stream()
                .flatMap(row -> row.fields().keySet().stream()
                        .filter(field -> !value(row, field).equals(value(rows.getFirst(), field))))
                .collect(Collectors.toSet());
    }

    /** The flags that the test was run with. */
    List<String> flags(LlamaBenchRow row) {
        List<String> flags = new ArrayList<>();
        for (Setting setting : SETTINGS) {
            String value = value(row, setting.field());
            if (!value.isEmpty() && (varying.contains(setting.field()) || !isDefault(row, setting))) {
                flags.addAll(List.of(setting.flag(), value));
            }
        }
        return flags;
    }

    /** What tells this test from the file's others of the same name, such as "flash_attn 1"; empty if nothing does. */
    String variant(LlamaBenchRow row) {
        return row.fields().keySet().stream()
                .filter(field ->
                        varying.contains(field) && (field.matches("model_type|backends") || !field.matches(NO_SETTING)))
                .sorted()
                .map(field -> (field.matches("model_type|backends") ? "" : field + " ") + value(row, field))
                .collect(Collectors.joining(", "));
    }

    private static boolean isDefault(LlamaBenchRow row, Setting setting) {
        boolean onCpu = row.text("backends").matches(".*(CPU|BLAS|ZenDNN).*");
        return switch (setting.field()) {
            // The default depends on the machine, and Markdown always shows it where it matters.
            case "n_threads" -> !onCpu && row.fields().containsKey("avg_ns");
            case "n_gpu_layers" ->
                row.text("backends").equals("CPU") || row.text(setting.field()).matches(setting.defaults());
            // It was off by default for as long as it was true or false; CSV writes that as 0.
            case "flash_attn" ->
                row.text("flash_attn").matches("-1|auto|false")
                        || (row.text("flash_attn").equals("0")
                                && row.fields().containsKey("use_mmap")
                                && row.fields().containsKey("avg_ns"));
            default -> value(row, setting.field()).matches(setting.defaults());
        };
    }

    private static String value(LlamaBenchRow row, String field) {
        String text = row.text(field);
        return text.equals("true") ? "1" : text.equals("false") ? "0" : text;
    }
}
