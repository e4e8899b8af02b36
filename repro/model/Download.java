package repro.model;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Progress;
import repro.base.Sha256;

/** Fetches a file into the cache, once. It resumes after an interruption and keeps only what passes its checksum. */
public final class Download {
    private static final int PATIENCE_MS = 300_000;

    private Download() {}

    /** Returns the file. {@code sha256} is what its content must hash to, or empty if that is not known. */
    public static Path to(Path file, URI from, String sha256, Optional<String> token) {
        return Disk.once(file, partial -> {
            try {
                boolean resumed = sha256.length() > 0 && Files.exists(partial);
                fetch(from, partial, resumed ? Files.size(partial) : 0, token);
                if (resumed && !intact(partial, sha256)) {
                    fetch(from, partial, 0, token);
                }
            } catch (IOException e) {
                throw Failure.run("cannot download %s: %s", from, Failure.cause(e));
            }
            if (!intact(partial, sha256)) {
                Files.delete(partial);
                throw Failure.run("%s failed its checksum and was discarded", from);
            }
        });
    }

    private static boolean intact(Path file, String sha256) throws IOException {
        return sha256.isEmpty() || Sha256.of(file).equals(sha256);
    }

    private static void fetch(URI from, Path partial, long have, Optional<String> token) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) from.toURL().openConnection();
        connection.setConnectTimeout(15_000);
        connection.setReadTimeout(PATIENCE_MS);
        token.ifPresent(value -> connection.setRequestProperty("Authorization", "Bearer " + value));
        if (have > 0) {
            connection.setRequestProperty("Range", "bytes=" + have + "-");
        }
        int status = connection.getResponseCode();
        if (status == 416 && have > 0) {
            return;
        }
        if (status != 200 && status != 206) {
            throw new IOException("HTTP " + status);
        }
        long length = connection.getContentLengthLong();
        try (InputStream in = withBar(connection.getInputStream(), length, from);
                OutputStream out = new FileOutputStream(partial.toFile(), status == 206)) {
            if (in.transferTo(out) < length) {
                throw new IOException("the connection broke; run again to continue");
            }
        }
    }

    private static InputStream withBar(InputStream in, long length, URI from) {
        if (length < 1 << 20) {
            return in;
        }
        String name = from.getPath().substring(from.getPath().lastIndexOf('/') + 1);
        Progress.say("Downloading %s (%d MB, once)", name, length / 1_000_000);
        return ProgressBar.wrap(
                in,
                new ProgressBarBuilder()
                        .setInitialMax(length)
                        .setUnit(" MB", 1_000_000)
                        .setStyle(ProgressBarStyle.ASCII)
                        .setConsumer(new DelegatingProgressBarConsumer(bar -> Progress.status("%s", bar), 78)));
    }
}
