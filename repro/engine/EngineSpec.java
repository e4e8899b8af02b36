package repro.engine;

import java.io.File;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Secrets;
import repro.client.wire.Endpoint;
import repro.model.Models;

/**
 * Which engine a run wants. It is saved with the run, so it holds no key.
 *
 * @param name a recipe, {@link #COMMAND} or {@link #URL}
 * @param target the command or the URL
 * @param model empty to ask the server
 * @param cold whether the prefix cache must be off
 * @param slots requests to serve at once; 0 for the engine's default, and likewise {@code threads}
 * @param directory where a command runs
 * @param tuning the record's own flags, for "all" devices or for "cuda", "xpu" or "cpu"; and under "metrics" those that turn them on
 */
public record EngineSpec(
        String name,
        String target,
        String model,
        List<String> flags,
        boolean cold,
        int slots,
        int threads,
        String directory,
        Map<String, Tuning> tuning) {
    public static final String COMMAND = "command";
    public static final String URL = "url";

    public static EngineSpec recipe(String name, String model, List<String> flags) {
        Recipe recipe = Recipe.named(name);
        Secrets.refuseIn(String.join(" ", flags));
        if (recipe.weights() == Recipe.Weights.GGUF) {
            Models.checkGguf(model);
        }
        // A resumed run may start from another folder.
        File file = new File(model);
        return of(name, "", file.exists() ? file.getAbsolutePath() : model, flags);
    }

    public static EngineSpec command(String command, String model) {
        Secrets.refuseIn(command);
        if (!command.contains("{port}")) {
            throw Failure.input(
                    "an engine command must say where its port goes, as in 'vllm serve M --host 127.0.0.1 --port {port}'");
        }
        return of(COMMAND, command, model, List.of());
    }

    public static EngineSpec url(String url, String model) {
        return of(URL, Endpoint.parse(url).toString(), model, List.of());
    }

    private static EngineSpec of(String name, String target, String model, List<String> flags) {
        return new EngineSpec(
                name,
                target,
                model,
                flags,
                false,
                0,
                0,
                Path.of("").toAbsolutePath().toString(),
                Map.of());
    }

    /** Whether it is a recipe for a text model. A user's own command may start its engine on another machine. */
    public boolean servesTextHere() {
        return Recipe.names().contains(name) && Recipe.named(name).weights() != Recipe.Weights.VOICE;
    }

    public EngineSpec withColdCache() {
        return new EngineSpec(name, target, model, flags, true, slots, threads, directory, tuning);
    }

    /** This engine with further flags of the user's, which go at the end of a command. */
    public EngineSpec withMoreFlags(List<String> more) {
        return name.equals(COMMAND)
                ? new EngineSpec(
                        name, target + " " + Fmt.shell(more), model, flags, cold, slots, threads, directory, tuning)
                : new EngineSpec(
                        name,
                        target,
                        model,
                        Stream.concat(flags.stream(), more.stream()).toList(),
                        cold,
                        slots,
                        threads,
                        directory,
                        tuning);
    }

    /** This engine with one more option. One that names the weights replaces the model, so that the run records which it served. */
    public EngineSpec withOption(String flag, String value) {
        if (recipe().isEmpty() || !List.of("-m", "--model", "--model-path").contains(flag)) {
            return withMoreFlags(List.of(flag, value));
        }
        String other = recipe(name, value, flags).model;
        return new EngineSpec(name, target, other, flags, cold, slots, threads, directory, tuning);
    }

    public EngineSpec withSlots(int count) {
        return new EngineSpec(name, target, model, flags, cold, count, threads, directory, tuning);
    }

    public EngineSpec withThreads(int count) {
        return new EngineSpec(name, target, model, flags, cold, slots, count, directory, tuning);
    }

    public EngineSpec in(Path folder) {
        return new EngineSpec(name, target, model, flags, cold, slots, threads, folder.toString(), tuning);
    }

    public EngineSpec withTuning(Map<String, Tuning> byDevice) {
        return new EngineSpec(name, target, model, flags, cold, slots, threads, directory, byDevice);
    }

    /** This engine with its model split over the cards; empty if we do not know how to ask it for that. The user's flags still win. */
    public Optional<EngineSpec> withTensorParallel(int cards) {
        return recipe().flatMap(recipe -> recipe.tensorParallel(cards)).map(split -> {
            Map<String, Tuning> byDevice = new TreeMap<>(tuning);
            byDevice.merge("all", split, Tuning::plus);
            return withTuning(byDevice);
        });
    }

    /** This engine with its metrics on, if it needs a flag for that. */
    public EngineSpec withMetrics() {
        Map<String, Tuning> parts = new TreeMap<>(tuning);
        recipe().map(Recipe::metricsOn).filter(on -> !on.equals(Tuning.NONE)).ifPresent(on -> parts.put("metrics", on));
        return withTuning(parts);
    }

    public boolean launched() {
        return !name.equals(URL);
    }

    public boolean builtin() {
        return name.startsWith("builtin");
    }

    public Optional<Recipe> recipe() {
        return name.equals(URL) || name.equals(COMMAND) ? Optional.empty() : Optional.of(Recipe.named(name));
    }

    /** What the user chose for an engine that we launch: the flags after "--", or the whole command. */
    public Optional<String> usersFlags() {
        String chosen = name.equals(COMMAND) ? target : flags.isEmpty() ? "none" : Fmt.shell(flags);
        return launched() ? Optional.of(Secrets.hide(chosen)) : Optional.empty();
    }

    /** What would be run or reached, for a plan. Nothing is fetched. */
    public String preview(String device) {
        return recipe().isPresent()
                ? Launch.planned(this).command(device, "PORT").typed()
                : target;
    }
}
