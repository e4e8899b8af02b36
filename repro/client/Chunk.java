package repro.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import repro.base.Json;

/** One event of a streamed chat or text completion, as far as timing needs it. One instance is filled again for each event. */
final class Chunk {
    /** The values that are read. */
    enum Field {
        ID("/id"),
        CHOICE_INDEX("/choices/\\d+/index"),
        TEXT("/choices/0/(text|delta/(content(/\\d+/text)?|refusal))"),
        TOOL_CALL("/choices/0/delta/tool_calls/\\d+/function/(name|arguments)"),
        REASONING(
                "/choices/0/delta/(reasoning(_content|_text|_details/\\d+/text)?|thinking|content/\\d+/thinking/\\d+/text)"),
        TOKEN_ID("/choices/0/token_ids/\\d+"),
        FINISH_REASON("/choices/0/finish_reason"),
        COMPLETION_TOKENS("/usage/completion_tokens"),
        REASONING_TOKENS("/usage/(completion_tokens_details/)?reasoning_tokens"),
        TOTAL_TOKENS("/usage/total_tokens"),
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

    /** Where a string lies in the chunk's bytes, between its quotes and still escaped. */
    final class Span {
        int from;
        int to;

        boolean isEmpty() {
            return from == to;
        }

        /** Returns where it ends there. Most are a few bytes long. */
        int copyTo(byte[] escaped, int at) {
            for (int i = from; i < to; i++) {
                escaped[at + i - from] = bytes[i];
            }
            return at + to - from;
        }

        String value() throws IOException {
            return unescape(bytes, from, to);
        }

        private void clear() {
            from = 0;
            to = 0;
        }

        /** Some engines send the same reasoning under two names, so only one stays. */
        private void setIfLonger(int start, int end) {
            if (end - start > to - from) {
                from = start;
                to = end;
            }
        }
    }

    static final int NOT_STATED = -1;

    final Span id = new Span();
    final Span text = new Span();
    final Span reasoning = new Span();
    final Span finishReason = new Span();
    boolean hasChoice;
    boolean callsTool;

    /** Whether it is a chat's chunk with a role or with no content. Without text, vLLM's client passes over it. */
    boolean emptyDelta;

    int choiceIndex;
    int tokenIds;
    int completionTokens;
    int reasoningTokens;
    int totalTokens;
    int promptTokens;
    int cachedTokens;
    private int predicted;
    private byte[] bytes = new byte[0];

    @Nullable
    JsonNode error;

    /** The text of what stood between a JSON string's quotes. Plain ASCII stands for itself; anything else is Jackson's to decode. */
    static String unescape(byte[] bytes, int from, int to) throws IOException {
        for (int i = from; i < to; i++) {
            if (bytes[i] < ' ' || bytes[i] == '\\') {
                byte[] quoted = new byte[to - from + 2];
                System.arraycopy(bytes, from, quoted, 1, to - from);
                quoted[0] = '"';
                quoted[quoted.length - 1] = '"';
                try (JsonParser parser = Json.MAPPER.createParser(quoted)) {
                    return parser.nextTextValue();
                }
            }
        }
        return new String(bytes, from, to - from, ISO_8859_1);
    }

    /** Makes it ready for the next event, which lies in these bytes. */
    void clear(byte[] event) {
        bytes = event;
        id.clear();
        text.clear();
        reasoning.clear();
        finishReason.clear();
        callsTool = false;
        choiceIndex = 0;
        tokenIds = 0;
        reasoningTokens = 0;
        totalTokens = 0;
        completionTokens = 0;
        predicted = 0;
        promptTokens = NOT_STATED;
        cachedTokens = NOT_STATED;
        error = null;
    }

    void set(Field field, int from, int to) throws IOException {
        switch (field) {
            case ID -> id.setIfLonger(from, to);
            case TEXT -> text.setIfLonger(from, to);
            case TOOL_CALL -> {
                callsTool = true;
                text.setIfLonger(from, to);
            }
            case REASONING -> reasoning.setIfLonger(from, to);
            case FINISH_REASON -> finishReason.setIfLonger(from, to);
            case CHOICE_INDEX -> choiceIndex = Math.max(choiceIndex, count(from, to));
            case REASONING_TOKENS -> reasoningTokens = count(from, to);
            case TOTAL_TOKENS -> totalTokens = count(from, to);
            case TOKEN_ID -> tokenIds++;
            case COMPLETION_TOKENS -> completionTokens = count(from, to);
            case PROMPT_TOKENS -> promptTokens = count(from, to);
            case CACHED_TOKENS -> cachedTokens = Math.max(cachedTokens, count(from, to));
            case PREDICTED -> predicted = count(from, to);
            case IGNORED -> {}
        }
    }

    /** The tokens so far by the server's word; 0 if it does not say. */
    int runningCount() {
        return Math.max(completionTokens, predicted);
    }

    /** Nearly always a few digits, which need no string made of them. */
    private int count(int from, int to) throws IOException {
        int count = 0;
        int at = from;
        for (; at < to && at < from + 9 && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
            count = 10 * count + bytes[at] - '0';
        }
        try {
            return at == to && to > from ? count : (int) Double.parseDouble(unescape(bytes, from, to));
        } catch (NumberFormatException e) {
            throw new IOException("not a count", e);
        }
    }
}
