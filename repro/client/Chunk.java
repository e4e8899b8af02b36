package repro.client;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One event of a streamed chat or text completion, as far as timing needs it. */
final class Chunk {
    /** The values that are read. */
    enum Field {
        ID("/id"),
        TEXT("/choices/0/(text|delta/content)"),
        REASONING("/choices/0/delta/reasoning(_content)?"),
        TOKEN_ID("/choices/0/token_ids/\\d+"),
        FINISH_REASON("/choices/0/finish_reason"),
        COMPLETION_TOKENS("/usage/completion_tokens"),
        PROMPT_TOKENS("/usage/prompt_tokens"),
        /** llama-server keeps its own counts under timings. */
        CACHED_TOKENS("/usage/prompt_tokens_details/cached_tokens|/timings/cache_n"),
        PREDICTED("/timings/predicted_n"),
        IGNORED(".*");

        private final Pattern pointer;

        Field(String pointer) {
            this.pointer = Pattern.compile(pointer, Pattern.DOTALL);
        }

        static Field at(String pointer) {
            return Stream.of(values())
                    .filter(field -> field.pointer.matcher(pointer).matches())
                    .findFirst()
                    .orElseThrow();
        }
    }

    String id = "";
    String text = "";
    String reasoning = "";
    String finishReason = "";
    boolean hasChoice;
    int tokenIds;
    int completionTokens;
    private int predicted;

    @Nullable
    Integer promptTokens;

    @Nullable
    Integer cachedTokens;

    @Nullable
    JsonNode error;

    void set(Field field, String value) throws IOException {
        switch (field) {
            case ID -> id = value;
            case TEXT -> text = text.isEmpty() ? value : text;
            // Some engines send the same reasoning under both names.
            case REASONING -> reasoning = reasoning.isEmpty() ? value : reasoning;
            case FINISH_REASON -> finishReason = value;

            case COMPLETION_TOKENS -> completionTokens = count(value);
            case PROMPT_TOKENS -> promptTokens = count(value);
            case CACHED_TOKENS -> cachedTokens = Math.max(requireNonNullElse(cachedTokens, 0), count(value));
            case PREDICTED -> predicted = count(value);
            case TOKEN_ID, IGNORED -> {}
        }
    }

    /** The tokens so far by the server's word; 0 if it does not say. */
    int runningCount() {
        return Math.max(completionTokens, predicted);
    }

    private static int count(String value) throws IOException {
        try {
            return (int) Double.parseDouble(value);
        } catch (NumberFormatException e) {
            throw new IOException("not a count", e);
        }
    }
}
