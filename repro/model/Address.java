package repro.model;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Arrays;
import java.util.Optional;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Source;

/** A web address that the user typed. Only that one page is fetched, with no key, and nothing that it names. */
public final class Address {
    private static final int LIMIT_MIB = 16;
    private static final int PATIENCE_S = 30;

    private Address() {}

    public static boolean is(String typed) {
        return typed.matches("(?is)https?://.*");
    }

    /** Without the parts that may hold a key. Anything that is no address stays as it is. */
    public static String shown(String typed) {
        return is(typed) ? typed.replaceFirst("(?s)[?#].*", "").replaceFirst("(?<=://)[^/]*@", "") : typed;
    }

    /** The last part of an address or a path. */
    public static String fileName(String typed) {
        return shown(typed)
                .replaceFirst("(?s)[/\\\\]+$", "")
                .replaceFirst("(?s).*[/\\\\]", "")
                .replace(':', '-');
    }

    /** Where its content is. GitHub's view of a file or a repository is a program, so the file or the README stands in. */
    static URI content(String typed) {
        return URI.create(typed.strip()
                .replace(" ", "%20")
                .replaceFirst(
                        "(?i)^https?://(?:www\\.)?github\\.com/([^/]+/[^/]+)/(?:blob|raw)/([^?#]+).*",
                        "https://raw.githubusercontent.com/$1/$2")
                .replaceFirst(
                        "(?i)^https?://(?:www\\.)?github\\.com/([^/]+/[^/?#]+)/?(?:[?#].*)?$",
                        "https://raw.githubusercontent.com/$1/HEAD/README.md")
                .replaceFirst("(?i)^(https://huggingface\\.co/[^?#]+?)/blob/", "$1/raw/"));
    }

    public static Source fetch(String typed) {
        String name = shown(typed);
        double endS = Clock.now() + 2 * PATIENCE_S;
        try {
            HttpURLConnection connection = Download.follow(content(typed), 0, Optional.empty(), 1000 * PATIENCE_S);
            try {
                if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
                    throw Failure.input(
                            "%s: the server answers HTTP %d; if the page needs a login, save it and give the file",
                            name, connection.getResponseCode());
                }
                return Source.of(name, body(connection.getInputStream(), name, endS));
            } finally {
                connection.disconnect();
            }
        } catch (IOException e) {
            throw Failure.input(
                    "%s: cannot be fetched: %s", name, Failure.cause(e).replace(typed, name));
        } catch (IllegalArgumentException _) {
            throw Failure.input("%s: not a valid web address", name);
        }
    }

    /** A server may send without end, fast or slowly. */
    private static byte[] body(InputStream in, String name, double endS) throws IOException {
        byte[] bytes = new byte[(LIMIT_MIB << 20) + 1];
        int size = 0;
        for (int count = 0; count >= 0; count = in.read(bytes, size, bytes.length - size)) {
            size += count;
            if (size == bytes.length || Clock.now() > endS) {
                throw Failure.input(
                        "%s: past the limit of %d MiB or %d s for a page; save it and give the file",
                        name, LIMIT_MIB, 2 * PATIENCE_S);
            }
        }
        return Arrays.copyOf(bytes, size);
    }
}
