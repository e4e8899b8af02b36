package repro.client.wire;

import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.base.Env;
import repro.base.Failure;
import repro.base.Fmt;

/**
 * Where a server is, and the key for it.
 *
 * @param base its URL; this ends in the folder of its API, such as {@code /v3}, only where that is not the usual {@code /v1}
 */
public record Endpoint(URI base, Optional<String> key) {
    /** {@link URI#getHost} refuses a name with an underscore, which Docker Compose and many clusters give. */
    private static final Pattern AUTHORITY = Pattern.compile("([\\w.-]+|\\[[^]]+])(?::(\\d{0,5}))?");

    private static final String ROUTE = "/(chat/completions|completions|audio/speech)";
    private static final String VERSION = "/v\\d+\\w*(/openai)?";
    private static final Pattern API_FOLDER = Pattern.compile("(" + VERSION + "|" + ROUTE + ")$");

    public static Endpoint loopback(int port) {
        return new Endpoint(URI.create("http://127.0.0.1:" + port), Optional.empty());
    }

    public static Endpoint parse(String url) {
        URI uri;
        try {
            uri = new URI(url.strip());
        } catch (URISyntaxException e) {
            throw Failure.input("the URL is malformed: %s", e.getReason());
        }
        String authority = uri.getRawAuthority() == null ? "" : uri.getRawAuthority();
        if (authority.contains("@") || uri.getRawQuery() != null) {
            throw Failure.input(
                    "a URL is saved with the run, so it may hold no password or query; put a key in OPENAI_API_KEY");
        }
        if (!AUTHORITY.matcher(authority).matches()
                || !String.valueOf(uri.getScheme()).matches("(http|ws)s?")
                || new Endpoint(uri, Optional.empty()).port() > 65_535) {
            throw Failure.input("'%s' is not a URL such as http://localhost:8000", Fmt.line(url));
        }
        String path = uri.getRawPath()
                .replaceFirst("(/api/live-speech)?/*$", "")
                .replaceFirst("(" + VERSION + ")" + ROUTE + "$", "$1");
        String shorter = path.replaceFirst("/v1$", "");
        path = API_FOLDER.matcher(shorter).find() ? path : shorter;
        return new Endpoint(URI.create(uri.getScheme() + "://" + authority + path), Optional.empty());
    }

    public Endpoint withUsersKey() {
        Optional<String> usersKey = Env.get("OPENAI_API_KEY");
        if (usersKey.filter(value -> !value.matches("\\p{Graph}+")).isPresent()) {
            throw Failure.input("OPENAI_API_KEY holds a space, a line break or another character that no key has");
        }
        return new Endpoint(base, usersKey);
    }

    /** The path on this server of a route such as /v1/completions or /health. */
    public String path(String route) {
        String path = base.getRawPath();
        Matcher folder = API_FOLDER.matcher(path);
        if (!folder.find()) {
            return path + route;
        }
        return route.startsWith("/v1/")
                ? path.replaceFirst(ROUTE + "$", "") + route.substring("/v1".length())
                : path.substring(0, folder.start()) + route;
    }

    public boolean secure() {
        return base.getScheme().matches("https|wss");
    }

    public String host() {
        return AUTHORITY.matcher(base.getRawAuthority()).replaceFirst("$1");
    }

    public int port() {
        String port = AUTHORITY.matcher(base.getRawAuthority()).replaceFirst("$2");
        return !port.isEmpty() ? Integer.parseInt(port) : secure() ? 443 : 80;
    }

    public InetSocketAddress address() {
        InetSocketAddress address = new InetSocketAddress(host(), port());
        if (address.isUnresolved()) {
            throw Failure.run("cannot find the host %s", host());
        }
        return address;
    }

    @Override
    public String toString() {
        return base.toString();
    }
}
