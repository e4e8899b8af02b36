package repro.workload;

import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Stack;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Secrets;

/** A picocli mixin with the flags of vllm bench serve, apart from those that name the server and the model. */
public final class WorkloadOptions {
    private final SequencedMap<String, String> given = new LinkedHashMap<>();
    private final SequencedMap<String, String> headers = new LinkedHashMap<>();

    @Spec
    void declare(CommandSpec spec) {
        for (Flag flag : Flag.values()) {
            spec.addOption(option(flag.key(), flag.key())
                    .paramLabel(flag.label())
                    .description(flag.help())
                    .build());
            addUnderscored(spec, flag.key());
        }
        OtherFlags.keys().forEach(key -> {
            spec.addOption(option(key, key).hidden(true).build());
            addUnderscored(spec, key);
        });
        // vLLM takes any unique abbreviation, and its own documentation uses this one.
        spec.addOption(option("num-prompt", "num-prompts").hidden(true).build());
    }

    /** The flags that the user typed, by their names without dashes. Headers are not among them. */
    public SequencedMap<String, String> given() {
        return new LinkedHashMap<>(given);
    }

    /** The typed flags as a plan keeps them, since a run may be resumed from another folder. */
    public Map<String, String> withAbsolutePaths() {
        Map<String, String> flags = given();
        for (Flag flag : List.of(Flag.DATASET_PATH, Flag.TOKENIZER)) {
            flags.computeIfPresent(
                    flag.key(), (_, path) -> new File(path).exists() ? new File(path).getAbsolutePath() : path);
        }
        String dataset = flags.get(Flag.DATASET_PATH.key());
        if (dataset != null && !new File(dataset).exists()) {
            throw Failure.input("%s %s: no such file", Flag.DATASET_PATH, Fmt.line(dataset));
        }
        return flags;
    }

    /** The user's headers, which may hold keys and so must never be saved or shown. */
    public Map<String, String> headers() {
        return new LinkedHashMap<>(headers);
    }

    /** One point for each combination of the listed values. */
    public List<PointSettings> points() {
        return PointSettings.expand(given);
    }

    private void addUnderscored(CommandSpec spec, String key) {
        if (key.contains("-")) {
            spec.addOption(option(key.replace('-', '_'), key).hidden(true).build());
        }
    }

    private OptionSpec.Builder option(String name, String key) {
        return OptionSpec.builder("--" + name)
                .type(OtherFlags.isSwitch(key) ? boolean.class : String.class)
                .parameterConsumer((words, _, _) -> take(key, words));
    }

    @SuppressWarnings("JdkObsolete") // picocli hands over a Stack.
    private void take(String key, Stack<String> words) {
        List<String> values = new ArrayList<>();
        int most = OtherFlags.isSwitch(key) ? 0 : OtherFlags.takesMany(key) ? Integer.MAX_VALUE : 1;
        while (values.size() < most && !words.isEmpty() && !words.peek().matches("(?s)--.*|-[hV]")) {
            values.add(words.pop());
        }
        if (most == 1 && values.isEmpty()) {
            throw Failure.input("--%s needs a value", key);
        }
        if (key.equals(Flag.HEADER.key())) {
            values.forEach(this::addHeader);
        } else {
            given.put(key, most == 0 ? "true" : String.join(" ", values));
        }
    }

    private void addHeader(String pair) {
        String[] parts = pair.split("=", 2);
        if (parts.length < 2 || !parts[0].strip().matches("[\\w!#$%&'*+.^`|~-]+") || !parts[1].matches("[\\t -~]*")) {
            throw Failure.input("--header takes KEY=VALUE, in printable ASCII");
        }
        Secrets.rememberHeader(parts[0], parts[1]);
        headers.put(parts[0].strip(), parts[1].strip());
    }
}
