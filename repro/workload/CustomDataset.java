package repro.workload;

import static repro.workload.Flag.CHAT_TEMPLATE_KWARGS;
import static repro.workload.Flag.CUSTOM_OUTPUT_LEN;
import static repro.workload.Flag.SKIP_CHAT_TEMPLATE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/**
 * The user's own prompts, one object to a line.
 *
 * @param outputLen empty if each line gives its own
 * @param templated whether a prompt is put into the tokenizer's chat template, with {@code variables}
 */
record CustomDataset(
        DatasetFile file,
        OptionalInt outputLen,
        boolean templated,
        ObjectNode variables,
        boolean shuffle,
        boolean oversample)
        implements Dataset {
    static CustomDataset of(FlagValues values) {
        values.integer(Flag.NUM_PROMPTS, -1, Limits.PROMPTS);
        Flag flag = values.deciding(CUSTOM_OUTPUT_LEN);
        int length = values.integer(flag, -1, Limits.TOKENS);
        if (length == 0) {
            throw values.wrong(flag, "at least 1, or -1 for each line's output_tokens");
        }
        return new CustomDataset(
                DatasetFile.of(values),
                length < 0 ? OptionalInt.empty() : OptionalInt.of(length),
                !values.has(SKIP_CHAT_TEMPLATE),
                values.object(CHAT_TEMPLATE_KWARGS),
                !values.has(Flag.DISABLE_SHUFFLE),
                !values.has(Flag.NO_OVERSAMPLE));
    }

    @Override
    public List<Flag> flags() {
        return List.of(
                Flag.DATASET_PATH,
                CUSTOM_OUTPUT_LEN,
                SKIP_CHAT_TEMPLATE,
                CHAT_TEMPLATE_KWARGS,
                Flag.DISABLE_SHUFFLE,
                Flag.NO_OVERSAMPLE);
    }

    @Override
    public Sample sample(Draw draw) {
        // Every line is checked, so that whether a file is accepted does not depend on the seed.
        int[] order =
                file.order(entry -> !entry.text("prompt").isEmpty() && maxTokens(entry) > 0, shuffle, draw.seed());
        int count = draw.count() <= 0 ? order.length : Math.min(order.length, draw.count());
        Limits.checkPrompts(count);
        UnaryOperator<String> template =
                templated ? new ChatTemplate(draw.tokenizer(), variables)::around : UnaryOperator.identity();
        AtomicLong tokens = new AtomicLong();
        List<Prompt> prompts = file.pick(Arrays.copyOf(order, count), entry -> {
            String text = template.apply(draw.marked(entry.text("prompt")));
            Prompt prompt = new Prompt(text, draw.tokenizer().count(text), maxTokens(entry));
            Limits.checkTokens(tokens.addAndGet(prompt.tokens()));
            return prompt.movedTo(draw.spool());
        });
        return Sample.of(oversample ? draw.filled(prompts) : prompts);
    }

    private int maxTokens(DatasetFile.Item entry) {
        return outputLen.orElseGet(() -> entry.whole("output_tokens", 1));
    }
}
