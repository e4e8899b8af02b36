package repro.limit.facts;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.util.Optional;
import java.util.stream.Stream;
import repro.base.Source;
import repro.model.Models;

/** A model's own word on its shape, where its files are on this machine. Nothing is fetched. */
public final class ModelFiles {
    private static final String CONFIG = "config.json";

    private ModelFiles() {}

    /**
     * Reads a GGUF file, a config.json, a folder that has one, or what the hub's cache has under this name. It is empty if
     * there is none, or if the model is built in a way that {@link ModelConfig} cannot count.
     *
     * @param model the user's own words, and never those of a file, which may not name a path to be read
     */
    public static Optional<ModelShape> read(String model) {
        File file = new File(model);
        if (file.isFile()) {
            return model.matches("(?is).*\\.json")
                    ? ModelConfig.shape(
                            shortName(model), Source.of(file.toPath()).json())
                    : Optional.of(GgufHeader.shape(file.toPath()));
        }
        return Stream.concat(
                        Stream.of(file), model.matches("[\\w.-]+/[\\w.-]+") ? Models.snapshots(model) : Stream.empty())
                .map(folder -> new File(folder, CONFIG))
                .filter(File::isFile)
                .findFirst()
                .flatMap(config -> ModelConfig.shape(
                        shortName(model), Source.of(config.toPath()).json()));
    }

    /** The last part of a path or a hub name. A config.json goes by its folder. */
    public static String shortName(String model) {
        File file = new File(model).getAbsoluteFile();
        return (file.getName().equals(CONFIG) ? requireNonNullElse(file.getParentFile(), file) : file).getName();
    }
}
