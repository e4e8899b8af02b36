package repro.rerun;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Secrets;
import repro.engine.EngineSpec;
import repro.engine.Recipe;
import repro.report.Finding;
import repro.result.Setup;
import repro.workload.CommandWords;

/**
 * The engine that a file or a run folder names, as far as it may be used here.
 *
 * @param recipe the engine to launch unless the user names another; empty if there is none
 * @param needed whether the built-in engine is no stand-in for it, so that the user must name one if it has no recipe
 * @param flags passed on only with --serve-flags
 */
public record TheirEngine(String recipe, boolean needed, String model, List<String> flags) {
    /** A file's engine is never launched unasked, since that could download a large model that a stranger chose. */
    public static TheirEngine of(Setup setup) {
        String flags = setup.value(Setup.ENGINE_FLAGS);
        return new TheirEngine(
                "", false, setup.value(Setup.MODEL), flags.equals("none") ? List.of() : CommandWords.split(flags));
    }

    /** A run folder's command, address, folder and tuning are never used. */
    public static TheirEngine of(EngineSpec spec) {
        String recipe = spec.builtin() ? "builtin" : Recipe.names().contains(spec.name()) ? spec.name() : "";
        // The built-in speech engine has one voice, which it finds by itself.
        boolean speech = spec.builtin() && !spec.name().equals(recipe);
        return new TheirEngine(recipe, true, speech ? "" : spec.model(), spec.flags());
    }

    /** Our engine, with their flags if the user has asked for that. Where it listens stays our choice. */
    EngineSpec applyTo(EngineSpec ours, boolean serveFlags) {
        if (!serveFlags || flags.isEmpty()) {
            return ours;
        }
        if (!ours.launched()) {
            throw Failure.input(
                    "--serve-flags needs an engine that repro launches; start your server with the flags yourself");
        }
        List<String> passed = IntStream.range(0, flags.size())
                .filter(i -> !flags.get(i).matches("(?s)--(host|port)(=.*)?")
                        && !(i > 0 && flags.get(i - 1).matches("--(host|port)")))
                .mapToObj(flags::get)
                .toList();
        Secrets.refuseIn(String.join(" ", passed));
        return ours.withMoreFlags(passed);
    }

    Optional<Finding> unusedFlags(boolean serveFlags) {
        return serveFlags || flags.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.of(
                        "serve-flags-not-passed",
                        Finding.Severity.NOTE,
                        "Its engine flags are not used",
                        "They are: %s. A flag can load code or open a file, so read them, and then add --serve-flags to pass them to"
                                + " an engine that repro launches.",
                        Secrets.hide(Fmt.line(Untrusted.withoutFolders(Fmt.shell(flags))))));
    }

    /** The engine to launch where the user named none; empty for the default. */
    public Optional<String> engine() {
        if (needed && recipe.isEmpty()) {
            throw Failure.input(
                    "that run used a command or a server of its own, which repro neither runs nor contacts; give --engine, --engine-cmd or --url");
        }
        return Optional.of(recipe).filter(name -> !name.isEmpty());
    }

    /** The model for this engine where the user named none; empty for the engine's default. */
    public Optional<String> modelFor(String engine) {
        Recipe ours = Recipe.named(engine);
        boolean theirs = engine.equals(recipe);
        if (model.isEmpty()
                || Recipe.names().stream()
                        .anyMatch(name ->
                                theirs && Recipe.named(name).smallModel().equals(model))) {
            return Optional.of(model).filter(name -> !name.isEmpty());
        }
        // Ollama would take the part before a slash for a registry's host.
        Optional<String> usable = engine.equals("ollama")
                ? Optional.of(model).filter(name -> theirs && name.matches("\\w[\\w.-]*(:[\\w.-]+)?"))
                : Untrusted.hubName(model)
                        .filter(name ->
                                theirs || (!engine.equals("builtin") && ours.loadsFromHub() != name.endsWith(".gguf")));
        if (usable.isEmpty() && theirs) {
            throw Failure.input(
                    "that run's model is %s on its own machine, and repro reads no path that a run names; give --model with your copy",
                    Fmt.line(Untrusted.withoutFolders(model)));
        }
        return usable;
    }
}
