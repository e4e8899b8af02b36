package repro.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import repro.base.Fmt;
import repro.base.Json;
import repro.engine.EngineSpec;
import repro.gpu.Card;
import repro.gpu.Telemetry;
import repro.model.Models;
import repro.rerun.Reference;
import repro.runner.BatchScript;
import repro.runner.Plan;
import repro.runner.Rounds;
import repro.runner.Unit;
import repro.study.Outcome;
import repro.suite.Experiment;

/** Tells the user what a run will do before it does. */
final class PlanView {
    private PlanView() {}

    static Outcome of(Experiment suite, LiveOptions.Planned planned, Telemetry machine, Path folder) {
        Plan plan = planned.plan();
        Telemetry telemetry = plan.gpu().on(machine);
        List<Unit> units = suite.units(plan);
        List<EngineSpec> engines = planned.workload().engines();
        EngineSpec spec = plan.engine();
        // A login node cannot know the compute nodes' cards.
        String device = plan.sbatch() != null && plan.gpu().device() == null ? "cuda" : telemetry.device();
        Map<String, String> lines = new LinkedHashMap<>();
        lines.put("suite", suite.name() + (plan.quick() ? " (quick: scaled down)" : ""));
        lines.put("workload", planned.workload().description());
        lines.put(
                "engine",
                spec.name()
                        + (planned.why().isEmpty() ? "" : " (" + planned.why() + ")")
                        + spec.recipe()
                                .filter(recipe -> !recipe.installed())
                                .map(recipe -> "; not installed: " + recipe.howToInstall())
                                .orElse(""));
        lines.put(
                "model", spec.model().isEmpty() ? "the server's" : spec.model() + Models.pendingDownload(spec.model()));
        lines.put(
                spec.launched() ? "command" : "server",
                engines.stream()
                        .map(engine -> engine.preview(device))
                        .distinct()
                        .collect(joining("  against  ")));
        lines.put(
                "gpu",
                plan.sbatch() != null
                        ? "checked on each compute node"
                        : Card.describe(plan.gpu().candidates(telemetry)) + " on this machine");
        // A running server may be on another machine, so its warning waits until it has been reached.
        if (plan.sbatch() == null
                && !spec.builtin()
                && (spec.launched() || !plan.gpu().cards().isEmpty())) {
            plan.gpu().trial(telemetry).ifPresent(warning -> lines.put("warning", warning));
        }
        Forecast forecast = forecast(plan, units);
        lines.put("duration", forecast.words() + "; " + Fmt.count(units.size(), "independent run"));
        Rounds rounds = plan.rounds();
        if (rounds != null) {
            lines.put(
                    "rounds",
                    Fmt.of(
                            "1 to %d repeats%s%s; the figures above are for %d",
                            rounds.most(),
                            rounds.untilSettled() ? ", until the verdict is settled" : "",
                            rounds.budgetS() == null ? "" : ", within " + Fmt.duration(rounds.budgetS()),
                            plan.repeats()));
        }
        ObjectNode json = Json.object().setAll((ObjectNode) Json.tree(lines));
        json.put("suite", suite.name())
                .put("engine", spec.name())
                .put("duration_s", forecast.seconds())
                .put("duration_known", forecast.known());
        json.set("units", Json.tree(units.stream().map(Unit::id).toList()));
        StringBuilder text = new StringBuilder();
        lines.forEach((name, value) -> text.append(Fmt.of("%-9s %s\n", name, value)));
        if (plan.sbatch() != null) {
            BatchScript script = new BatchScript(plan, units, folder);
            json.put("batch_script", script.text())
                    .put(
                            "sbatch",
                            Fmt.shell(script.command(
                                    IntStream.range(0, units.size()).boxed().toList())));
        }
        return Outcome.plain(json, text.toString());
    }

    /** The plan, and for a cluster the script as well. */
    static Outcome whole(Outcome plan) {
        JsonNode script = plan.json().path("batch_script");
        return script.isMissingNode()
                ? plan
                : Outcome.plain(
                        plan.json(),
                        plan.text() + "\n" + plan.json().get("sbatch").asText() + "\n\n" + script.asText());
    }

    /** One that is not {@code known} is a guess for scripts, which a user is not shown. */
    private record Forecast(double seconds, boolean known, String words) {}

    private static Forecast forecast(Plan plan, List<Unit> units) {
        double scheduledS =
                units.stream().mapToDouble(unit -> unit.length().scheduledS()).sum();
        // A search publishes the run at the rate that it found, and not the probes that led there.
        double publishedS =
                plan.quick() || units.stream().anyMatch(unit -> unit.length().isOpen())
                        ? 0
                        : Reference.in(plan)
                                .map(reference -> plan.repeats() * reference.durationS())
                                .orElse(0.0);
        String startUp = plan.engine().launched() ? ", and the engine's start-up" : "";
        if (scheduledS > 0) {
            return new Forecast(
                    scheduledS,
                    true,
                    "about " + Fmt.duration(scheduledS) + " of sending, if the server keeps up" + startUp);
        }
        return publishedS > 0
                ? new Forecast(
                        publishedS, true, "about " + Fmt.duration(publishedS) + " at the published speed" + startUp)
                : new Forecast(Unit.seconds(units), false, "not known yet, since it depends on the server's speed");
    }
}
