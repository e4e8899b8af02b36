package repro.model;

import static java.util.stream.Collectors.partitioningBy;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Progress;
import repro.base.Source;

/** Turns what the user calls a model into what an engine can load. */
public final class Models {
    private static final Pattern HUB_NAME = Pattern.compile("(\\w[\\w.-]*/\\w[\\w.-]*)((/\\w[\\w.-]*)+\\.gguf)?");

    private Models() {}

    /** The small text model that every laptop can run. */
    public static String small() {
        return Hub.pinned("text").repo();
    }

    /** The name of the built-in voice. */
    public static String smallVoice() {
        return "en_US-ljspeech-medium";
    }

    /** What using this model will download, to follow its name; empty if nothing, or if it is not one of ours. */
    public static String pendingDownload(String model) {
        boolean ours = model.equals(small()) || model.equals(smallVoice());
        Hub hub = Hub.pinned(model.equals(small()) ? "text" : "speech");
        return ours && !hub.cached() ? " (" + hub.megabytes() + " MB, downloaded on first use)" : "";
    }

    /** Refuses a name that {@link #gguf} cannot take, without fetching anything. */
    public static void checkGguf(String model) {
        if (!Files.isRegularFile(Path.of(model)) && !HUB_NAME.matcher(model).matches()) {
            throw Failure.input(
                    "the model '%s' is neither a GGUF file nor a hub name such as owner/repo/file.gguf",
                    Fmt.line(model));
        }
    }

    /** A GGUF file: the user's, one from the hub, or a conversion of a hub model's safetensors. */
    public static Path gguf(String model) {
        checkGguf(model);
        Matcher name = HUB_NAME.matcher(model);
        if (Files.isRegularFile(Path.of(model)) || !name.matches()) {
            return ggufPlace(model);
        }
        if (name.group(2) != null) {
            String file = name.group(2).substring(1);
            return new Hub(name.group(1), "main", 0, Map.of(file, "")).fetch().resolve(file);
        }
        Hub hub = Hub.pinned("text");
        if (!model.equals(hub.repo())) {
            Map<String, String> unpinned = new HashMap<>(hub.files());
            unpinned.replaceAll((_, _) -> "");
            // Learn whether it can be converted before fetching the weights.
            LlamaConversion.check(new Hub(model, "main", 0, Map.of("config.json", "")).fetch(), model);
            hub = new Hub(model, "main", 0, unpinned);
        }
        Path folder = hub.fetch();
        return Disk.once(ggufPlace(model), file -> {
            Progress.say("Converting %s to GGUF (once)", model);
            LlamaConversion.write(folder, file);
        });
    }

    /** Where {@link #gguf} has its file, or will have. Nothing is fetched. */
    public static Path ggufPlace(String model) {
        Matcher name = HUB_NAME.matcher(model);
        if (Files.isRegularFile(Path.of(model)) || !name.matches()) {
            return Path.of(model).toAbsolutePath();
        }
        Hub hub = model.equals(small()) ? Hub.pinned("text") : new Hub(name.group(1), "main", 0, Map.of());
        return name.group(2) == null
                ? Path.of(hub.folder() + "-f16.gguf")
                : hub.folder().resolve(name.group(2).substring(1));
    }

    /** What vLLM and SGLang take: the small model's checked folder, or any other name as it is. */
    public static String folderOrName(String model) {
        return model.equals(small()) ? Hub.pinned("text").fetch().toString() : model;
    }

    /** The same without fetching anything. */
    public static String folderOrNamePlace(String model) {
        return model.equals(small()) ? Hub.pinned("text").folder().toString() : model;
    }

    /** Where {@link #voice} has its file, or will have. Nothing is fetched. */
    public static Path voicePlace(String model) {
        Hub hub = Hub.pinned("speech");
        return model.equals(smallVoice())
                ? hub.folder().resolve(Collections.min(hub.files().keySet()))
                : Path.of(model).toAbsolutePath();
    }

    /** A Piper voice, whose settings lie beside it. */
    public static Path voice(String model) {
        if (!model.equals(smallVoice())) {
            if (!Files.isRegularFile(Path.of(model)) || !Files.isRegularFile(Path.of(model + ".json"))) {
                throw Failure.input(
                        "the voice '%s' should be a Piper .onnx file with its .onnx.json beside it", Fmt.line(model));
            }
            return Path.of(model).toAbsolutePath();
        }
        Hub hub = Hub.pinned("speech");
        return hub.fetch().resolve(Collections.min(hub.files().keySet()));
    }

    /** The size of the weights, if they are on this machine: in a file, a folder or the hub's cache. */
    public static OptionalLong weightBytes(String loaded) {
        File local = new File(loaded);
        if (local.isFile()) {
            return OptionalLong.of(local.length());
        }
        // Revisions of one name may be quantised differently, and nothing says which of them was loaded.
        long[] sizes = (local.isDirectory() ? Stream.of(local) : snapshots(loaded))
                .mapToLong(Models::oneCopyBytes)
                .filter(bytes -> bytes > 0)
                .distinct()
                .toArray();
        return sizes.length == 1 ? OptionalLong.of(sizes[0]) : OptionalLong.empty();
    }

    /** The folders in which Hugging Face's own tools keep the revisions of a model. */
    public static Stream<File> snapshots(String repo) {
        return HubCache.snapshots(repo);
    }

    /** An engine loads the files that the index names, or Mistral's consolidated ones, and never both. */
    private static long oneCopyBytes(File folder) {
        Map<Boolean, List<File>> byConsolidated = HubCache.children(folder)
                .filter(file -> file.getName().endsWith(".safetensors"))
                .collect(partitioningBy(file -> file.getName().startsWith("consolidated")));
        File index = new File(folder, "model.safetensors.index.json");
        return Stream.of(index.isFile() ? shards(index) : byConsolidated.get(false), byConsolidated.get(true))
                .filter(files -> !files.isEmpty() && files.stream().allMatch(File::isFile))
                .mapToLong(files -> files.stream().mapToLong(File::length).sum())
                .findFirst()
                .orElse(0);
    }

    private static List<File> shards(File index) {
        try {
            return Source.of(index.toPath()).json().get("weight_map").members().values().stream()
                    .map(name -> new File(index.getParentFile(), name.text()))
                    .distinct()
                    .toList();
        } catch (Failure e) {
            // The size is one figure of a report, and no reason to end a run.
            return List.of();
        }
    }
}
