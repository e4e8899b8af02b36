package repro.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.URI;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import repro.analysis.Stats;
import repro.base.Clock;
import repro.client.wire.Endpoint;
import repro.client.wire.Tls;

/**
 * Reads a server's Prometheus page, on a connection of its own. Of its hundreds of lines only those that a recipe names
 * become objects, since garbage would bring the stopwatch's next pause nearer.
 */
final class MetricsPage {
    private static final int MOST_MIB = 4;
    /** llama-server answers only between two steps, and on a CPU a step may take seconds. */
    private static final int LIMIT_MS = 10_000;

    /** The processes that share one model report the same requests. */
    private static final Pattern RANK = Pattern.compile("(tp|pp|moe_ep)_rank=\"\\d+\"");

    private final Endpoint endpoint;
    private final Map<String, String> headers;
    private final Optional<SSLSocketFactory> tls;
    private final List<Recipe> recipes =
            Recipe.names().stream().map(Recipe::named).toList();
    private final List<byte[]> wanted = recipes.stream()
            .flatMap(recipe -> recipe.metricNames().values().stream())
            .flatMap(List::stream)
            .distinct()
            .map(name -> name.getBytes(UTF_8))
            .toList();
    private byte[] page = new byte[1 << 17];
    private volatile double quickestS = Double.POSITIVE_INFINITY;

    /** The values of one reading, by the roles that the engine's recipe gives its names. */
    record Values(Recipe engine, Map<String, Double> byRole) {}

    MetricsPage(Endpoint endpoint, Map<String, String> headers) {
        this.endpoint = endpoint;
        this.headers = headers;
        tls = Tls.sockets(endpoint);
    }

    /** The least time that the server has taken to answer, which is about what a reading costs it. */
    double quickestS() {
        return quickestS;
    }

    /** The exception's message says why there are none, and holds nothing that the server said. */
    synchronized Values read() throws IOException {
        Map<String, Map<String, Double>> series = series(fetch());
        for (Recipe recipe : recipes) {
            Map<String, Double> values = new TreeMap<>();
            recipe.metricNames()
                    .forEach((role, names) -> names.stream()
                            .map(series::get)
                            .filter(Objects::nonNull)
                            .findFirst()
                            .ifPresent(lines -> values.put(role, combined(role, lines))));
            if (!values.isEmpty()) {
                return new Values(recipe, values);
            }
        }
        throw new IOException("has no metric of vLLM, SGLang or llama-server");
    }

    /** Each of several engines behind one server has a line, and the fullest cache binds. SGLang's line of no priority sums the others. */
    private static double combined(String role, Map<String, Double> byLabels) {
        Map<String, Double> totals = Maps.filterKeys(byLabels, labels -> labels.contains("priority=\"\""));
        double[] values =
                Doubles.toArray((totals.isEmpty() || !role.matches("running|waiting") ? byLabels : totals).values());
        return role.matches("kv_cache_share|draft_acceptance") ? Stats.max(values) : Stats.sum(values);
    }

    private int fetch() throws IOException {
        String address =
                endpoint.base().getScheme() + "://" + endpoint.base().getRawAuthority() + endpoint.path("/metrics");
        HttpURLConnection http = (HttpURLConnection) URI.create(address).toURL().openConnection(Proxy.NO_PROXY);
        if (http instanceof HttpsURLConnection secure) {
            tls.ifPresent(secure::setSSLSocketFactory);
        }
        http.setInstanceFollowRedirects(false);
        http.setConnectTimeout(LIMIT_MS);
        http.setReadTimeout(LIMIT_MS);
        http.setRequestProperty("Accept", "text/plain");
        endpoint.key().ifPresent(key -> http.setRequestProperty("Authorization", "Bearer " + key));
        headers.forEach(http::setRequestProperty);
        try {
            http.connect();
            double startS = Clock.now();
            if (http.getResponseCode() != 200) {
                throw new ProtocolException("answers HTTP " + http.getResponseCode());
            }
            int size = body(http.getInputStream(), startS + LIMIT_MS / 1e3);
            quickestS = Math.min(quickestS, Clock.now() - startS);
            return size;
        } catch (IOException e) {
            http.disconnect();
            throw e instanceof ProtocolException ? e : new IOException("gives no whole answer", e);
        }
    }

    private int body(InputStream in, double deadlineS) throws IOException {
        int size = 0;
        for (int read = 0; read >= 0; read = in.read(page, size, page.length - size)) {
            size += read;
            if (size >= MOST_MIB << 20 || Clock.now() > deadlineS) {
                throw new ProtocolException(
                        size >= MOST_MIB << 20 ? "is larger than " + MOST_MIB + " MiB" : "is too slow");
            }
            page = size < page.length ? page : Arrays.copyOf(page, 2 * size);
        }
        in.close();
        return size;
    }

    /** A line is a name, any labels in braces, a value, and perhaps a time. */
    private Map<String, Map<String, Double>> series(int size) {
        Map<String, Map<String, Double>> series = new HashMap<>();
        int from = 0;
        while (from < size) {
            int nameEnd = from;
            while (nameEnd < size && page[nameEnd] != '{' && page[nameEnd] > ' ') {
                nameEnd++;
            }
            int end = nameEnd;
            while (end < size && page[end] != '\n') {
                end++;
            }
            if (isWanted(from, nameEnd)) {
                String rest = new String(page, nameEnd, end - nameEnd, UTF_8);
                int labelsEnd = rest.lastIndexOf('}') + 1;
                Double value =
                        Doubles.tryParse(rest.substring(labelsEnd).strip().split("\\s", 2)[0]);
                if (value != null && value >= 0 && Double.isFinite(value)) {
                    series.computeIfAbsent(new String(page, from, nameEnd - from, UTF_8), _ -> new TreeMap<>())
                            .merge(RANK.matcher(rest.substring(0, labelsEnd)).replaceAll(""), value, Math::max);
                }
            }
            from = end + 1;
        }
        return series;
    }

    private boolean isWanted(int from, int to) {
        for (int i = 0; i < wanted.size(); i++) {
            if (Arrays.equals(page, from, to, wanted.get(i), 0, wanted.get(i).length)) {
                return true;
            }
        }
        return false;
    }
}
