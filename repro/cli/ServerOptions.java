package repro.cli;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import repro.base.Failure;

/** The ways in which vllm bench serve names a running server. Each means the same as --url. */
final class ServerOptions {
    @Option(
            names = {"--base-url", "--base_url"},
            paramLabel = "URL",
            description = "The same as --url.")
    private @Nullable String baseUrl;

    @Option(names = "--host", paramLabel = "HOST", description = "A running server's host (default: 127.0.0.1).")
    private @Nullable String host;

    @Option(names = "--port", paramLabel = "PORT", description = "Its port (default: 8000).")
    private @Nullable Integer port;

    void applyTo(LiveOptions options) {
        if (port != null && (port < 1 || port > 65_535)) {
            throw Failure.input("--port should be from 1 to 65535");
        }
        // As in vLLM, --base-url wins over the other two.
        if (baseUrl != null) {
            options.useServer(baseUrl);
        } else if (host != null || port != null) {
            String name = requireNonNullElse(host, "127.0.0.1");
            boolean bareIpv6 = name.matches("[\\p{XDigit}.]*(:[\\p{XDigit}.]*){2,}");
            options.useServer("http://" + (bareIpv6 ? "[" + name + "]" : name) + ":" + requireNonNullElse(port, 8000));
        }
    }
}
