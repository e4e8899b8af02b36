package repro.model;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Progress;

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

    /** The folders in which Hugging Face's own tools keep the revisions of a model. */
    public static Stream<File> snapshots(String repo) {
        return HubCache.snapshots(repo);
    }
}
