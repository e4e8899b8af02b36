package repro.client;

import java.util.Locale;

/** What was unusual about the tokens of an answer. The report has a warning of the same name for each. */
public enum Remark {
    /** Its signals disagree, and none can be preferred. It has no count and no time per token. */
    TOKENS_IN_DOUBT,
    /** Its chunks may hold several tokens each, and only a stand-in could count their text. */
    TOKENS_UNCHECKED,
    /** The server gave no count, so its chunks or its text were counted. */
    TOKENS_COUNTED_HERE,
    /** The server counted reasoning that it did not stream. */
    HIDDEN_REASONING,
    /** Some of the tokens that the server counted were in no chunk, and only its word stands for them. */
    UNSEEN_TOKENS,
    /** All of it came very fast, after a long wait. */
    HELD_BACK,
    /** Many tokens came with the first. */
    BUNCHED_START,
    /** It has more tokens than the request allowed. */
    LIMIT_IGNORED,
    /** The stream mixes several answers. */
    SEVERAL_CHOICES;

    /** Its name in a run's notes. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
