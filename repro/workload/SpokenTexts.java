package repro.workload;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Source;
import repro.workload.random.PythonRandom;

/** What a speech engine is to say: the user's texts, or else ours. They go as they are, since a mark would be spoken. */
record SpokenTexts(DatasetFile file, boolean shuffle, boolean oversample) implements Dataset {
    static final String NAME = "sentences";

    static SpokenTexts of(FlagValues values) {
        values.integer(Flag.NUM_PROMPTS, -1, Limits.PROMPTS);
        Stream.of(
                        Flag.INPUT_LEN,
                        Flag.OUTPUT_LEN,
                        Flag.RANDOM_INPUT_LEN,
                        Flag.RANDOM_OUTPUT_LEN,
                        Flag.CUSTOM_OUTPUT_LEN)
                .filter(values::has)
                .forEach(flag -> {
                    throw Failure.input(
                            "%s does not go with these texts, which are spoken whole; give your own with %s",
                            flag, Flag.DATASET_PATH);
                });
        if (!values.has(Flag.DATASET_PATH) && !values.text(Flag.DATASET_NAME).equals(NAME)) {
            throw Failure.input("this dataset is read from a file; name it with %s", Flag.DATASET_PATH);
        }
        return new SpokenTexts(
                DatasetFile.of(values), !values.has(Flag.DISABLE_SHUFFLE), !values.has(Flag.NO_OVERSAMPLE));
    }

    @Override
    public List<Flag> flags() {
        return List.of(Flag.DATASET_PATH, Flag.DISABLE_SHUFFLE, Flag.NO_OVERSAMPLE);
    }

    @Override
    public Sample sample(Draw draw) {
        List<Prompt> texts = new ArrayList<>();
        Consumer<String> add = text -> {
            texts.add(new Prompt(text, 0, 0).movedTo(draw.spool()));
            Limits.checkPrompts(texts.size());
        };
        if (file.name().isEmpty() || file.name().toLowerCase(Locale.ROOT).endsWith(".txt")) {
            Source source =
                    file.name().isEmpty() ? Source.bundled("data/sentences.txt") : Source.of(Path.of(file.name()));
            source.text()
                    .replace("\uFEFF", "")
                    .lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty())
                    .forEach(add);
        } else {
            file.read(_ -> true, entry -> {
                add.accept(entry.text("prompt"));
                return true;
            });
        }
        if (texts.isEmpty()) {
            throw Failure.input("%s: the file has no text to speak", file.name());
        }
        int[] order = IntStream.range(0, texts.size()).toArray();
        if (shuffle) {
            new PythonRandom(draw.seed()).shuffle(order);
        }
        List<Prompt> chosen = Arrays.stream(order)
                .limit(draw.count() > 0 ? draw.count() : order.length)
                .mapToObj(texts::get)
                .toList();
        return Sample.of(oversample ? draw.filled(chosen) : chosen);
    }
}
