package repro.model;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import repro.base.Disk;
import repro.base.Env;
import repro.base.Failure;
import repro.base.Secrets;
import repro.base.Source;

/** Files of one revision of a model on the Hugging Face hub, with their checksums where they are pinned. */
public record Hub(String repo, String revision, int megabytes, Map<String, String> files) {
    /** One of the models in data/models.json. */
    public static Hub pinned(String kind) {
        return Source.bundled("data/models.json").json().get(kind).as(Hub.class);
    }

    public Path folder() {
        return Disk.cache().resolve("models").resolve(repo.replace("/", "--")).resolve(revision);
    }

    public boolean cached() {
        return files.keySet().stream().allMatch(file -> Files.exists(folder().resolve(file)));
    }

    /** Downloads what is missing, and returns the folder. */
    public Path fetch() {
        String endpoint =
                Env.get("HF_ENDPOINT").orElse("https://huggingface.co").replaceFirst("/+$", "");
        if (!endpoint.matches("https?://[\\w.:/~\\[\\]-]+")) {
            throw Failure.input("HF_ENDPOINT should be a plain URL such as https://huggingface.co");
        }
        files.forEach((file, sha256) -> Download.to(
                folder().resolve(file),
                URI.create(endpoint + "/" + repo + "/resolve/" + revision + "/" + file),
                sha256,
                token()));
        return folder();
    }

    /** Where the hub's own tools keep their token and their cache. */
    static Path home() {
        return Env.get("HF_HOME")
                .map(Path::of)
                .orElseGet(() -> Env.get("XDG_CACHE_HOME")
                        .map(Path::of)
                        .orElse(Path.of(Env.get("HOME").orElse(System.getProperty("user.home")), ".cache"))
                        .resolve("huggingface"));
    }

    /** The token in the environment, or else the one that "hf auth login" saved. */
    private static Optional<String> token() {
        Path saved = Env.get("HF_TOKEN_PATH").map(Path::of).orElse(home().resolve("token"));
        boolean wanted = !Env.get("HF_HUB_DISABLE_IMPLICIT_TOKEN").orElse("").matches("(?i)1|on|yes|true");
        Optional<String> token = Env.get("HF_TOKEN")
                .or(() -> Env.get("HUGGING_FACE_HUB_TOKEN"))
                .or(() -> Optional.of(saved)
                        .filter(file -> wanted && Files.isRegularFile(file) && Files.isReadable(file))
                        .map(file -> Source.of(file).text().replaceAll("[\\s\\uFEFF]", "")))
                .filter(value -> !value.isEmpty());
        token.ifPresent(Secrets::remember);
        return token;
    }
}
