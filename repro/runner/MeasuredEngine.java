package repro.runner;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Progress;
import repro.client.Exchange;
import repro.client.HttpCall;
import repro.client.Incidents;
import repro.engine.Engine;
import repro.engine.EngineSpec;
import repro.engine.TextApi;
import repro.engine.speech.SpeechApi;
import repro.gpu.Card;
import repro.gpu.CardFinder;
import repro.gpu.CpuMemory;
import repro.gpu.Cuda;
import repro.gpu.Sampler;
import repro.gpu.Telemetry;
import repro.gpu.Tenancy;
import repro.limit.Placements;
import repro.limit.facts.ModelFiles;
import repro.limit.facts.ModelShape;
import repro.result.Request;

/** A running engine, with what is known of the hardware under it. */
public final class MeasuredEngine implements AutoCloseable {
    private final Engine engine;
    private final Telemetry telemetry;
    private final CardFinder finder;
    private final Map<String, Double> bandwidths;
    private final Optional<Double> cpuBandwidth;
    private final Supplier<Optional<ModelShape>> shape = Suppliers.memoize(this::readShape);
    private final double requestLimitS;
    private @Nullable TextApi text;
    private @Nullable SpeechApi speech;
    private String lastWarning = "";

    MeasuredEngine(EngineSpec spec, Plan plan, Telemetry machine, Path log, String mark) {
        telemetry = plan.gpu().on(machine);
        requestLimitS = plan.requestLimitS();
        finder = new CardFinder(telemetry, plan.gpu(), spec.launched());
        bandwidths = spec.launched() && !spec.builtin() ? Cuda.bandwidthsIfPossible(telemetry) : Map.of();
        boolean onCpu = spec.builtin()
                || (telemetry.cards().isEmpty() && telemetry.obstacle().isEmpty());
        cpuBandwidth = spec.servesTextHere() && onCpu ? CpuMemory.bandwidthIfPossible() : Optional.empty();
        try (var _ = Progress.stage(spec.launched() ? "Starting the engine" : "Reaching the server")) {
            engine = Engine.start(spec, telemetry.device(), log, mark, plan.startupLimitS());
        }
    }

    public Engine engine() {
        return engine;
    }

    /** The engine's text route for greedy requests with these further fields, warmed up on first use. */
    public TextApi text(TextApi.Route route, JsonNode fields) {
        return text(TextApi.Form.greedy(engine, route, fields));
    }

    /** The same for requests of any form. An engine keeps the form that it was first asked for. */
    public TextApi text(TextApi.Form form) {
        if (text == null) {
            try (var _ = Progress.stage("Warming up the server")) {
                text = TextApi.warmedUp(engine, form, requestLimitS);
            }
        }
        return text;
    }

    /** The engine's route for speech, in the same way. */
    public SpeechApi speech(SpeechApi.Form form, int sampleRate) {
        if (speech == null) {
            try (var _ = Progress.stage("Warming up the server")) {
                speech = new SpeechApi(engine, form, sampleRate, requestLimitS);
            }
        }
        return speech;
    }

    /**
     * The error of a request that is sent alone, if it fails. That tells a server that has stopped serving from one that
     * was overloaded, or that limits our rate.
     *
     * @param own a request of the workload; null for a short one
     */
    Optional<String> trialError(@Nullable HttpCall own) {
        if (text == null) {
            return Optional.ofNullable(own)
                    .map(request -> engine.client().call(request, requestLimitS))
                    .filter(answer -> answer.outcome() != Request.Status.RATE_LIMITED)
                    .flatMap(Exchange::failure);
        }
        Request trial = text.complete(own == null ? text.request("Name a colour.", 2) : own, requestLimitS)
                .request();
        return Optional.of(trial)
                .filter(_ -> !Set.of(Request.Status.OK, Request.Status.EMPTY, Request.Status.RATE_LIMITED)
                        .contains(trial.status()))
                .map(Request::error);
    }

    /** Does the work while the engine's cards are sampled, and describes the engine and what was seen. */
    ObjectNode measure(Runnable work) {
        Tenancy tenancy = knownToUseNoCard()
                ? Tenancy.NONE
                : finder.find(telemetry.cards().isEmpty() ? Set.of() : engine.pids(), onThisMachine());
        ObjectNode window = Json.object()
                .put("engine", engine.build())
                .put("model", engine.model())
                .put("command", engine.command());
        engine.spec().usersFlags().ifPresent(flags -> window.put("flags", flags));
        window.put(
                "gpu", tenancy.cards().isEmpty() && !knownToUseNoCard() ? "unknown" : Card.describe(tenancy.cards()));
        shape.get().ifPresent(shape -> window.set(Placements.SHAPE, Json.tree(shape)));
        if (tenancy.cards().isEmpty()) {
            cpuBandwidth.ifPresent(gbS -> window.put(Placements.BANDWIDTH, gbS));
            warn(window, tenancy.doubt());
            watch(work, window);
            return window;
        }
        window.set(Placements.BANDWIDTH, Json.tree(Cuda.total(bandwidths, tenancy.cards())));
        Sampler sampler = new Sampler(telemetry, tenancy);
        try {
            warn(window, sampler.gap().or(tenancy::doubt));
            watch(work, window);
            // The vendor's tool may have died in the meantime.
            warn(window, sampler.gap());
        } finally {
            window.set("samples", sampler.stop());
        }
        return window;
    }

    @Override
    public void close() {
        engine.close();
    }

    /** What the files that it loaded say of the model, with no path in it. Where they cannot be read, its name must do. */
    private Optional<ModelShape> readShape() {
        try {
            return engine.loaded()
                    .flatMap(ModelFiles::read)
                    .map(shape -> shape.with(ModelFiles.shortName(engine.model()), shape.bytes()));
        } catch (Failure unreadable) {
            return Optional.empty();
        }
    }

    private void watch(Runnable work, ObjectNode window) {
        try (Incidents incidents = new Incidents(engine.client())) {
            work.run();
            window.set(
                    "client",
                    incidents.json().set("dropped_fields", Json.tree(text == null ? List.of() : text.dropped())));
        }
    }

    /** Tells the user while there is still time to stop the run, and keeps the warning for the report. */
    private void warn(ObjectNode window, Optional<String> warning) {
        warning.ifPresent(text -> {
            window.put("gpu_warning", text);
            if (!text.equals(lastWarning)) {
                Progress.say("Warning: %s", text);
            }
            lastWarning = text;
        });
    }

    private boolean onThisMachine() {
        InetAddress address = engine.endpoint().address().getAddress();
        try {
            return address.isLoopbackAddress()
                    || address.isAnyLocalAddress()
                    || NetworkInterface.getByInetAddress(address) != null;
        } catch (SocketException e) {
            return false;
        }
    }

    /** Other engines may use a GPU that we cannot see: Apple's, or one in another machine. */
    private boolean knownToUseNoCard() {
        return engine.recipe()
                .filter(recipe -> recipe.name().startsWith("builtin"))
                .isPresent();
    }
}
