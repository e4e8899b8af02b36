package repro.workload;

import static repro.workload.Flag.RANDOM_INPUT_LEN;
import static repro.workload.Flag.RANDOM_OUTPUT_LEN;
import static repro.workload.Flag.RANDOM_PREFIX_LEN;
import static repro.workload.Flag.RANDOM_RANGE_RATIO;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import repro.base.Failure;
import repro.workload.random.Integers;
import repro.workload.random.Pcg64;

/**
 * Synthetic prompts: each is a run of consecutive token ids, turned into text of the length that was asked for.
 *
 * @param inputs lengths that replace, in turn, those that are drawn; and likewise {@code outputs}
 */
record RandomDataset(
        int input,
        int output,
        int prefix,
        double inputRatio,
        double outputRatio,
        Release release,
        List<Integer> inputs,
        List<Integer> outputs)
        implements Dataset {
    private static final int FITTING_ROUNDS = 10;

    /** All that is drawn before the first prompt is made. The prefix and the starts are places in the alphabet. */
    private record Lengths(int[] inputs, int[] outputs, int[] starts, int[] prefix) {}

    static RandomDataset of(FlagValues values) {
        Release release = Release.of(values);
        RandomDataset dataset = new RandomDataset(
                values.integer(values.deciding(RANDOM_INPUT_LEN), 0, Limits.TOKENS),
                values.integer(values.deciding(RANDOM_OUTPUT_LEN), 0, Limits.TOKENS),
                values.integer(RANDOM_PREFIX_LEN, 0, Limits.TOKENS),
                ratio(values, "input", release),
                ratio(values, "output", release),
                release,
                values.lengths(Flag.EACH_INPUT_LEN),
                values.lengths(Flag.EACH_OUTPUT_LEN));
        long count = values.integer(Flag.NUM_PROMPTS, 1, Limits.PROMPTS);
        int turns = Pacing.of(values).map(Pacing::turns).orElse(1);
        Limits.checkPrompts(count * turns);
        Limits.checkTokens(count * ((long) turns * dataset.inputLen().orElse(0) + dataset.prefix));
        // A turn has no prefix to fill it.
        dataset.checkInput(dataset.input, values.conversations() ? 0 : dataset.prefix);
        return dataset;
    }

    @Override
    public List<Flag> flags() {
        return List.of(RANDOM_INPUT_LEN, RANDOM_OUTPUT_LEN, RANDOM_PREFIX_LEN, RANDOM_RANGE_RATIO);
    }

    @Override
    public OptionalInt inputLen() {
        return mean(inputs, input);
    }

    @Override
    public OptionalInt outputLen() {
        return mean(outputs, output);
    }

    private static OptionalInt mean(List<Integer> lengths, int otherwise) {
        return OptionalInt.of((int)
                Math.round(lengths.stream().mapToInt(length -> length).average().orElse(otherwise)));
    }

    @Override
    public Sample sample(Draw draw) {
        return draw.pacing().map(pacing -> conversations(draw, pacing)).orElseGet(() -> Sample.of(prompts(draw)));
    }

    /** Each turn is a random prompt, and the prefix is the system prompt of all. */
    private Sample conversations(Draw draw, Pacing pacing) {
        List<Prompt> turns = new RandomDataset(input, output, 0, inputRatio, outputRatio, release, inputs, outputs)
                .prompts(draw.single(draw.count() * pacing.turns(), draw.seed()));
        Optional<Prompt> system = Optional.of(prefix)
                .filter(tokens -> tokens > 0)
                .map(tokens -> new RandomDataset(0, 1, tokens, 0, 0, release, List.of(), List.of())
                        .prompts(draw.single(1, draw.seed()))
                        .getFirst());
        return new Sample(
                Lists.partition(turns, pacing.turns()).stream()
                        .map(prompts ->
                                Conversation.of(system, prompts, pacing.thinkS().orElse(0)))
                        .toList(),
                new double[0]);
    }

    private List<Prompt> prompts(Draw draw) {
        Tokenizer tokenizer = draw.tokenizer();
        Vocabulary vocabulary = tokenizer.vocabulary();
        int[] alphabet = release.fitsPrompts()
                ? Arrays.stream(vocabulary.ordinary())
                        .filter(id -> id < vocabulary.size())
                        .toArray()
                : IntStream.range(0, vocabulary.size()).toArray();
        Integers random = release.usesPcg() ? new Pcg64(draw.seed(), 0) : draw.legacy();
        Lengths plan = plan(random, draw.count(), vocabulary, alphabet.length);
        if (draw.variant() != 0) {
            random = new Pcg64(draw.seed(), draw.variant());
            Lengths other = plan(random, draw.count(), vocabulary, alphabet.length);
            plan = new Lengths(plan.inputs(), plan.outputs(), other.starts(), other.prefix());
        }
        int[] shared =
                Arrays.stream(plan.prefix()).map(place -> alphabet[place]).toArray();
        if (prefix > 0 && release.fitsPrefix()) {
            shared = fit(shared, tokenizer, random, prefix).ids();
        }
        List<Prompt> prompts = new ArrayList<>();
        for (int i = 0; i < draw.count(); i++) {
            int[] ids = Arrays.copyOf(shared, shared.length + plan.inputs()[i]);
            for (int k = shared.length, place = plan.starts()[i] + i; k < ids.length; k++, place++) {
                ids[k] = alphabet[place % alphabet.length];
            }
            prompts.add(prompt(ids, prefix + plan.inputs()[i], plan.outputs()[i], tokenizer, random)
                    .movedTo(draw.spool()));
        }
        return prompts;
    }

    /** The order of these draws decides every number that follows. */
    private Lengths plan(Integers random, int count, Vocabulary vocabulary, int alphabetSize) {
        // The server adds its special tokens to the prompt, and the length that was asked for includes them.
        int added = release.cutsPrompts() ? vocabulary.addedToPrompt() : 0;
        int room = Math.max(0, input - added);
        checkInput(room, prefix);
        int[] early = random.between(0, alphabetSize - 1, release.usesPcg() ? 0 : prefix);
        int[] prompts = random.between(shortest(room, inputRatio), longest(room, inputRatio), count);
        // Releases before PCG64 could draw an answer of 0 tokens, which no server takes.
        int[] answers = random.between(
                Math.max(release.usesPcg() ? 1 : 0, shortest(output, outputRatio)),
                Math.max(1, longest(output, outputRatio)),
                count);
        Arrays.setAll(prompts, i -> inputs.isEmpty() ? prompts[i] : Math.max(1, inputs.get(i % inputs.size()) - added));
        Arrays.setAll(answers, i -> outputs.isEmpty() ? Math.max(1, answers[i]) : outputs.get(i % outputs.size()));
        int[] starts = random.between(0, vocabulary.size() - 1, count);
        return new Lengths(
                prompts, answers, starts, release.usesPcg() ? random.between(0, alphabetSize - 1, prefix) : early);
    }

    private Prompt prompt(int[] ids, int length, int maxTokens, Tokenizer tokenizer, Integers random) {
        if (release.fitsPrompts()) {
            Tokenizer.Text text = fit(ids, tokenizer, random, length);
            return new Prompt(text.text(), text.ids().length, maxTokens);
        }
        Tokenizer.Text text = tokenizer.roundTrip(ids);
        if (!release.cutsPrompts()) {
            return new Prompt(text.text(), length, maxTokens);
        }
        int kept = Math.min(text.ids().length, release.countsPrompts() ? length : length - prefix);
        return new Prompt(
                tokenizer.roundTrip(Arrays.copyOf(text.ids(), kept)).text(),
                release.countsPrompts() ? kept : length,
                maxTokens);
    }

    /** The text of some ids seldom encodes to as many ids again, so it is cut or padded until it does. */
    private static Tokenizer.Text fit(int[] ids, Tokenizer tokenizer, Integers random, int length) {
        Tokenizer.Text text = tokenizer.roundTrip(ids);
        for (int round = 0; round < FITTING_ROUNDS && text.ids().length != length; round++) {
            int[] next = Arrays.copyOf(text.ids(), length);
            for (int k = text.ids().length; k < length; k++) {
                next[k] = random.between(0, tokenizer.vocabulary().size() - 1);
            }
            text = tokenizer.roundTrip(next);
        }
        return text;
    }

    private int shortest(int length, double ratio) {
        return (int) (length * (release.ratioIsLowerBound() ? ratio : 1 - ratio));
    }

    private int longest(int length, double ratio) {
        double longest = release.ratioIsLowerBound() ? length : length * (1 + ratio);
        return (int) (release.usesPcg() ? Math.ceil(longest) : longest);
    }

    private void checkInput(int room, int shared) {
        if (shared + (release.fitsPrompts() ? shortest(room, inputRatio) : room) < 1) {
            throw Failure.input("%s %d is so small that a prompt could be empty", RANDOM_INPUT_LEN, input);
        }
    }

    private static double ratio(FlagValues values, String side, Release release) {
        String text = values.text(RANDOM_RANGE_RATIO).strip();
        JsonNode sides = text.startsWith("{") ? values.object(RANDOM_RANGE_RATIO) : null;
        double ratio = FlagValues.parse(sides == null ? text : sides.path(side).asText());
        if (!(ratio >= 0 && (ratio < 1 || (ratio == 1 && release.ratioIsLowerBound())))) {
            throw values.wrong(
                    RANDOM_RANGE_RATIO,
                    ratio == 1
                            ? "0 for fixed lengths (which SGLang and vLLM before 0.8.4 write as 1)"
                            : "at least 0 and below 1, or {\"input\": R, \"output\": R}");
        }
        return ratio;
    }
}
