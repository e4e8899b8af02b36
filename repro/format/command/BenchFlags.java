package repro.format.command;

import static java.lang.Double.POSITIVE_INFINITY;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import repro.audit.JsonValues;
import repro.base.Fmt;
import repro.base.Secrets;
import repro.format.command.ShownCommand.Program;
import repro.format.reading.Workloads;
import repro.result.Fact.Basis;
import repro.result.Workload;
import repro.workload.Flag;

/**
 * What the flags of vLLM's or SGLang's benchmark say of the workload. The two look alike and differ: in SGLang the
 * default dataset is ShareGPT, answers always run to their full length, and a range ratio R means lengths from R times
 * the stated one up to it, so that its default of 0 halves the mean length.
 */
public record BenchFlags(ShownCommand command) {
    public static final String SGLANG_RATIO = "sglang-random-range-ratio";

    /** Flags that {@code repro bench} lacks, and without which a rerun would be of something else. */
    public static final Set<String> NOT_REPLAYED =
            Set.of("lora-modules", "lora-name", "use-beam-search", "disable-stream");

    /** Flags that change no request, or that differ between repeats. */
    private static final Set<Flag> LEFT_OUT =
            Set.of(Flag.HEADER, Flag.REQUEST_ID_PREFIX, Flag.METRIC_PERCENTILES, Flag.SERVED_MODEL_NAME);

    /** A Namespace lists every dataset's flags, and each starts with the dataset's name. */
    private static final List<String> DATASETS = List.of("random", "sharegpt", "custom", "timed-trace");

    public boolean isSglangs() {
        return command.program() == Program.SGLANG_BENCH;
    }

    /** A flag's value; empty if it is not given, is switched off, or is left for the shell to fill in. */
    String text(String flag) {
        String value = command.flags().getOrDefault(flag, "");
        return ShownCommand.isPlaceholder(value) || value.equals("false") ? "" : value;
    }

    /** A flag's number: the default if it is not given, and NaN if it is given and is no number. */
    public double number(String flag, double byDefault) {
        if (!command.flags().containsKey(flag)) {
            return byDefault;
        }
        return JsonValues.number(text(flag));
    }

    public String model() {
        return Fmt.line(text("model").isEmpty() ? text("served-model-name") : text("model"));
    }

    /** Empty if it is left for the shell to fill in. */
    public String dataset() {
        if (command.flags().containsKey(Workload.DATASET)) {
            return text(Workload.DATASET);
        }
        return command.program() == Program.VLLM_BENCH ? "random" : "sharegpt";
    }

    /** Whether it has lengths for the random dataset, but does not choose that dataset. */
    public boolean hasIdleLengths() {
        return !command.logged()
                && dataset().equals("sharegpt")
                && !(text("random-input-len") + text("random-output-len")).isEmpty();
    }

    public Workload workload(Basis basis) {
        boolean random = dataset().matches("random(-ids)?");
        String length = dataset().equals("custom") ? "custom-output-len" : "sharegpt-output-len";
        Workload workload = new Workload(
                !text("multi").isEmpty() ? Double.NaN : number("request-rate", POSITIVE_INFINITY),
                number("max-concurrency", POSITIVE_INFINITY),
                number("num-prompts", 1000),
                random ? number("input-len", number("random-input-len", 1024)) : Double.NaN,
                // SGLang's default was 128 until 0.4 and is 1024 since.
                number(
                        "output-len",
                        random
                                ? number("random-output-len", isSglangs() ? Double.NaN : 128)
                                : dataset().matches("custom|sharegpt") ? number(length, Double.NaN) : Double.NaN),
                Map.of());
        for (Map.Entry<String, String> setting : settings().entrySet()) {
            workload = workload.with(setting.getKey(), setting.getValue(), basis);
        }
        // A length that the command leaves at its default was asked for just as much as one that it gives.
        return random
                ? workload.with(Workloads.INPUT_LEN, JsonValues.text(workload.inputLen()), basis)
                        .with(Workloads.OUTPUT_LEN, JsonValues.text(workload.outputLen()), basis)
                : workload;
    }

    private Map<String, String> settings() {
        Map<String, String> settings = new TreeMap<>();
        for (String flag : command.flags().keySet()) {
            boolean shapesRequests = NOT_REPLAYED.contains(flag)
                    || Flag.named(flag)
                            .filter(known -> !LEFT_OUT.contains(known))
                            .isPresent();
            boolean ofAnotherDataset = DATASETS.stream()
                    .anyMatch(name -> flag.startsWith(name)
                            && !dataset().replace('_', '-').startsWith(name));
            if (shapesRequests && !ofAnotherDataset) {
                settings.put(flag, text(flag));
            }
        }
        settings.put(Workload.DATASET, dataset());
        settings.replaceAll((_, value) -> Secrets.hide(Fmt.line(value)));
        if (isSglangs()) {
            settings.put(Workload.TOOL, "sglang");
            settings.put("sglang-backend", requireNonNullElse(settings.remove(Flag.BACKEND.key()), ""));
            settings.put(Flag.IGNORE_EOS.key(), text("disable-ignore-eos").isEmpty() ? "true" : "");
            settings.put(Flag.EXTRA_BODY.key(), Secrets.hide(Fmt.line(text("extra-request-body"))));
            // Only its own route takes these two flags; on the others it always sends temperature 0.
            if (!text(Flag.BACKEND.key()).matches("|sglang(-native)?")) {
                settings.remove(Flag.TEMPERATURE.key());
                settings.remove(Flag.TOP_P.key());
            }
            String ratio = settings.remove(Flag.RANDOM_RANGE_RATIO.key());
            if (dataset().startsWith("random")) {
                settings.put(SGLANG_RATIO, ratio == null ? "0" : ratio);
            }
        }
        return settings;
    }
}
