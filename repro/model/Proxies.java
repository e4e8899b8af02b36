package repro.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import repro.base.Env;
import repro.base.Failure;

/** Opens connections through the proxy that the environment names, which Java by itself ignores. */
final class Proxies {
    static {
        // Java refuses by default to give a proxy a password when it asks for a tunnel.
        System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
    }

    private Proxies() {}

    static HttpURLConnection open(URI target) throws IOException {
        Optional<String> named = variable(target.getScheme() + "_proxy").filter(_ -> !exempt(target));
        if (named.isEmpty()) {
            return (HttpURLConnection) target.toURL().openConnection();
        }
        URL proxy = parse(named.get(), target);
        HttpURLConnection connection = (HttpURLConnection) target.toURL()
                .openConnection(new Proxy(
                        Proxy.Type.HTTP,
                        new InetSocketAddress(proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort())));
        if (proxy.getUserInfo() != null) {
            connection.setAuthenticator(authenticator(proxy.getUserInfo()));
        }
        return connection;
    }

    private static URL parse(String value, URI target) throws IOException {
        String url = value.contains("://") ? value : "http://" + value;
        try {
            if (url.startsWith("http://")) {
                return URI.create(url).toURL();
            }
        } catch (IllegalArgumentException _) {
            // Its message would show the password.
        }
        throw Failure.input(
                "%s_PROXY should be a URL such as http://proxy:3128, with any odd character in a password percent-encoded",
                target.getScheme().toUpperCase(Locale.ROOT));
    }

    private static Authenticator authenticator(String userInfo) {
        String[] parts = (userInfo.contains(":") ? userInfo : userInfo + ":")
                .replace("+", "%2B")
                .split(":", 2);
        // Java would offer a wrong password twenty times, which can lock the account.
        AtomicBoolean asked = new AtomicBoolean();
        return new Authenticator() {
            @Override
            protected @Nullable PasswordAuthentication getPasswordAuthentication() {
                return getRequestorType() == RequestorType.PROXY && !asked.getAndSet(true)
                        ? new PasswordAuthentication(
                                URLDecoder.decode(parts[0], UTF_8),
                                URLDecoder.decode(parts[1], UTF_8).toCharArray())
                        : null;
            }
        };
    }

    /** NO_PROXY lists hosts, each of which covers its subdomains, or is "*". */
    private static boolean exempt(URI target) {
        String host = "."
                + target.toString().replaceFirst("^\\w+://([^/:?]*).*", "$1").toLowerCase(Locale.ROOT);
        return Pattern.compile("[,\\s]+")
                .splitAsStream(variable("no_proxy").orElse("").toLowerCase(Locale.ROOT))
                .map(entry -> entry.replaceFirst("^\\*?\\.", ""))
                .anyMatch(entry -> entry.equals("*")
                        || host.endsWith("." + entry)
                        || (host + ":" + target.getPort()).endsWith("." + entry));
    }

    private static Optional<String> variable(String name) {
        return Env.get(name).or(() -> Env.get(name.toUpperCase(Locale.ROOT)));
    }
}
