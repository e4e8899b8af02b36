package repro.workload;

import static repro.workload.Flag.SHAREGPT_OUTPUT_LEN;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import repro.base.Failure;

/** Conversations: the first turn is the prompt, and the second decides the length of the answer. */
record ShareGptDataset(DatasetFile file, OptionalInt outputLen, boolean shuffle, boolean oversample)
        implements Dataset {
    // vLLM passes over conversations outside these lengths.
    private static final int SHORTEST = 4;
    private static final int LONGEST_PROMPT = 1024;
    private static final int LONGEST_TOTAL = 2048;
    /** The most conversations held in memory at once. */
    private static final int BATCH = 20_000;

    private record Turns(String prompt, String answer) {}

    static ShareGptDataset of(FlagValues values) {
        values.integer(Flag.NUM_PROMPTS, 1, Limits.PROMPTS);
        Flag length = values.deciding(SHAREGPT_OUTPUT_LEN);
        return new ShareGptDataset(
                DatasetFile.of(values),
                values.has(length)
                        ? OptionalInt.of(values.integer(length, 1, LONGEST_TOTAL - SHORTEST))
                        : OptionalInt.empty(),
                !values.has(Flag.DISABLE_SHUFFLE),
                !values.has(Flag.NO_OVERSAMPLE));
    }

    @Override
    public List<Flag> flags() {
        return List.of(Flag.DATASET_PATH, SHAREGPT_OUTPUT_LEN, Flag.DISABLE_SHUFFLE, Flag.NO_OVERSAMPLE);
    }

    @Override
    public Sample sample(Draw draw) {
        int[] order = file.order(entry -> entry.json().path("conversations").size() >= 2, shuffle, draw.seed());
        if (order.length == 0) {
            throw Failure.input(
                    "%s: no entry has \"conversations\" with two turns; for lines with a \"prompt\", use %s custom",
                    file.name(), Flag.DATASET_NAME);
        }
        List<Prompt> prompts = new ArrayList<>();
        int from = 0;
        while (from < order.length && prompts.size() < draw.count()) {
            // Each batch costs a pass over the file, so it allows for many being passed over.
            int to = Math.min(order.length, from + Math.min(BATCH, 2 * draw.count() + from + 100));
            for (DatasetFile.Item entry : file.pick(Arrays.copyOfRange(order, from, to), ShareGptDataset::trimmed)) {
                if (prompts.size() < draw.count()) {
                    addIfFit(entry, draw, prompts);
                }
            }
            from = to;
        }
        if (prompts.isEmpty()) {
            throw Failure.input(
                    "%s: no conversation has a prompt of %d to %d tokens and, with its answer, at most %d",
                    file.name(), SHORTEST, LONGEST_PROMPT, LONGEST_TOTAL);
        }
        return new Sample(oversample ? draw.filled(prompts) : prompts);
    }

    private void addIfFit(DatasetFile.Item entry, Draw draw, List<Prompt> prompts) {
        Turns turns = turns(entry);
        Tokenizer tokenizer = draw.tokenizer();
        int input = tokenizer.count(turns.prompt());
        if (input < SHORTEST || input > LONGEST_PROMPT) {
            return;
        }
        int output = outputLen.orElseGet(() -> tokenizer.count(turns.answer()));
        if ((outputLen.isEmpty() && output < SHORTEST) || input + output > LONGEST_TOTAL) {
            return;
        }
        if (!entry.json().path("image").asText("").isEmpty()
                || !entry.json().path("video").asText("").isEmpty()) {
            throw entry.wrong("it has an image or a video, and repro sends only text");
        }
        String text = draw.marked(turns.prompt());
        prompts.add(new Prompt(text, draw.variant() == 0 ? input : tokenizer.count(text), output));
    }

    /** Drops the later turns, which are most of a conversation. */
    private static DatasetFile.Item trimmed(DatasetFile.Item entry) {
        if (entry.json().get("conversations") instanceof ArrayNode turns) {
            while (turns.size() > 2) {
                turns.remove(turns.size() - 1);
            }
        }
        return entry;
    }

    private static Turns turns(DatasetFile.Item entry) {
        JsonNode prompt = entry.json().at("/conversations/0/value");
        JsonNode answer = entry.json().at("/conversations/1/value");
        if (!prompt.isTextual() || !answer.isTextual()) {
            throw entry.wrong("each of the first two turns of \"conversations\" needs a text under \"value\"");
        }
        return new Turns(prompt.asText(), answer.asText());
    }
}
