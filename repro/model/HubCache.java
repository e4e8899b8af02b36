package repro.model;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import repro.base.Env;
import repro.base.Source;

/** Where Hugging Face's own tools, and so vLLM and SGLang, keep what they fetch. It is only ever read. */
public final class HubCache {
    private HubCache() {}

    /** When a download that is not yet complete last wrote to the cache; 0 if there is none. */
    public static long lastDownloadMs() {
        return children(root())
                .flatMap(repo -> children(new File(repo, "blobs")))
                .filter(file -> file.getName().endsWith(".incomplete"))
                .mapToLong(File::lastModified)
                .max()
                .orElse(0);
    }

    /** The folder of each revision of a model. */
    static Stream<File> snapshots(String repo) {
        return children(new File(folder(repo), "snapshots"));
    }

    /** Where the cache would have a commit, or a branch as it was last seen. */
    static Path snapshot(String repo, String revision) {
        Path branch = folder(repo).toPath().resolve("refs", revision);
        String commit = Files.isRegularFile(branch) ? Source.of(branch).text().strip() : revision;
        return folder(repo).toPath().resolve("snapshots", commit);
    }

    static Path home() {
        return place("HF_HOME")
                .orElseGet(() -> place("XDG_CACHE_HOME")
                        .orElse(Path.of(usersHome(), ".cache"))
                        .resolve("huggingface"));
    }

    /** A path from the environment. The hub's tools expand a tilde that no shell has seen. */
    static Optional<Path> place(String variable) {
        return Env.get(variable)
                .map(path -> Path.of(path.matches("~([/\\\\].*)?") ? usersHome() + path.substring(1) : path));
    }

    static Stream<File> children(File folder) {
        return Stream.ofNullable(folder.listFiles()).flatMap(Arrays::stream);
    }

    private static String usersHome() {
        return Env.get("HOME").orElse(System.getProperty("user.home"));
    }

    private static File root() {
        return place("HF_HUB_CACHE")
                .or(() -> place("HUGGINGFACE_HUB_CACHE"))
                .orElse(home().resolve("hub"))
                .toFile();
    }

    private static File folder(String repo) {
        return new File(root(), "models--" + repo.replace("/", "--"));
    }
}
