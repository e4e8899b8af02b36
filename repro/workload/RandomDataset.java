package repro.workload;

import static repro.workload.Flag.RANDOM_INPUT_LEN;
import static repro.workload.Flag.RANDOM_OUTPUT_LEN;
import static repro.workload.Flag.RANDOM_PREFIX_LEN;
import static repro.workload.Flag.RANDOM_RANGE_RATIO;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import repro.base.Failure;

/** Synthetic prompts: each is a run of consecutive token ids, turned into text of the length that was asked for. */
record RandomDataset(int input, int output, int prefix, double inputRatio, double outputRatio) implements Dataset {
    private static final int FITTING_ROUNDS = 10;

    static RandomDataset of(FlagValues values) {
        RandomDataset dataset = new RandomDataset(
                values.integer(values.deciding(RANDOM_INPUT_LEN), 0, Limits.TOKENS),
                values.integer(values.deciding(RANDOM_OUTPUT_LEN), 0, Limits.TOKENS),
                values.integer(RANDOM_PREFIX_LEN, 0, Limits.TOKENS),
                ratio(values, "input"),
                ratio(values, "output"));
        Limits.checkTokens(
                (long) values.integer(Flag.NUM_PROMPTS, 1, Limits.PROMPTS) * (dataset.input + dataset.prefix));
        dataset.shortestInput(0);
        return dataset;
    }

    @Override
    public List<Flag> flags() {
        return List.of(RANDOM_INPUT_LEN, RANDOM_OUTPUT_LEN, RANDOM_PREFIX_LEN, RANDOM_RANGE_RATIO);
    }

    @Override
    public OptionalInt inputLen() {
        return OptionalInt.of(input);
    }

    @Override
    public OptionalInt outputLen() {
        return OptionalInt.of(output);
    }

    @Override
    public Sample sample(Draw draw) {
        Tokenizer tokenizer = draw.tokenizer();
        Vocabulary vocabulary = tokenizer.vocabulary();
        Pcg64 lengths = new Pcg64(draw.seed(), 0);
        // The server adds its special tokens to the prompt, and the length that was asked for includes them.
        int longest = (int) Math.ceil(Math.max(0, input - vocabulary.addedToPrompt()) * (1 + inputRatio));
        int[] inputs = lengths.between(shortestInput(vocabulary.addedToPrompt()), longest, draw.count());
        int[] outputs = lengths.between(
                Math.max(1, (int) Math.floor(output * (1 - outputRatio))),
                Math.max(1, (int) Math.ceil(output * (1 + outputRatio))),
                draw.count());

        Pcg64 random = draw.variant() == 0 ? lengths : new Pcg64(draw.seed(), draw.variant());
        int[] starts = random.between(0, vocabulary.size() - 1, draw.count());
        int[] ordinary = Arrays.stream(vocabulary.ordinary())
                .filter(id -> id < vocabulary.size())
                .toArray();
        int[] shared = Arrays.stream(random.between(0, ordinary.length - 1, prefix))
                .map(index -> ordinary[index])
                .toArray();
        shared = prefix == 0 ? shared : fit(shared, tokenizer, random, prefix).ids();

        List<Prompt> prompts = new ArrayList<>();
        for (int i = 0; i < draw.count(); i++) {
            int[] ids = Arrays.copyOf(shared, shared.length + inputs[i]);
            for (int k = 0; k < inputs[i]; k++) {
                ids[shared.length + k] = ordinary[(starts[i] + i + k) % ordinary.length];
            }
            Tokenizer.Text text = fit(ids, tokenizer, random, prefix + inputs[i]);
            prompts.add(new Prompt(text.text(), text.ids().length, outputs[i]));
        }
        return new Sample(prompts);
    }

    /** The text of some ids seldom encodes to as many ids again, so it is cut or padded until it does. */
    private static Tokenizer.Text fit(int[] ids, Tokenizer tokenizer, Pcg64 random, int length) {
        Tokenizer.Text text = tokenizer.roundTrip(ids);
        for (int round = 0; round < FITTING_ROUNDS && text.ids().length != length; round++) {
            int[] padding =
                    random.between(0, tokenizer.vocabulary().size() - 1, Math.max(0, length - text.ids().length));
            text = tokenizer.roundTrip(IntStream.concat(Arrays.stream(text.ids()), Arrays.stream(padding))
                    .limit(length)
                    .toArray());
        }
        return text;
    }

    private int shortestInput(int specialTokens) {
        int shortest = (int) Math.floor(Math.max(0, input - specialTokens) * (1 - inputRatio));
        if (prefix + shortest < 1) {
            throw Failure.input("%s %d is so small that a prompt could be empty", RANDOM_INPUT_LEN, input);
        }
        return shortest;
    }

    private static double ratio(FlagValues values, String side) {
        String text = values.text(RANDOM_RANGE_RATIO).strip();
        JsonNode sides = text.startsWith("{") ? values.object(RANDOM_RANGE_RATIO) : null;
        double ratio = FlagValues.parse(sides == null ? text : sides.path(side).asText());
        if (!(ratio >= 0 && ratio < 1)) {
            throw values.wrong(
                    RANDOM_RANGE_RATIO,
                    "at least 0 and below 1, or {\"input\": R, \"output\": R} (0 gives fixed lengths, as 1 does in SGLang)");
        }
        return ratio;
    }
}
