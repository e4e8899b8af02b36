package repro.suite.pareton;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Programs;

/** A private clone of the user's repository at one commit. The user's own is only ever read. */
record Checkout(Path folder) implements AutoCloseable {
    /** The commit that the repository is at. Changes that are not committed play no part. */
    static String head(Path repository) {
        if (Programs.find("git").isEmpty()) {
            throw Failure.run("--patch needs git on the PATH");
        }
        Programs.Finished head = Files.isDirectory(repository)
                ? git(repository, "rev-parse", "--show-prefix", "HEAD")
                : new Programs.Finished(1, "", "");
        if (!head.ok() || head.out().strip().lines().count() != 1) {
            throw Failure.input("--repo %s should be the top folder of a git repository with a commit", repository);
        }
        return head.out().strip();
    }

    /** With the index filled, but no files yet. */
    static Checkout of(Path repository, String commit) {
        Checkout checkout;
        try {
            checkout = new Checkout(Files.createTempDirectory("repro-tree"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            checkout.git(
                            "clone",
                            "--quiet",
                            "--shared",
                            "--no-checkout",
                            "--",
                            repository.toAbsolutePath().toString(),
                            ".")
                    .orFail("git clone");
            checkout.git("update-ref", "--no-deref", "HEAD", commit).orFail("git update-ref");
            checkout.git("read-tree", commit).orFail("git read-tree");
            return checkout;
        } catch (RuntimeException e) {
            checkout.close();
            throw e;
        }
    }

    /** Runs git apply on the patch, with these options. */
    Programs.Finished apply(byte[] patch, String... options) {
        Path file = folder.resolve(".git").resolve("candidate.patch");
        Disk.write(file, patch);
        return git(Stream.of(List.of("apply", "--whitespace=nowarn"), List.of(options), List.of(file.toString()))
                .flatMap(List::stream)
                .toArray(String[]::new));
    }

    /** Writes the index out as files. */
    Path files() {
        git("checkout-index", "--all", "--force").orFail("git checkout-index");
        return folder;
    }

    Programs.Finished git(String... arguments) {
        return git(folder, arguments);
    }

    private static Programs.Finished git(Path folder, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(folder.toFile());
        // Inside a git hook these would point the command at the user's repository.
        builder.environment().keySet().removeAll(List.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"));
        return Programs.run(600, builder);
    }

    @Override
    public void close() {
        Disk.delete(folder);
    }
}
