package repro.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.function.Supplier;
import repro.base.Failure;
import repro.base.Fmt;
import repro.workload.jinja.Template;
import repro.workload.jinja.TemplateError;

/** A tokenizer's chat template, applied as transformers' apply_chat_template does. */
final class ChatTemplate {
    private final String name;
    private final Template template;
    private final ObjectNode variables;
    private final LocalDateTime now = LocalDateTime.now(ZoneId.systemDefault());

    /** {@code more} are the user's own variables. */
    ChatTemplate(Tokenizer tokenizer, ObjectNode more) {
        name = tokenizer.files().name();
        variables = tokenizer.chatSettings();
        JsonNode source = variables.remove("chat_template");
        if (source == null) {
            throw Failure.input(
                    "the tokenizer %s has no chat template; to send the prompts as they are, add %s",
                    name, Flag.SKIP_CHAT_TEMPLATE);
        }
        template = explained(() -> new Template(source.asText()));
        variables.putNull("tools").putNull("documents").put("add_generation_prompt", true);
        variables.setAll(more);
    }

    /** The text as a user's only message, up to where the answer starts. */
    String around(String text) {
        variables.putArray("messages").addObject().put("role", "user").put("content", text);
        return explained(() -> template.render(variables, now));
    }

    private <T> T explained(Supplier<T> step) {
        try {
            return step.get();
        } catch (TemplateError e) {
            throw Failure.input(
                    "the chat template of %s cannot be applied (%s); add %s, and with --backend openai-chat the"
                            + " server applies it",
                    name, Fmt.line(String.valueOf(e.getMessage())), Flag.SKIP_CHAT_TEMPLATE);
        }
    }
}
