package repro.rerun;

import static repro.check.Severity.NOTE;
import static repro.check.Severity.WARNING;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Secrets;
import repro.engine.EngineSpec;
import repro.engine.Recipe;
import repro.report.Finding;
import repro.result.Setup;
import repro.suite.Planner;
import repro.workload.CommandWords;

/**
 * The engine that a file or a run folder names, as far as it may be used here.
 *
 * @param recipe the engine to launch unless the user names another; empty if there is none
 * @param used the command or the server of a run folder, in words. The built-in engine is no stand-in for it. Empty for a file
 * @param flags passed on only with --serve-flags
 * @param setup all that is known of where it ran
 */
public record TheirEngine(String recipe, String used, String model, List<String> flags, Setup setup) {
    private static final Pattern TENSOR_FLAG =
            Pattern.compile("(?<!\\S)(?:--?tp|--tp[-_]size|--tensor[-_]parallel(?:[-_]size)?)[ =](\\d{1,4})\\b");
    private static final Pattern OTHER_SPLIT =
            Pattern.compile("(?<!\\S)--?([dp]p|(data|pipeline)[-_]parallel)([-_]size)?[ =]");

    /** The facts of InferenceX, or of --metadata, for which a recipe has no switch, and the values that ask for nothing. */
    private static final String BY_HAND =
            "[edp]p(_size)?|[dp]cp_size|dp_attention|disagg|spec_decoding|(kv_)?offloading|(prefill|decode)_tp";

    private static final String NOTHING = "(?i)[01]|false|none|off";

    /** A file's engine is never launched unasked, since that could download a large model that a stranger chose. */
    public static TheirEngine of(Setup setup) {
        String flags = setup.engine().flags().value();
        return new TheirEngine(
                "",
                "",
                setup.model().name().value(),
                flags.equals("none") ? List.of() : CommandWords.split(flags),
                setup);
    }

    /** A run folder's command, address, folder and tuning are never used. */
    public static TheirEngine of(EngineSpec spec, Setup setup) {
        String recipe = spec.builtin() ? "builtin" : Recipe.names().contains(spec.name()) ? spec.name() : "";
        // The built-in speech engine has one voice, which it finds by itself.
        boolean speech = spec.builtin() && !spec.name().equals(recipe);
        String used = (spec.launched() ? "--engine-cmd " : "--url ")
                + Fmt.shell(Fmt.line(Secrets.hide(spec.target())))
                + (spec.model().isEmpty() ? "" : " --model " + Fmt.shell(Fmt.line(spec.model())));
        return new TheirEngine(recipe, used, speech ? "" : spec.model(), spec.flags(), setup);
    }

    /** Our engine on as many cards as theirs, with their flags if the user has asked for that. Where it listens stays our choice. */
    EngineSpec applyTo(EngineSpec ours, boolean serveFlags) {
        EngineSpec split = split(ours, serveFlags).orElse(ours);
        if (!serveFlags || flags.isEmpty()) {
            return split;
        }
        if (!ours.launched()) {
            throw Failure.input(
                    "--serve-flags needs an engine that repro launches; start your server with the flags yourself");
        }
        requireSameEngine(ours);
        List<String> passed = IntStream.range(0, flags.size())
                .filter(i -> !flags.get(i).matches("(?s)--(host|port)(=.*)?")
                        && !(i > 0 && flags.get(i - 1).matches("--(host|port)")))
                .mapToObj(flags::get)
                .toList();
        Secrets.refuseIn(String.join(" ", passed));
        // Of two values an engine takes the last, which must be the user's.
        return ours.recipe().isEmpty()
                ? ours.withMoreFlags(passed)
                : EngineSpec.recipe(ours.name(), ours.model(), passed)
                        .withMoreFlags(ours.flags())
                        .withTuning(split.tuning());
    }

    /** One engine's flags mean nothing to another, or something else. */
    void requireSameEngine(EngineSpec ours) {
        String owner = recipe.isEmpty() ? setup.engine().build().value() : recipe;
        List<String> given = enginesIn(ours.recipe().isPresent() ? ours.name() : ours.target());
        boolean unknown = given.isEmpty() || (owner.isEmpty() && !ours.builtin());
        if (!unknown && Collections.disjoint(given, enginesIn(owner))) {
            throw Failure.input(
                    "its flags are for %s, so --serve-flags cannot pass them to %s; launch that engine with --engine or --engine-cmd",
                    owner.isEmpty() ? "another engine" : Fmt.line(owner), given.getFirst());
        }
    }

    private static List<String> enginesIn(String text) {
        String names = text.toLowerCase(Locale.ROOT).replaceAll("llama-(server|cpp)|llamacpp", "llama.cpp");
        return Recipe.names().stream().filter(names::contains).toList();
    }

    /** Ours with the model split as theirs was; empty if there is no need, or no switch for it. */
    private Optional<EngineSpec> split(EngineSpec ours, boolean serveFlags) {
        boolean said = tensorFlag(ours.flags()).isPresent()
                || (serveFlags && tensorFlag(flags).isPresent());
        return cards() > 1 && !said ? ours.withTensorParallel(cards()) : Optional.empty();
    }

    private int cards() {
        return tensorFlag(flags)
                .or(() -> Stream.of("tp", "tp_size", "tensor_parallel_size")
                        .map(setup::value)
                        .filter(value -> value.matches("\\d{1,4}"))
                        .findFirst())
                .map(Integer::parseInt)
                .orElse(
                        OTHER_SPLIT.matcher(String.join(" ", flags)).find()
                                ? 1
                                : setup.hardware().devices());
    }

    private static Optional<String> tensorFlag(List<String> flags) {
        return TENSOR_FLAG
                .matcher(String.join(" ", flags))
                .results()
                .map(flag -> flag.group(1))
                .reduce((_, last) -> last);
    }

    /** What the engine that will run has from theirs, and what it lacks. */
    List<Finding> findings(Planner.Choices choices, boolean serveFlags) {
        EngineSpec ours = choices.engine();
        List<Finding> findings = new ArrayList<>();
        if (!serveFlags && Collections.indexOfSubList(ours.flags(), flags) < 0) {
            findings.add(Finding.of(
                    "serve-flags-not-passed",
                    ours.recipe().isPresent() && !ours.builtin() ? WARNING : NOTE,
                    "Its engine flags are not used",
                    "They are: %s. A flag can load code or open a file, so read them, and then add --serve-flags to pass them to"
                            + " an engine that repro launches.",
                    // The user must be able to read all that would be passed.
                    Secrets.hide(Untrusted.withoutFolders(Fmt.shell(flags)).replaceAll("\\p{Cc}", " "))));
        }
        if (split(ours, serveFlags).isPresent()) {
            findings.add(Finding.of(
                    "tensor-parallel",
                    NOTE,
                    "The model is split over cards",
                    "The published run had %d cards, so the engine is launched with that tensor parallelism. Your own flag after -- replaces it.",
                    cards()));
        }
        if (ours.recipe().isPresent() && choices.model().isEmpty() && !model.isEmpty() && !model.equals(ours.model())) {
            findings.add(Finding.of(
                    "other-model",
                    WARNING,
                    "This run is on another model",
                    "The published model is %s, and this run loads %s. %s",
                    Fmt.line(Untrusted.withoutFolders(model)),
                    ours.model(),
                    ours.builtin() ? "--url or --engine chooses an engine for it." : "--model names your copy."));
        }
        List<String> lacking = setup.facts().keySet().stream()
                .filter(fact -> fact.matches(BY_HAND) && !setup.value(fact).matches(NOTHING))
                .map(fact -> fact + " " + setup.value(fact))
                .toList();
        if (ours.recipe().isPresent() && !lacking.isEmpty()) {
            findings.add(Finding.of(
                    "setup-not-launched",
                    WARNING,
                    "Part of its set-up is not launched",
                    "The published server had %s, which repro does not set. Give the engine's flags for that after --, or use --url.",
                    Fmt.list(lacking)));
        }
        return findings;
    }

    /** The engine to launch where the user named none; empty for the default. */
    public Optional<String> engine() {
        if (!used.isEmpty() && recipe.isEmpty()) {
            throw Failure.input(
                    "that run used %s, which repro neither runs nor contacts for a folder; read it, and give --engine, --engine-cmd or --url yourself",
                    used);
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
