package repro.client;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import org.jspecify.annotations.Nullable;
import repro.base.Json;

/** One event of a streamed chat or text completion, as far as timing needs it. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
final class Chunk {
    static final ObjectReader READER = Json.MAPPER.readerFor(Chunk.class);

    @Nullable
    String id;

    Choice @Nullable [] choices;

    @Nullable
    Usage usage;

    @Nullable
    Timings timings;

    @Nullable
    JsonNode error;

    @JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
    static final class Choice {
        @Nullable
        String text;

        @Nullable
        Delta delta;

        int @Nullable [] tokenIds;

        @Nullable
        String finishReason;

        String content() {
            return requireNonNullElse(delta == null ? text : delta.content, "");
        }

        String reasoning() {
            return delta == null
                    ? ""
                    : requireNonNullElse(delta.reasoning == null ? delta.reasoningContent : delta.reasoning, "");
        }
    }

    @JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
    static final class Delta {
        @Nullable
        String content;

        @Nullable
        String reasoning;

        @Nullable
        String reasoningContent;
    }

    @JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
    static final class Usage {
        int completionTokens;

        @Nullable
        Integer promptTokens;

        @Nullable
        Details promptTokensDetails;
    }

    @JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
    static final class Details {
        @Nullable
        Integer cachedTokens;
    }

    /** llama-server's own counts. */
    @JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
    static final class Timings {
        int predictedN;

        @Nullable
        Integer cacheN;
    }

    /** The tokens so far by the server's word; 0 if it does not say. */
    int runningCount() {
        return Math.max(usage == null ? 0 : usage.completionTokens, timings == null ? 0 : timings.predictedN);
    }
}
