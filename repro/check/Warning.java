package repro.check;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import repro.base.Fmt;

/**
 * The closed set of what a check or a reader can find in a result, each with its usual severity and its title. Its name
 * gives the id by which scripts know it, and docs/findings.md explains each.
 */
public enum Warning {
    ABOVE_PLAIN_DECODING(Severity.WARNING, "It is faster than plain decoding can be"),
    APPROXIMATE_LENGTHS(Severity.WARNING, "Prompt lengths are approximate"),
    AUDIO_UNUSABLE(Severity.WARNING, "Warning: the audio is not whole speech"),
    BEYOND_THE_LIMIT(Severity.SERIOUS, "The hardware cannot do this"),
    BUFFERED(Severity.WARNING, "Warning: the stream was buffered"),
    BUNCHED_START(Severity.WARNING, "Warning: the first chunk held many tokens"),
    CACHE_HITS(Severity.WARNING, "Prompts came from the prefix cache"),
    CACHE_UNKNOWN(Severity.WARNING, "Warning: the cache may have been warm"),
    CANCELLED(Severity.SERIOUS, "The run was cancelled"),
    CHUNKS_ARE_NOT_TOKENS(Severity.NOTE, "Chunks are not tokens here"),
    CHUNK_TIMING(Severity.WARNING, "Warning: timed by chunk"),
    CHUNK_WITHOUT_TOKEN(Severity.NOTE, "A chunk with no token is timed as one"),
    CLIENT_BOUND(Severity.WARNING, "The client may have set the limit"),
    CLIENT_FELL_BEHIND(Severity.WARNING, "Warning: the client fell behind"),
    COMMAND_DOES_NOT_FIT(Severity.WARNING, "The command beside the table did not produce it"),
    COMMAND_NOT_UNDERSTOOD(Severity.WARNING, "A command was not understood"),
    DOES_NOT_FIT(Severity.WARNING, "The model does not fit in the memory"),
    DROPPED_FIELDS(Severity.WARNING, "Warning: the server refused a field"),
    DURATION_TOO_SHORT(Severity.SERIOUS, "Its requests outlast its duration"),
    EMPTY_ANSWERS(Severity.SERIOUS, "Empty answers count as completed"),
    FAILED_AUDIT(Severity.SERIOUS, "The run failed its own checks"),
    FAILED_REQUESTS(Severity.WARNING, "Warning: failed requests"),
    FAR_BELOW_EXPECTED(Severity.WARNING, "It is far slower than expected"),
    FIRST_TOKEN_IN_GAPS(Severity.WARNING, "Its gaps include the wait for the first token"),
    FOREIGN_PROCESS(Severity.WARNING, "Warning: the GPU was shared"),
    GPU_NOT_SAMPLED(Severity.WARNING, "Warning: the GPU figures are missing or in doubt"),
    GROWING_QUEUE(Severity.WARNING, "The queue kept growing"),
    HELD_BACK(Severity.WARNING, "Warning: answers may have been held back"),
    HELD_UP(Severity.WARNING, "Warning: the client was held up"),
    HIDDEN_REASONING(Severity.WARNING, "Warning: reasoning was counted but not streamed"),
    IMPOSSIBLE_COUNTS(Severity.SERIOUS, "Its counts cannot all be true"),
    INFERRED(Severity.NOTE, "Part of its reading is inferred"),
    LATENCY_AGAINST_PARTS(Severity.WARNING, "Its latency is not the sum of its parts"),
    LENGTHS_HAD_NO_EFFECT(Severity.WARNING, "The command's lengths do not apply"),
    LIMITS_NOT_CHECKED(Severity.WARNING, "The limits on token times could not be checked"),
    LIMIT_IGNORED(Severity.WARNING, "Warning: the server ignored the limit on an answer's length"),
    LIMIT_UNKNOWN(Severity.NOTE, "No physical limit can be given"),
    LISTS_INCOMPLETE(Severity.WARNING, "Its lists of requests are incomplete"),
    MARKED_INVALID(Severity.WARNING, "AIPerf marks it as no valid submission"),
    MIXED_ENGINES(Severity.WARNING, "Warning: the engine changed during the run"),
    MIXED_GPUS(Severity.WARNING, "Warning: unlike GPUs"),
    MOSTLY_FAILED(Severity.SERIOUS, "Mostly failed requests"),
    NOTHING_COMPLETED(Severity.SERIOUS, "Nothing completed"),
    NOT_READ(Severity.WARNING, "Not all of the page was read"),
    NOT_STREAMED(Severity.SERIOUS, "The run was not streamed"),
    NO_SERVER_METRICS(Severity.NOTE, "The server's metrics are missing"),
    NO_FIGURES(Severity.SERIOUS, "The table has no figures"),
    ONE_SERVER(Severity.WARNING, "Warning: one server for all repeats"),
    OVERHEAD(Severity.WARNING, "Warning: the client is a large part of this timing"),
    OVER_THE_CAP(Severity.SERIOUS, "More requests in flight than the cap allows"),
    PAUSES(Severity.WARNING, "Warning: the stopwatch paused"),
    PROMPTS_CUT(Severity.WARNING, "The server read less than was sent"),
    QUICK(Severity.WARNING, "Warning: a quick run"),
    RATE_AGAINST_TOTALS(Severity.SERIOUS, "A rate does not follow from its totals"),
    RATE_EXCEEDED(Severity.SERIOUS, "The stated load is not the one that was run"),
    RATE_LIMITED(Severity.WARNING, "Warning: the server limited the rate"),
    RATE_NOT_REACHED(Severity.WARNING, "The rate asked for was not reached"),
    REPEATED_PROMPTS(Severity.WARNING, "Prompts were sent more than once"),
    REQUESTS_MISSING(Severity.WARNING, "The table has fewer requests than the command asks for"),
    RESENT(Severity.WARNING, "Warning: requests were sent twice"),
    ROW_DOES_NOT_ADD_UP(Severity.WARNING, "A row does not add up as its neighbours do"),
    SAMPLES_SHARE_A_PROCESS(Severity.NOTE, "Its samples are not fresh runs"),
    SAMPLE_RATE_ASSUMED(Severity.WARNING, "Warning: the sample rate is assumed"),
    SERVER_METRICS_PARTIAL(Severity.NOTE, "The server's metrics cover only part of the run"),
    SERVER_SHARED(Severity.WARNING, "Someone else was using the server"),
    SEVERAL_CHOICES(Severity.WARNING, "Warning: streams held several answers"),
    SHORTER_THAN_NAMED(Severity.WARNING, "Its requests are shorter than their named lengths"),
    SHORT_ANSWERS(Severity.WARNING, "Warning: short answers"),
    SKIPPED_OBJECTS(Severity.WARNING, "Part of the file was not read"),
    SKIPPED_TABLES(Severity.WARNING, "Part of the file was not read"),
    SKIPPED_TESTS(Severity.WARNING, "Part of the file was not read"),
    SPEED_CHANGED(Severity.WARNING, "The server's speed changed during the search"),
    TABLE_CUT_OFF(Severity.WARNING, "The table is cut off"),
    THROTTLED(Severity.WARNING, "Warning: the GPU was throttled"),
    TIMES_DO_NOT_FIT(Severity.SERIOUS, "Its times cannot fit its throughput"),
    TIMES_TOO_SHORT(Severity.WARNING, "Its times are too short for a model"),
    TIME_PER_EVENT(Severity.WARNING, "Its time per token is a time per stream event"),
    TOKENS_COUNTED_HERE(Severity.WARNING, "Warning: the server counted no tokens"),
    TOKENS_IN_DOUBT(Severity.WARNING, "Warning: the count of tokens is in doubt"),
    TOKENS_NOT_IN_TEXT(Severity.WARNING, "It counts more tokens than its text holds"),
    TOKENS_UNCHECKED(Severity.WARNING, "Warning: the count of tokens could be checked only roughly"),
    TOKENS_UNCOUNTED(Severity.WARNING, "Warning: the server counted no tokens"),
    TOO_FEW_REQUESTS(Severity.NOTE, "Too few requests for its percentiles"),
    UNACCOUNTED_REQUESTS(Severity.WARNING, "Some requests are unaccounted for"),
    UNDER_THE_CAP(Severity.WARNING, "The concurrency asked for was not reached"),
    UNREADABLE_ROWS(Severity.WARNING, "Some rows hold no number"),
    UNSEEN_TOKENS(Severity.WARNING, "Warning: the server counted tokens that were in no chunk"),
    UNSTEADY_SAMPLES(Severity.WARNING, "Its samples disagree"),
    VOID_ROUND(Severity.SERIOUS, "Warning: the round is void"),
    WAITED_BEHIND_CAP(Severity.NOTE, "Requests waited behind the cap"),
    WINDOW_OUTLASTS_THE_RUN(Severity.WARNING, "Its measured window outlasts the run"),
    BRIEF_PAUSES("The stopwatch paused"),
    GLOSSARY("The tool's words, and ours"),
    IDLE_TIME("Its throughputs include idle time"),
    OWN_SHARE("The stopwatch's own share"),
    ROOFLINE("The roofline"),
    SEVERAL_AT_A_TIME("Tokens come several at a time"),
    SHARED_PREFIXES("The trace's shared prefixes");

    private final String id;
    private final Severity severity;
    private final String title;

    Warning(Severity severity, String title) {
        this.id = Fmt.id(name());
        this.severity = severity;
        this.title = title;
    }

    /** A note whose id is made from its title. */
    Warning(String title) {
        this.id = Fmt.id(title);
        this.severity = Severity.NOTE;
        this.title = title;
    }

    /** The kind that a check would call it, where a suite has a name of its own for the same thing. */
    public Warning general() {
        return this == SEVERAL_AT_A_TIME ? CHUNKS_ARE_NOT_TOKENS : this;
    }

    public String id() {
        return id;
    }

    /** The text says what was seen, with its figures, and what to do about it. */
    public Caveat of(String format, @Nullable Object... values) {
        return new Caveat(this, severity, title, Fmt.of(format, values).strip(), "");
    }

    /** The same, as a check of one run returns it. */
    public Optional<Caveat> found(String format, @Nullable Object... values) {
        return Optional.of(of(format, values));
    }
}
