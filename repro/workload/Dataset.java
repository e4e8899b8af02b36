package repro.workload;

import static repro.workload.Flag.DATASET_NAME;
import static repro.workload.Flag.DATASET_PATH;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import repro.base.Failure;
import repro.base.Spool;
import repro.workload.random.LegacyRandom;
import repro.workload.random.PythonRandom;

/** Where prompts come from. Making one checks its flags and reads nothing. */
sealed interface Dataset
        permits RandomDataset, ShareGptDataset, CustomDataset, TraceDataset, ConversationTrace, SpokenTexts {
    /** Conversations, or prompts that stand alone, with the times that the dataset gives them, if it does. */
    record Sample(List<Conversation> conversations, double[] timesS) {
        static Sample of(List<Prompt> prompts, double... timesS) {
            return new Sample(Lists.transform(prompts, Conversation::of), timesS);
        }
    }

    static Dataset of(FlagValues values) {
        String name = values.speech()
                ? values.choice(DATASET_NAME, SpokenTexts.NAME, "custom", "random", "sharegpt")
                : values.choice(DATASET_NAME, "random", "sharegpt", "custom", "timed_trace", ConversationTrace.NAME);
        if (name.matches("random|" + SpokenTexts.NAME) && values.has(DATASET_PATH)) {
            throw Failure.input(
                    "%s needs %s sharegpt, custom, timed_trace or %s; the %s dataset reads no file",
                    DATASET_PATH, DATASET_NAME, ConversationTrace.NAME, name);
        }
        if (!name.equals("random") && (values.has(Flag.EACH_INPUT_LEN) || values.has(Flag.EACH_OUTPUT_LEN))) {
            throw Failure.input("%s and %s are for the random dataset", Flag.EACH_INPUT_LEN, Flag.EACH_OUTPUT_LEN);
        }
        return switch (name) {
            case "random" -> RandomDataset.of(values);
            case "sharegpt" -> ShareGptDataset.of(values);
            case "custom" -> values.speech() ? SpokenTexts.of(values) : CustomDataset.of(values);
            case SpokenTexts.NAME -> SpokenTexts.of(values);
            case ConversationTrace.NAME -> ConversationTrace.of(values);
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
     * @param pacing present if conversations are wanted
     */
    record Draw(
            int count,
            long seed,
            int variant,
            Supplier<Tokenizer> tokenizers,
            LegacyRandom legacy,
            Spool spool,
            Optional<Pacing> pacing) {
        /** It is started only for a dataset that asks for it. */
        Tokenizer tokenizer() {
            return tokenizers.get();
        }

        /** So many prompts that stand alone. */
        Draw single(int prompts, long otherSeed) {
            return new Draw(prompts, otherSeed, variant, tokenizers, legacy, spool, Optional.empty());
        }

        /** A text as a prompt that takes no memory. */
        Prompt prompt(String text, int maxTokens) {
            return new Prompt(text, tokenizer().count(text), maxTokens).movedTo(spool);
        }

        /** A file's prompt, with the variant's mark in front so that no cache holds it yet. */
        String marked(String prompt) {
            return variant == 0 ? prompt : variant + ". " + prompt;
        }

        /** Adds prompts chosen at random from those at hand, as vLLM does when a file has too few. */
        <T> List<T> filled(List<T> prompts) {
            List<T> all = new ArrayList<>(prompts);
            PythonRandom random = new PythonRandom(seed);
            while (all.size() < count) {
                all.add(prompts.get(random.below(prompts.size())));
            }
            return all;
        }
    }
}
