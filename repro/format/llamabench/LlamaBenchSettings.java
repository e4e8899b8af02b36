package repro.format.llamabench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.base.Fmt;
import repro.result.Setup;
import repro.workload.CommandWords;

/**
 * Turns a test's fields back into the flags of llama-bench, or of its fork ik_llama.cpp. Markdown shows only the settings
 * that are not defaults, while JSON and CSV show all of them, so defaults are left out and all formats give the same
 * flags. A column that has no flag stays among them as {@code name=value}, so that a claim file keeps it too.
 */
public final class LlamaBenchSettings {
    /** A label, where the file shows that ik_llama.cpp wrote it. */
    public static final String FORK = "fork";
    /** A label for the stated settings that were defaults there, and may not be in another build or on another machine. */
    private static final String DEFAULT_FLAGS = "default flags";

    /**
     * The flags of a set-up, in two kinds.
     *
     * @param words those that are safe to give to llama-bench
     * @param lost all else, as the result states it
     */
    public record Flags(List<String> words, List<String> lost) {}

    /**
     * @param names its field in JSON, its flag, and any other heading or flag that it has had
     * @param plain a pattern for one value that is no list, range, host or path; empty for a flag that takes none
     * @param defaults a pattern for the values that some build has had as its default
     */
    private record Setting(List<String> names, String plain, String defaults) {
        Setting(String names, String plain, String defaults) {
            this(List.of(names.split(" ", -1)), plain, defaults);
        }

        String field() {
            return names.getFirst();
        }

        String flag() {
            return names.get(1);
        }

        /** Most short headings are the flag without its dash. */
        Stream<String> headings() {
            return names.stream()
                    .map(name ->
                            name.startsWith("--") ? name.substring(2).replace('-', '_') : name.replaceFirst("^-", ""))
                    .filter(heading -> heading.length() > 1);
        }
    }

    private static final String NUMBER = "-?\\d{1,9}";
    private static final String WORD = "-1|\\w[\\w+]{0,40}";
    /** Patterns of tensors, each with its device. A device of RPC is another host. */
    private static final String OVERRIDES = "none|(?!-|.*=RPC)(?:[\\w\\\\.*+?|()\\[\\]{}^$-]++=\\w++[;,]?+)++";

    private static final List<Setting> MAINLINE = List.of(
            new Setting("n_gpu_layers -ngl --n-gpu-layers", NUMBER, "99|-1"),
            new Setting("n_cpu_moe -ncmoe --n-cpu-moe", NUMBER, "0"),
            new Setting("n_threads -t --threads", NUMBER, ""),
            new Setting("cpu_mask -C --cpu-mask", "(0x)?\\p{XDigit}{1,128}", "0x0"),
            new Setting("cpu_strict --cpu-strict", NUMBER, "0"),
            new Setting("poll --poll", NUMBER, "50"),
            new Setting("n_batch -b --batch-size", NUMBER, "2048"),
            new Setting("n_ubatch -ub --ubatch-size", NUMBER, "512"),
            new Setting("type_k -ctk --cache-type-k", WORD, "f16"),
            new Setting("type_v -ctv --cache-type-v", WORD, "f16"),
            new Setting("main_gpu -mg --main-gpu", NUMBER, "0"),
            new Setting("split_mode -sm --split-mode", WORD, "layer"),
            new Setting("no_kv_offload -nkvo --no-kv-offload", NUMBER, "0"),
            new Setting("flash_attn -fa --flash-attn", WORD, "-1|auto"),
            new Setting("mul_mat_q -mmq --mul-mat-q", NUMBER, "1"),
            new Setting("devices -dev --device", "(?!.*RPC)\\w++(?:/\\w++)*+", "auto"),
            new Setting("tensor_split -ts --tensor-split", "\\d[\\d./]{0,200}", "0(\\.00)?"),
            new Setting("tensor_buft_overrides -ot --override-tensor", OVERRIDES, "none"),
            new Setting("use_mmap -mmp --mmap", NUMBER, "1"),
            new Setting("use_direct_io -dio --direct-io", NUMBER, "0"),
            new Setting("load_mode --load-mode -lm", WORD, "auto|mmap"),
            new Setting("lazy_mode -lzm --lazy-mode", WORD, "auto"),
            new Setting("embeddings -embd --embeddings", NUMBER, "0"),
            new Setting("no_op_offload -nopo --no-op-offload", NUMBER, "0"),
            new Setting("no_host --no-host", NUMBER, "0"),
            new Setting("repack --repack rpk", NUMBER, "1"),
            new Setting("fit_target -fitt --fit-target", NUMBER, "0"),
            new Setting("fit_min_ctx -fitc --fit-ctx", NUMBER, "0"));

    /** The fork has changed the defaults of the first three, so they are always given. */
    private static final List<Setting> OF_THE_FORK = List.of(
            new Setting("mla_attn -mla --mla-attn", NUMBER, ""),
            new Setting("fused_moe -fmoe --fused-moe", NUMBER, ""),
            new Setting("reuse -gr --graph-reuse", NUMBER, ""),
            new Setting("attn_max_batch -amb --attn-max-batch", NUMBER, "0"),
            new Setting("ser -ser --smart-expert-reduction", NUMBER + ",[\\d.]{1,12}", "-1,0"),
            new Setting("rtr -rtr --run-time-repack", NUMBER, "0"),
            new Setting("mqkv -mqkv --merge-qkv", NUMBER, "0"),
            new Setting("muge -muge --merge-up-gate-exps", NUMBER, "0"),
            new Setting("defer_experts --defer-experts defer", "", "0"),
            new Setting("grouped_er -ger --grouped-expert-routing", NUMBER, "0"),
            new Setting("no_fused_up_gate -no-fug --no-fused-up-gate", NUMBER, "0"),
            new Setting("use_thp -thp --transparent-huge-pages", NUMBER, "0"),
            new Setting("no_ooae -no-ooae --no-offload-only-active-experts", NUMBER, "0"),
            new Setting("rcache -rcache --rope-cache", NUMBER, "0"),
            new Setting("sas -sas --scheduler-async", NUMBER, "0"),
            new Setting("max_gpu --max-gpu", NUMBER, "0"),
            new Setting("cuda_params -cuda --cuda-params", "(?:\\w[\\w-]*+=[\\d.]++,?+)++", ""));

    private static final List<Setting> SETTINGS =
            Stream.concat(MAINLINE.stream(), OF_THE_FORK.stream()).toList();

    private static final Map<String, Setting> BY_HEADING = SETTINGS.stream()
            .flatMap(setting -> setting.headings().distinct().map(heading -> Map.entry(heading, setting)))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

    /** Fields that hold the test, its results, or facts with a place of their own in a set-up. */
    private static final String NO_SETTING = "test(_time)?|n_(prompt|gen|depth)|(avg|stddev)_.*|build_.*|[cg]pu_info"
            + "|model_.*|size|params|backends|(?i:speedup)|t/s.*|";

    /** Fields of older builds and of the fork that say how it was compiled, or that something was left as it is. */
    private static final Pattern IDLE =
            Pattern.compile("(cuda|opencl|vulkan|kompute|metal|sycl|gpu_blas|blas)=[01]|rpc=0|f16_kv=1");

    /** The fields that do not have one value in all of a file's tests. */
    private final Set<String> varying;

    LlamaBenchSettings(List<LlamaBenchRow> rows) {
        Map<String, String> first = values(rows.getFirst());
        varying = rows.stream()
                .flatMap(row -> values(row).entrySet().stream())
                .filter(field -> !field.getValue().equals(first.getOrDefault(field.getKey(), "")))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** Sorts the flags of a set-up, which are a stranger's text whichever reader made it. */
    public static Flags flags(Setup setup) {
        List<String> words = new ArrayList<>();
        List<String> lost = new ArrayList<>();
        // A flag begins a new part, and so does a column, unless it stands where a flag's value should.
        List<List<String>> parts = new ArrayList<>();
        String stated = setup.value(Setup.ENGINE_FLAGS).replaceFirst("^none$", "");
        for (String word : CommandWords.split(setup.value(DEFAULT_FLAGS) + " " + stated)) {
            boolean isValue = !parts.isEmpty()
                    && parts.getLast().size() == 1
                    && parts.getLast().getFirst().matches("-(?!-defer-experts)[^=]*")
                    && !word.matches("-\\D.*");
            if (!isValue) {
                parts.add(new ArrayList<>());
            }
            parts.getLast().add(word);
        }
        for (List<String> part : parts) {
            String value = part.size() > 1 ? part.getLast() : "";
            if (part.getFirst().startsWith("-")
                    && SETTINGS.stream()
                            .anyMatch(
                                    known -> known.names().contains(part.getFirst()) && value.matches(known.plain()))) {
                words.addAll(part);
            } else {
                lost.add(Fmt.line(String.join(" ", part)));
            }
        }
        return new Flags(words, lost);
    }

    /** The facts of a set-up that say how the test was run. */
    Setup setup(LlamaBenchRow row) {
        Map<String, String> values = values(row);
        List<String> flags = new ArrayList<>();
        List<String> defaults = new ArrayList<>();
        for (Setting setting : SETTINGS) {
            String value = values.getOrDefault(setting.field(), "");
            if (value.isEmpty() || (setting.plain().isEmpty() && value.equals("0"))) {
                continue;
            }
            if (varying.contains(setting.field()) || !isDefault(row, setting, value)) {
                flags.addAll(setting.plain().isEmpty() ? List.of(setting.flag()) : List.of(setting.flag(), value));
            } else if (setting.flag().matches(row.text("backends").equals("CPU") ? "-fa" : "-ngl|-t|-fa")
                    && value.matches("\\d+")) {
                defaults.addAll(List.of(setting.flag(), value));
            }
        }
        values.forEach((field, value) -> {
            if (!value.isEmpty() && setting(field).isEmpty() && !field.matches(NO_SETTING)) {
                flags.add(field + "=" + value);
            }
        });
        return Setup.UNKNOWN
                .stated(Setup.ENGINE_FLAGS, Fmt.shell(flags).replaceAll("\\p{Cc}", " "))
                .stated(DEFAULT_FLAGS, Fmt.shell(defaults))
                .stated(FORK, ofTheFork(row) ? "ik_llama.cpp" : "");
    }

    /** What tells this test from the file's others of the same name, such as "flash_attn 1"; empty if nothing does. */
    String variant(LlamaBenchRow row) {
        Map<String, String> values = values(row);
        return values.keySet().stream()
                .filter(field ->
                        varying.contains(field) && (field.matches("model_type|backends") || !field.matches(NO_SETTING)))
                .sorted()
                .map(field -> (field.matches("model_type|backends") ? "" : field + " ") + values.get(field))
                .collect(Collectors.joining(", "));
    }

    private static boolean isDefault(LlamaBenchRow row, Setting setting, String value) {
        boolean onCpu = row.text("backends").matches(".*(CPU|BLAS|ZenDNN).*");
        return switch (setting.field()) {
            // The default depends on the machine, and Markdown always shows it where it matters.
            case "n_threads" -> !onCpu && row.fields().containsKey("avg_ns");
            case "n_gpu_layers" -> row.text("backends").equals("CPU") || value.matches(setting.defaults());
            // It was off by default for as long as it was true or false; CSV writes that as 0.
            case "flash_attn" ->
                row.text("flash_attn").matches("-1|auto|false")
                        || (value.equals("0")
                                && row.fields().containsKey("use_mmap")
                                && row.fields().containsKey("avg_ns"));
            default -> value.matches(setting.defaults());
        };
    }

    /** Only the fork names the test in JSON and CSV, and only it writes "tg128@pp512". */
    private static boolean ofTheFork(LlamaBenchRow row) {
        return row.text("test").contains("@pp")
                || (row.fields().containsKey("test") && row.fields().containsKey("avg_ns"))
                || row.fields().keySet().stream()
                        .filter(column -> !column.equals("cuda"))
                        .flatMap(column -> setting(column).stream())
                        .anyMatch(OF_THE_FORK::contains);
    }

    /** A row's fields, with one name for each setting with 1 and 0 for true and false, and no dash for a blank. */
    private static Map<String, String> values(LlamaBenchRow row) {
        Map<String, String> values = new LinkedHashMap<>();
        row.fields().forEach((column, text) -> {
            String value = text.equals("true") ? "1" : text.equals("false") ? "0" : text;
            // The fork's "repack" is another setting than mainline's, and is off by default.
            String name = column.equals("repack") && ofTheFork(row) ? "rtr" : column;
            if (!value.equals("-")
                    && !value.equals("N/A")
                    && !IDLE.matcher(name + "=" + value).matches()) {
                values.put(setting(name).map(Setting::field).orElse(name), value);
            }
        });
        // Mainline lists RPC wherever it was compiled in, but a plus sign means that other hosts took part.
        if (row.text("backends").endsWith("+RPC")) {
            values.put("rpc", "1");
        }
        return values;
    }

    private static Optional<Setting> setting(String column) {
        return Optional.ofNullable(BY_HEADING.get(column));
    }
}
