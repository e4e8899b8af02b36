package repro.engine;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Programs;
import repro.base.Progress;
import repro.base.Sha256;
import repro.model.Models;

/** All that is needed to start an engine, fetched and built. */
record Launch(EngineSpec spec, List<String> program, String weights, boolean ollamaImport) {
    /** Fetches the model and whatever else the engine needs. */
    static Launch prepare(EngineSpec spec) {
        if (spec.recipe().isEmpty()) {
            return new Launch(spec, List.of(), spec.model(), false);
        }
        Recipe recipe = spec.recipe().get();
        if (!recipe.installed()) {
            throw Failure.run(
                    "%s is not installed or not on the PATH. To get it: %s", recipe.name(), recipe.howToInstall());
        }
        Launch planned = planned(spec);
        String model = spec.model();
        String weights = switch (recipe.weights()) {
            case GGUF -> Models.gguf(model).toString();
            case HUB -> Models.folderOrName(model);
            case OLLAMA -> planned.ollamaImport ? Models.gguf(model).toString() : model;
            case VOICE -> Models.voice(model).toString();
        };
        return new Launch(
                spec, recipe.sidecar().map(Sidecar::command).orElse(planned.program), weights, planned.ollamaImport);
    }

    /** The launch of a recipe as it will be, with nothing fetched or built. Only a built-in engine's class path is not yet known. */
    static Launch planned(EngineSpec spec) {
        Recipe recipe = spec.recipe().orElseThrow();
        String model = spec.model();
        boolean ollamaImport =
                recipe.weights() == Recipe.Weights.OLLAMA && (model.equals(Models.small()) || model.endsWith(".gguf"));
        String weights = switch (recipe.weights()) {
            case GGUF -> Models.ggufPlace(model).toString();
            case HUB -> Models.folderOrNamePlace(model);
            case OLLAMA -> ollamaImport ? Models.ggufPlace(model).toString() : model;
            case VOICE -> Models.voicePlace(model).toString();
        };
        List<String> program = recipe.sidecar()
                .map(sidecar -> List.of("java", "-cp", "CLASSPATH", "scripts." + sidecar.script()))
                .orElseGet(() -> recipe.data().get("program").texts());
        return new Launch(spec, program, weights, ollamaImport);
    }

    /** The command with the model's name in place of its file, which would say where the user lives. */
    String withoutPaths(String device) {
        return new Launch(spec, planned(spec).program, spec.model(), ollamaImport)
                .command(device, "PORT")
                .typed();
    }

    Tuning command(String device, String port) {
        if (spec.recipe().isEmpty()) {
            String line = spec.target().replace("{port}", port);
            return new Tuning(Programs.WINDOWS ? List.of("cmd", "/c", line) : List.of("/bin/sh", "-c", line), Map.of());
        }
        // A model that we import goes into our cache, not among the user's own.
        Map<String, String> env = ollamaImport
                ? Map.of("OLLAMA_MODELS", Disk.cache().resolve("ollama").toString())
                : Map.of();
        return new Tuning(program, env).plus(spec.recipe().get().tuning(spec, device, weights, port));
    }

    /** Gives a running Ollama its model, as the others get theirs on the command line. Returns the name to ask for. */
    String load(Tuning command) {
        if (spec.recipe()
                .filter(recipe -> recipe.weights() == Recipe.Weights.OLLAMA)
                .isEmpty()) {
            return spec.model();
        }
        if (!ollamaImport) {
            if (!ollama(command, "show", "--", weights).ok()) {
                Progress.say("Ollama is pulling %s", weights);
                ollama(command, "pull", "--", weights).orFail("ollama pull");
            }
            return weights;
        }
        String name = "repro-" + Sha256.of(weights).substring(0, 12);
        Path modelfile = Disk.cache().resolve("ollama").resolve(name + ".modelfile");
        Disk.write(modelfile, "FROM \"" + weights + "\"\n");
        ollama(command, "create", name, "-f", modelfile.toString()).orFail("ollama create");
        return name;
    }

    private Programs.Finished ollama(Tuning server, String... args) {
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(program.stream(), Stream.of(args)).toList());
        builder.environment().putAll(server.env());
        return Programs.run(3600, builder);
    }
}
