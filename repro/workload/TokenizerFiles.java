package repro.workload;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Fmt;
import repro.model.Hub;
import repro.model.Models;

/**
 * The folder that holds a tokenizer.
 *
 * @param name what to call it in a report
 * @param standIn why the pinned tokenizer stands in for the model's; empty if it does not
 */
public record TokenizerFiles(String name, Path folder, String standIn) {
    private static final String MAIN = "tokenizer.json";
    /** A repository may lack any of these. */
    private static final List<String> OPTIONAL =
            List.of("tokenizer_config.json", "config.json", "special_tokens_map.json", "chat_template.jinja");

    private static final Pattern HUB_NAME = Pattern.compile("(\\w[\\w.-]*(?:/\\w[\\w.-]*)?)(/[\\w./-]+\\.gguf)?");

    /** The hub answered, and did not say that there is no such file. */
    private static final Pattern WITHHELD = Pattern.compile("HTTP (?!404)\\d{3}|run again later");

    /** Finds the files of {@code tokenizer}, or if that is empty those of {@code model}, and fetches what is missing. */
    public static TokenizerFiles find(String tokenizer, String model) {
        if (!tokenizer.isEmpty()) {
            try {
                return new TokenizerFiles(tokenizer, folder(tokenizer), "");
            } catch (Failure e) {
                throw Failure.input("%s %s: %s", Flag.TOKENIZER, Fmt.line(tokenizer), e.getMessage());
            }
        }
        try {
            return ofModel(model)
                    .orElseGet(() ->
                            pinned(model.isEmpty() ? "no model is named" : "none was found for " + Fmt.line(model)));
        } catch (Failure withheld) {
            if (Thread.currentThread().isInterrupted()) {
                throw withheld;
            }
            // The hub refuses a hosted model's name as it does a gated one, and such a server can still be measured.
            return pinned(String.valueOf(withheld.getMessage()));
        }
    }

    private static TokenizerFiles pinned(String why) {
        return new TokenizerFiles(Models.small(), folder(Models.small()), why);
    }

    /** The model's own; empty if it has none, or the hub is out of reach. One that the hub withholds is an error. */
    public static Optional<TokenizerFiles> ofModel(String model) {
        // Such a name is a server's own, as llama3, gpt-4o and models/small.gguf are.
        if (model.isEmpty() || (model.matches("[^/]*(/[^/]*\\.gguf)?") && !new File(model).exists())) {
            return Optional.empty();
        }
        try {
            return Optional.of(new TokenizerFiles(model, folder(model), ""));
        } catch (Failure e) {
            if (Thread.currentThread().isInterrupted()) {
                throw e;
            }
            if (WITHHELD.matcher(String.valueOf(e.getMessage())).find()) {
                throw Failure.input(
                        "cannot get the tokenizer of %s: %s; or name a copy, or a stand-in, with %s",
                        Fmt.line(model), e.getMessage(), Flag.TOKENIZER);
            }
            return Optional.empty();
        }
    }

    /** Whether the lengths were counted by another tokenizer than the model's. */
    public boolean approximate() {
        return !standIn.isEmpty();
    }

    private static Path folder(String name) {
        if (name.equals(Models.small())) {
            Hub pinned = Hub.pinned("text");
            Map<String, String> files = new HashMap<>(pinned.files());
            files.keySet().removeIf(file -> !file.endsWith(".json"));
            return new Hub(pinned.repo(), pinned.revision(), 0, files).fetch();
        }
        File local = new File(name).getAbsoluteFile();
        if (local.exists()) {
            File folder = local.isFile() && local.getName().equals(MAIN) ? local.getParentFile() : local;
            if (!new File(folder, MAIN).isFile()) {
                throw Failure.input("it is not a folder with a %s", MAIN);
            }
            return folder.toPath();
        }
        Matcher hub = HUB_NAME.matcher(name);
        if (!hub.matches()) {
            throw Failure.input("it is neither a folder nor a hub name");
        }
        return inHubCache(hub.group(1)).orElseGet(() -> fetch(hub.group(1)));
    }

    /** What Hugging Face's own tools have fetched, which also serves for a gated model and a node with no network. */
    private static Optional<Path> inHubCache(String repo) {
        return Models.snapshots(repo)
                .filter(folder -> new File(folder, MAIN).isFile())
                .max(Comparator.comparingLong(File::lastModified))
                .map(File::toPath);
    }

    private static Path fetch(String repo) {
        Hub hub = new Hub(repo, "main", 0, Map.of(MAIN, ""));
        Path complete = hub.folder().resolve("tokenizer-complete");
        if (!Files.exists(complete)) {
            hub.fetch();
            for (String file : OPTIONAL) {
                try {
                    new Hub(repo, "main", 0, Map.of(file, "")).fetch();
                } catch (Failure e) {
                    if (!String.valueOf(e.getMessage()).contains("HTTP 404")) {
                        throw e;
                    }
                }
            }
            Disk.write(complete, "");
        }
        return hub.folder();
    }
}
