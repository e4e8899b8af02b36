package repro.runner;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Progress;
import repro.engine.Engine;
import repro.engine.EngineSpec;
import repro.engine.TextApi;
import repro.gpu.Card;
import repro.gpu.Cuda;
import repro.gpu.Sampler;
import repro.gpu.Telemetry;
import repro.gpu.Tenancy;

/** A running engine, with what is known of the hardware under it. */
public final class MeasuredEngine implements AutoCloseable {
    private final Engine engine;
    private final Telemetry telemetry;
    private final Set<Long> onCardsBefore;
    private final Map<String, Double> bandwidths;
    private final double requestLimitS;
    private @Nullable TextApi text;

    MeasuredEngine(EngineSpec spec, Plan plan, Telemetry telemetry, Path log, String mark) {
        this.telemetry = telemetry;
        requestLimitS = plan.requestLimitS();
        bandwidths = spec.launched() && !spec.builtin() && telemetry.device().equals("cuda")
                ? measureBandwidths()
                : Map.of();
        onCardsBefore = Tenancy.everyone(telemetry);
        engine = Engine.start(spec, telemetry.device(), log, mark, plan.startupLimitS());
    }

    public Engine engine() {
        return engine;
    }

    /** The engine's text route, warmed up on first use. */
    public TextApi text(TextApi.Route route) {
        if (text == null) {
            text = TextApi.warmedUp(engine, route, requestLimitS);
        }
        return text;
    }

    /** Does the work while the engine's cards are sampled, and describes the engine and what was seen. */
    ObjectNode measure(Runnable work) {
        Tenancy tenancy = tenancy();
        ObjectNode window = Json.object()
                .put("engine", engine.build())
                .put("model", engine.model())
                .put("command", engine.command());
        engine.spec().usersFlags().ifPresent(flags -> window.put("flags", flags));
        window.put(
                "gpu", tenancy.cards().isEmpty() && !knownToUseNoCard() ? "unknown" : Card.describe(tenancy.cards()));
        engine.weightBytes().ifPresent(bytes -> window.put("weight_bytes", bytes));
        if (tenancy.cards().isEmpty()) {
            work.run();
            return window;
        }
        window.set(
                "bandwidth_gb_s",
                Json.tree(tenancy.cards().stream()
                        .mapToDouble(card -> bandwidths.getOrDefault(card.uuid(), Double.NaN))
                        .sum()));
        Sampler sampler = new Sampler(telemetry, tenancy);
        try {
            work.run();
        } finally {
            window.set("samples", sampler.stop());
        }
        return window;
    }

    @Override
    public void close() {
        engine.close();
    }

    private Tenancy tenancy() {
        if (telemetry.cards().isEmpty() || engine.spec().builtin()) {
            return Tenancy.NONE;
        }
        if (engine.spec().launched()) {
            return Tenancy.ofLaunched(telemetry, engine.pids(), onCardsBefore);
        }
        Set<Long> pids = engine.pids();
        // xpu-smi is not asked for processes, so a server on this machine is taken to use the cards that we can see.
        return telemetry.device().equals("xpu") && !pids.isEmpty()
                ? new Tenancy(telemetry.visible(), pids)
                : Tenancy.of(telemetry, pids);
    }

    /** Other engines may use a GPU that we cannot see: AMD's, Apple's, or one in another machine. */
    private boolean knownToUseNoCard() {
        return engine.recipe()
                .filter(recipe -> recipe.name().startsWith("builtin"))
                .isPresent();
    }

    private static Map<String, Double> measureBandwidths() {
        try {
            return Cuda.bandwidths();
        } catch (Failure e) {
            Progress.say("No roofline: %s", e.getMessage());
            return Map.of();
        }
    }
}
