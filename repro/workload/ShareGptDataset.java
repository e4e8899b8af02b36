package repro.workload;

import static repro.workload.Flag.SHAREGPT_OUTPUT_LEN;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import repro.base.Failure;

/** Real conversations. What the user said is the prompt, and the file's answer decides the length of the server's. */
record ShareGptDataset(DatasetFile file, OptionalInt outputLen, boolean shuffle, boolean oversample)
        implements Dataset {
    // vLLM passes over conversations outside these lengths.
    private static final int SHORTEST = 4;
    private static final int LONGEST_PROMPT = 1024;
    private static final int LONGEST_TOTAL = 2048;
    /** The most conversations held in memory at once. */
    private static final int BATCH = 20_000;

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
        List<Conversation> prompts = new ArrayList<>();
        int messages = draw.pacing().map(pacing -> 2 * pacing.turns() + 1).orElse(2);
        int from = 0;
        while (from < order.length && prompts.size() < draw.count()) {
            // Each batch costs a pass over the file, so it allows for many being passed over.
            int to = Math.min(order.length, from + Math.min(BATCH, 2 * draw.count() + from + 100));
            for (DatasetFile.Item entry :
                    file.pick(Arrays.copyOfRange(order, from, to), item -> trimmed(item, messages))) {
                if (prompts.size() < draw.count()) {
                    conversation(entry, draw).ifPresent(prompts::add);
                }
            }
            from = to;
        }
        if (prompts.isEmpty()) {
            throw Failure.input(
                    "%s: no conversation has a prompt of %d to %d tokens and, with its answer, at most %d",
                    file.name(), SHORTEST, LONGEST_PROMPT, LONGEST_TOTAL);
        }
        return new Sample(oversample ? draw.filled(prompts) : prompts, new double[0]);
    }

    /** It ends before the first turn that does not fit. Like vLLM, a single request does not ask who spoke. */
    private Optional<Conversation> conversation(DatasetFile.Item entry, Draw draw) {
        JsonNode messages = entry.json().path("conversations");
        String opener =
                draw.pacing().isEmpty() ? "" : messages.path(0).path("from").asText();
        int first = opener.matches("system|gpt|chatgpt|assistant|bing|bard") ? 1 : 0;
        boolean system = opener.equals("system");
        List<Prompt> prompts = new ArrayList<>();
        for (int i = first;
                i + 1 < messages.size()
                        && prompts.size() < draw.pacing().map(Pacing::turns).orElse(1);
                i += 2) {
            boolean alternates =
                    messages.get(i).path("from").equals(messages.get(first).path("from"));
            Optional<Prompt> prompt = alternates ? prompt(entry, i, i == first, draw) : Optional.empty();
            if (prompt.isEmpty()) {
                break;
            }
            prompts.add(prompt.get());
        }
        if (prompts.isEmpty()) {
            return Optional.empty();
        }
        if (!entry.json().path("image").asText("").isEmpty()
                || !entry.json().path("video").asText("").isEmpty()) {
            throw entry.wrong("it has an image or a video, and repro sends only text");
        }
        return Optional.of(Conversation.of(
                system ? Optional.of(draw.prompt(draw.marked(text(entry, 0)), 0)) : Optional.empty(),
                prompts,
                draw.pacing().map(pacing -> pacing.thinkS().orElse(0)).orElse(0.0)));
    }

    /** A later turn may be as short as "go on". */
    private Optional<Prompt> prompt(DatasetFile.Item entry, int place, boolean opens, Draw draw) {
        String text = text(entry, place);
        String answer = text(entry, place + 1);
        int shortest = opens ? SHORTEST : 1;
        int input = draw.tokenizer().count(text);
        if (input < shortest || input > LONGEST_PROMPT) {
            return Optional.empty();
        }
        int output = outputLen.orElseGet(() -> draw.tokenizer().count(answer));
        if ((outputLen.isEmpty() && output < shortest) || input + output > LONGEST_TOTAL) {
            return Optional.empty();
        }
        return Optional.of(
                opens && draw.variant() != 0
                        ? draw.prompt(draw.marked(text), output)
                        : new Prompt(text, input, output).movedTo(draw.spool()));
    }

    /** Drops the messages that are not wanted, which may be most of a conversation. */
    private static DatasetFile.Item trimmed(DatasetFile.Item entry, int kept) {
        if (entry.json().get("conversations") instanceof ArrayNode turns) {
            while (turns.size() > kept) {
                turns.remove(turns.size() - 1);
            }
        }
        return entry;
    }

    private static String text(DatasetFile.Item entry, int place) {
        JsonNode text = entry.json().path("conversations").path(place).path("value");
        if (!text.isTextual()) {
            throw entry.wrong("each " + (place < 2 ? "of the first two turns" : "turn")
                    + " of \"conversations\" needs a text under \"value\"");
        }
        return text.asText();
    }
}
