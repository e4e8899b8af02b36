package repro.client;

import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import repro.base.Env;
import repro.base.Failure;
import repro.base.Fmt;

/** Where a server is, without a trailing {@code /v1}, and the key for it. */
public record Endpoint(URI base, Optional<String> key) {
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
        if (uri.getRawUserInfo() != null || uri.getRawQuery() != null) {
            throw Failure.input(
                    "a URL is saved with the run, so it may hold no password or query; put a key in OPENAI_API_KEY");
        }
        if (uri.getHost() == null
                || !String.valueOf(uri.getScheme()).matches("(http|ws)s?")
                || uri.getPort() > 65_535) {
            throw Failure.input("'%s' is not a URL such as http://localhost:8000", Fmt.line(url));
        }
        String path = uri.getRawPath()
                .replaceFirst("(/v1(/chat/completions|/completions|/audio/speech)?|/api/live-speech)?/*$", "");
        return new Endpoint(URI.create(uri.getScheme() + "://" + uri.getRawAuthority() + path), Optional.empty());
    }

    public Endpoint withUsersKey() {
        Optional<String> usersKey = Env.get("OPENAI_API_KEY");
        if (usersKey.filter(value -> !value.matches("\\p{Graph}+")).isPresent()) {
            throw Failure.input("OPENAI_API_KEY holds a space, a line break or another character that no key has");
        }
        return new Endpoint(base, usersKey);
    }

    /** The path on this server of a route such as /v1/completions. */
    public String path(String route) {
        return base.getRawPath() + route;
    }

    public boolean secure() {
        return base.getScheme().matches("https|wss");
    }

    public int port() {
        return base.getPort() >= 0 ? base.getPort() : secure() ? 443 : 80;
    }

    public InetSocketAddress address() {
        InetSocketAddress address = new InetSocketAddress(base.getHost(), port());
        if (address.isUnresolved()) {
            throw Failure.run("cannot find the host %s", base.getHost());
        }
        return address;
    }

    @Override
    public String toString() {
        return base.toString();
    }
}
