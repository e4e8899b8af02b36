package repro.model;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import repro.base.Disk;
import repro.base.Env;
import repro.base.Failure;
import repro.base.Fmt;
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

    /** Downloads what is missing, and returns the folder that has the files. */
    public Path fetch() {
        if (!cached() && on(Env.get("HF_HUB_OFFLINE").or(() -> Env.get("TRANSFORMERS_OFFLINE")))) {
            return fromHubCache();
        }
        String endpoint =
                Env.get("HF_ENDPOINT").orElse("https://huggingface.co").replaceFirst("/+$", "");
        if (!endpoint.matches("https?://[\\w.:/~\\[\\]-]+")) {
            throw Failure.input("HF_ENDPOINT should be a plain URL such as https://huggingface.co");
        }
        Optional<String> token = token();
        files.forEach((file, sha256) -> Download.to(
                folder().resolve(file),
                URI.create(endpoint + "/" + repo + "/resolve/" + revision + "/" + file),
                sha256,
                token,
                remedy(token)));
        return folder();
    }

    /** With the hub switched off, what its own tools have fetched of this revision will do. */
    private Path fromHubCache() {
        Path snapshot = HubCache.snapshot(repo, revision);
        files.keySet().forEach(file -> {
            if (!Files.isRegularFile(snapshot.resolve(file))) {
                throw Failure.run(
                        "%s of %s is not on this machine, and HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE forbids the download",
                        file, repo);
            }
        });
        return snapshot;
    }

    /** The hub refuses a misspelt name as it does a gated model. */
    private String remedy(Optional<String> token) {
        return Fmt.of(
                token.isPresent()
                        ? "the hub does not let your token (HF_TOKEN, or that of 'hf auth login') read %s. Check the name and the token, and accept the model's terms"
                        : "%s is gated, private or misspelt. Accept its terms on the hub, then set HF_TOKEN or run 'hf auth login'",
                repo);
    }

    private static boolean on(Optional<String> flag) {
        return flag.orElse("").matches("(?i)1|on|yes|true");
    }

    /** The token in the environment, or else the one that "hf auth login" saved. */
    private static Optional<String> token() {
        Path saved = HubCache.place("HF_TOKEN_PATH").orElse(HubCache.home().resolve("token"));
        boolean wanted = !on(Env.get("HF_HUB_DISABLE_IMPLICIT_TOKEN"));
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
