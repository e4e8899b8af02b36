package repro.engine;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import repro.base.Child;
import repro.base.Clock;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Progress;
import repro.base.Secrets;
import repro.client.Client;
import repro.client.Exchange;
import repro.client.HttpCall;
import repro.client.wire.Endpoint;
import repro.model.HubCache;

/** A server that is ready for requests: one that we started and will stop, or one that was already running. */
public final class Engine implements AutoCloseable {
    private final EngineSpec spec;
    private final Endpoint endpoint;
    private final Client client;
    private @Nullable Child child;
    private @Nullable EngineLog log;
    private Optional<Recipe> recipe;
    private String command = "";
    private String weights = "";
    private String model;
    private String servedName;
    private String version = "unknown";

    private Engine(EngineSpec spec, Endpoint endpoint) {
        this.spec = spec;
        this.endpoint = endpoint;
        client = new Client(endpoint);
        recipe = spec.recipe();
        model = spec.model();
        servedName = spec.model();
    }

    /** Fetches all that {@link #start} will need, so that it works with no network. */
    public static void prepare(EngineSpec spec) {
        Launch.prepare(spec);
    }

    /**
     * Starts or reaches the engine, and waits until it is ready.
     *
     * @param device "cuda", "xpu" or "cpu"
     * @param mark what a later run can find this engine's processes by
     */
    public static Engine start(EngineSpec spec, String device, Path logFile, String mark, double limitS) {
        Launch launch = Launch.prepare(spec);
        Endpoint endpoint = spec.launched() ? Endpoint.loopback(freePort()) : Endpoint.parse(spec.target());
        Engine engine = new Engine(spec, withKey(spec, endpoint));
        try {
            if (spec.launched()) {
                engine.launch(launch, device, logFile, mark, limitS);
            } else if (!Files.exists(logFile)) {
                Disk.write(logFile, "The server at " + endpoint + " was already running, and keeps its own log.\n");
            }
            engine.identify();
            return engine;
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
    }

    public EngineSpec spec() {
        return spec;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    public Client client() {
        return client;
    }

    /** Which kind of engine it is, if that is known. */
    public Optional<Recipe> recipe() {
        return recipe;
    }

    /** The name that requests must give. */
    public String servedName() {
        return servedName;
    }

    public String model() {
        return model.isEmpty() ? "unknown" : model;
    }

    /** Its kind and version, such as "vllm 0.24.0". */
    public String build() {
        return recipe.map(known -> known.name() + " " + version).orElse("unknown");
    }

    /** What started it; empty for a server that was already running. */
    public String command() {
        return command;
    }

    /** The file, folder or hub name that we gave it to load, if we did. */
    public Optional<String> loaded() {
        return Optional.of(weights).filter(given -> !given.isEmpty());
    }

    /** Its processes on this machine. A server elsewhere, even behind a tunnel, has none that use a GPU here. */
    public Set<Long> pids() {
        Stream<ProcessHandle> processes = child != null ? child.family().stream() : Listener.family(endpoint.address());
        return processes.map(ProcessHandle::pid).collect(Collectors.toSet());
    }

    /** Fails, with the end of the log, if an engine that we started has gone. */
    public void checkAlive() {
        Child.stayIfExiting();
        if (child != null
                && !child.process().isAlive()
                && (child.process().exitValue() != 0 || child.family().isEmpty())) {
            throw Failure.run(
                    "the engine stopped with exit code %d.%s", child.process().exitValue(), logEnd());
        }
    }

    /** The same after a failed request, when a dying engine may need a moment to be gone. */
    public void checkSurvived() {
        if (child != null) {
            Clock.await(0.5, () -> !requireNonNull(child).process().isAlive());
        }
        checkAlive();
    }

    /** Whether nothing takes connections at its address any more. */
    public boolean gone() {
        Exchange probe = client.call(HttpCall.get("/v1/models"), 5);
        return probe.status() == 0 && !probe.failure().orElse("").contains("time limit");
    }

    /** Whether an answer that gives no count of cached tokens means that none were cached. */
    public boolean omitsZeroCachedTokens() {
        return recipe.map(known -> known.data().get("reports_cached").texts())
                .filter(place -> !place.isEmpty())
                .map(place -> client.call(HttpCall.get(place.getFirst()), 30)
                        .json()
                        .at(place.getLast())
                        .asBoolean())
                .orElse(false);
    }

    /** A request failed, and the run cannot go on. If the engine died, that is the better message. */
    public Failure failure(String what) {
        checkSurvived();
        return Failure.run("%s%s", what, log == null ? "" : "." + logEnd());
    }

    @Override
    public void close() {
        try (Child _ = child) {
            client.close();
        }
    }

    private String logEnd() {
        return requireNonNull(log).end();
    }

    private void launch(Launch launch, String device, Path logFile, String mark, double limitS) {
        Tuning tuning = launch.command(device, "" + endpoint.port());
        // Records get passed around, and the built-in engine's class path says nothing but where the user lives.
        command = Secrets.hide(spec.builtin() ? launch.withoutPaths(device) : tuning.typed());
        weights = launch.weights();
        Secrets.rememberThoseOf(spec.target());
        ProcessBuilder builder = new ProcessBuilder(tuning.args())
                .directory(new File(spec.directory()))
                .redirectErrorStream(true);
        builder.environment().putAll(tuning.env());
        Progress.say(
                "Starting %s on %s",
                spec.recipe().isPresent() ? spec.name() + " with " + model : "the engine command", endpoint);
        try {
            child = Child.start(builder, mark);
        } catch (IOException e) {
            throw Failure.run("cannot start the engine: %s", Failure.cause(e));
        }
        EngineLog output = new EngineLog(child.process(), logFile, tuning.typed());
        log = output;
        double startS = Clock.now();
        double deadlineS = startS + limitS;
        long downloaded = HubCache.lastDownloadMs();
        for (checkAlive(); !ready(); checkAlive()) {
            // The limit is for starting. A model of hundreds of gigabytes may first take hours to arrive.
            long latest = HubCache.lastDownloadMs();
            if (latest != downloaded) {
                downloaded = latest;
                deadlineS = Clock.now() + limitS;
            }
            if (Clock.now() > deadlineS) {
                throw Failure.run(
                        "the engine was not ready after %s (see --startup-timeout).%s", Fmt.duration(limitS), logEnd());
            }
            if (Clock.now() - startS > 3) {
                Progress.status("Waiting for the engine (%.0f s) %s", Clock.now() - startS, output.lastLine());
            }
            Clock.sleep(Math.clamp((Clock.now() - startS) / 100, 0.05, 1));
        }
        servedName = launch.load(tuning);
    }

    /** A user's command may have no health route at all: any answer but "not yet" will do. */
    private boolean ready() {
        int status = client.call(
                        HttpCall.get(
                                recipe.map(known -> known.data().get("ready").text())
                                        .orElse("/health")),
                        5)
                .status();
        return status == 200 || (recipe.isEmpty() && status > 0 && status < 500);
    }

    private void identify() {
        if (spec.recipe().isEmpty()) {
            Exchange listing = client.call(HttpCall.get("/v1/models"), 30);
            if (listing.status() == 0) {
                throw Failure.run(
                        "no server answers at %s: %s",
                        endpoint, listing.failure().orElse(""));
            }
            if (listing.status() == 401) {
                throw Failure.run("%s wants a valid key; set OPENAI_API_KEY", endpoint);
            }
            chooseModel(listing.json().path("data").valueStream().toList());
            recipe = Recipe.recognise(client);
        }
        version = recipe.flatMap(known -> known.version(client)).map(Fmt::line).orElse("unknown");
    }

    private void chooseModel(List<JsonNode> served) {
        List<String> names =
                served.stream().map(entry -> entry.path("id").asText()).toList();
        if (servedName.isEmpty() && names.size() > 1) {
            throw Failure.input(
                    "the server has several models; name one with --model: %s", Fmt.line(String.join(", ", names)));
        }
        servedName = servedName.isEmpty() && !names.isEmpty() ? names.getFirst() : servedName;
        // vLLM gives the real name of a model that it serves under another.
        model = names.contains(servedName)
                ? served.get(names.indexOf(servedName)).path("root").asText(servedName)
                : servedName;
    }

    /** An engine that we launch inherits our environment, and demands the key that it finds there. */
    private static Endpoint withKey(EngineSpec spec, Endpoint endpoint) {
        if (spec.recipe().isPresent()) {
            return new Endpoint(endpoint.base(), spec.recipe().get().key());
        }
        // A command may run any engine, and one that sets a key of its own overrides the inherited one.
        return Recipe.names().stream()
                .filter(_ -> spec.launched() && !spec.target().matches("(?is).*api[-_]key.*"))
                .flatMap(name -> Recipe.named(name).key().stream())
                .findFirst()
                .map(key -> new Endpoint(endpoint.base(), Optional.of(key)))
                .orElseGet(endpoint::withUsersKey);
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, Inet4Address.ofLiteral("127.0.0.1"))) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
