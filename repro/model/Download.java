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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import repro.base.Clock;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Progress;
import repro.base.Sha256;

/** Fetches a file into the cache, once. It resumes after an interruption and keeps only what passes its checksum. */
public final class Download {
    private static final int PATIENCE_MS = 300_000;
    private static final int ATTEMPTS = 5;
    private static final int MOST_REDIRECTS = 10;
    private static final double LONGEST_WAIT_S = 300;

    private Download() {}

    /** A failure that may pass, and how long the server asked us to wait; NaN if it did not say. */
    private static final class Passing extends IOException {
        private static final long serialVersionUID = 1;
        private final double waitS;

        Passing(String message, double waitS) {
            super(message);
            this.waitS = waitS;
        }
    }

    /** The server wants a token, or another one. */
    private static final class Refused extends IOException {
        private static final long serialVersionUID = 1;

        Refused(String message) {
            super(message);
        }
    }

    /** Returns the file. {@code sha256} is what its content must hash to, or empty if that is not known. */
    public static Path to(Path file, URI from, String sha256, Optional<String> token) {
        return to(file, from, sha256, token, "the server refuses " + from);
    }

    /** The same, with what to tell a user whom the server does not let in. */
    static Path to(Path file, URI from, String sha256, Optional<String> token, String refusal) {
        return Disk.once(file, partial -> {
            try {
                // Without a checksum, nothing would show that two parts belong to one file.
                boolean resumed = !sha256.isEmpty() && Files.exists(partial);
                persist(from, partial, !sha256.isEmpty(), token);
                if (resumed && !intact(partial, sha256)) {
                    Files.delete(partial);
                    persist(from, partial, true, token);
                }
            } catch (Refused e) {
                throw Failure.run("%s (%s)", refusal, e.getMessage());
            } catch (IOException e) {
                throw Failure.run("cannot download %s to %s: %s", from, Disk.folderOf(file), Failure.cause(e));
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

    private static void persist(URI from, Path partial, boolean resume, Optional<String> token) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                fetch(from, partial, resume && Files.exists(partial) ? Files.size(partial) : 0, token);
                return;
            } catch (Passing e) {
                double waitS = Double.isNaN(e.waitS) ? Math.pow(2, attempt - 1) : e.waitS;
                if (attempt == ATTEMPTS || waitS > LONGEST_WAIT_S) {
                    throw new IOException(e.getMessage() + "; run again later to continue");
                }
                Progress.say("The download failed (%s); trying again in %s", e.getMessage(), Fmt.duration(waitS));
                Clock.sleep(waitS);
            }
        }
    }

    private static void fetch(URI from, Path partial, long have, Optional<String> token) throws IOException {
        HttpURLConnection connection = follow(from, have, token, PATIENCE_MS);
        int status = connection.getResponseCode();
        if (status == 416 && have > 0) {
            return;
        }
        if (status == 408 || status == 429 || status >= 500) {
            throw new Passing("HTTP " + status, retryAfterS(connection));
        }
        if (status != 200 && status != 206) {
            throw status == 401 || status == 403 ? new Refused("HTTP " + status) : new IOException("HTTP " + status);
        }
        long length = connection.getContentLengthLong();
        try (InputStream in = withBar(connection.getInputStream(), length, from);
                OutputStream out = new FileOutputStream(partial.toFile(), status == 206)) {
            byte[] block = new byte[1 << 16];
            for (int count = read(in, block); count >= 0; count = read(in, block)) {
                out.write(block, 0, count);
                length -= count;
            }
        }
        if (length > 0) {
            throw new Passing("the connection broke", Double.NaN);
        }
    }

    /** Redirects are followed here, since each host may have another proxy, and only the first gets the token. */
    static HttpURLConnection follow(URI from, long have, Optional<String> token, int patienceMs) throws IOException {
        URI place = from;
        for (int hop = 0; hop < MOST_REDIRECTS; hop++) {
            HttpURLConnection connection = Proxies.open(place);
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(15_000);
            connection.setReadTimeout(patienceMs);
            if (place.resolve("/").equals(from.resolve("/"))) {
                token.ifPresent(value -> connection.setRequestProperty("Authorization", "Bearer " + value));
            }
            if (have > 0) {
                connection.setRequestProperty("Range", "bytes=" + have + "-");
            }
            if (connection.getResponseCode() / 100 != 3 || connection.getHeaderField("Location") == null) {
                return connection;
            }
            place = place.resolve(connection.getHeaderField("Location").replace(" ", "%20"));
            connection.disconnect();
            if (!place.getScheme().equals("https") && !place.getScheme().equals(from.getScheme())) {
                throw new IOException("it was redirected away from HTTPS");
            }
        }
        throw new IOException("too many redirects");
    }

    /** The hub gives the wait in a RateLimit header, as "t=SECONDS"; other servers use Retry-After. */
    private static double retryAfterS(HttpURLConnection connection) {
        Matcher seconds = Pattern.compile("(?:^|;\\s*t=)(\\d+)\\b")
                .matcher(connection.getHeaderField("Retry-After") + " " + connection.getHeaderField("RateLimit"));
        return seconds.find() ? Double.parseDouble(seconds.group(1)) : Double.NaN;
    }

    private static int read(InputStream in, byte[] block) throws Passing {
        if (Thread.currentThread().isInterrupted()) {
            throw Failure.interrupted();
        }
        try {
            return in.read(block);
        } catch (IOException e) {
            throw new Passing(Failure.cause(e), Double.NaN);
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
