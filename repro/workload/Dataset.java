package repro.workload;

import static repro.workload.Flag.DATASET_NAME;
import static repro.workload.Flag.DATASET_PATH;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import repro.base.Failure;
import repro.base.Spool;
import repro.workload.random.LegacyRandom;
import repro.workload.random.PythonRandom;

/** Where prompts come from. Making one checks its flags and reads nothing. */
sealed interface Dataset permits RandomDataset, ShareGptDataset, CustomDataset, TraceDataset {
    /** Prompts, with the times that the dataset gives them, if it does. */
    record Sample(List<Prompt> prompts, double[] timesS) {
        Sample(List<Prompt> prompts) {
            this(prompts, new double[0]);
        }
    }

    static Dataset of(FlagValues values) {
        String name = values.choice(DATASET_NAME, "random", "sharegpt", "custom", "timed_trace");
        if (name.equals("random") && values.has(DATASET_PATH)) {
            throw Failure.input(
                    "%s needs %s sharegpt, custom or timed_trace; the random dataset reads no file",
                    DATASET_PATH, DATASET_NAME);
        }
        if (!name.equals("random") && (values.has(Flag.EACH_INPUT_LEN) || values.has(Flag.EACH_OUTPUT_LEN))) {
            throw Failure.input("%s and %s are for the random dataset", Flag.EACH_INPUT_LEN, Flag.EACH_OUTPUT_LEN);
        }
        return switch (name) {
            case "random" -> RandomDataset.of(values);
            case "sharegpt" -> ShareGptDataset.of(values);
            case "custom" -> CustomDataset.of(values);
            default -> TraceDataset.of(values);
        };
    }

    /** The flags that decide its prompts, apart from the count and the seed. */
    List<Flag> flags();

    default OptionalInt inputLen() {
        return OptionalInt.empty();
    }

    default OptionalInt outputLen() {
        return OptionalInt.empty();
    }

    Sample sample(Draw draw);

    /**
     * What a dataset is asked for.
     *
     * @param variant 0 for the prompts that vLLM sends; see {@link Requests#of}
     * @param legacy NumPy's global generator, from which the schedule is drawn afterwards
     * @param spool where long prompts go, so that memory does not grow with their number
     */
    record Draw(int count, long seed, int variant, Tokenizer tokenizer, LegacyRandom legacy, Spool spool) {
        /** A file's prompt, with the variant's mark in front so that no cache holds it yet. */
        String marked(String prompt) {
            return variant == 0 ? prompt : variant + ". " + prompt;
        }

        /** Adds prompts chosen at random from those at hand, as vLLM does when a file has too few. */
        List<Prompt> filled(List<Prompt> prompts) {
            List<Prompt> all = new ArrayList<>(prompts);
            PythonRandom random = new PythonRandom(seed);
            while (all.size() < count) {
                all.add(prompts.get(random.below(prompts.size())));
            }
            return all;
        }
    }
}
