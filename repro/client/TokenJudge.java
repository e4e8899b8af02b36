package repro.client;

import java.util.EnumMap;
import java.util.Map;
import repro.base.Fmt;
import repro.client.Completion.Count;
import repro.client.Completion.Timing;
import repro.client.HttpCall.Limit;

/**
 * The one place that decides how many tokens an answer has. A count is believed only if a second signal bears it out: the
 * token ids, the number of chunks, the time that the answer took, or its text. docs/metrics.md gives the rules in words.
 */
final class TokenJudge {
    /** Two counts agree within this share, and two tokens: the end of the text and a template's marks are in no chunk. */
    private static final double AGREE = 0.1;

    /** The stand-ins count on the high side, and rarely less than this share of what the model's tokenizer does. */
    private static final double ROUGHLY = 0.75;

    /** A busy engine may put a few tokens into its first chunk. */
    private static final int LONGEST_OPENING = 7;

    private final Signals said;
    private final AnswerText text;
    private final Limit limit;
    private final TextCounter counter;
    private final Map<Remark, String> remarks = new EnumMap<>(Remark.class);

    /** What the server says that it made, or else what we counted. */
    final int tokens;

    final Timeline timeline;
    final Count count;

    TokenJudge(Signals said, String text, Limit limit, TextCounter counter) {
        this.said = said;
        this.text = new AnswerText(text, counter);
        this.limit = limit;
        this.counter = counter;
        int stated = said.usage > 0 ? said.usage + reasoningApart() : said.ids;
        int hidden = hiddenReasoning(stated);
        timeline = timeline(stated - hidden, hidden);
        if (timeline.size() == 0) {
            tokens = stated;
            count = new Count(stated, 0, Map.of());
            return;
        }
        tokens = stated > 0 ? stated : countedHere();
        int streamed = streamed(stated, hidden);
        if (hidden > 0) {
            remark(Remark.HIDDEN_REASONING, "%d of its %d tokens were such reasoning", hidden, stated);
        }
        int known = remarks.containsKey(Remark.TOKENS_IN_DOUBT) || said.severalChoices ? 0 : streamed;
        if (said.severalChoices) {
            remarks.put(Remark.SEVERAL_CHOICES, "");
        } else if (limit.tokens() > 0 && exceeds(known - reasoningApart(), limit.tokens())) {
            remark(Remark.LIMIT_IGNORED, "%d tokens came where %s was %d", known, limit.field(), limit.tokens());
        }
        int paced = known == 0 || timeline.pausedFor(hidden) ? 0 : paced(known);
        if (timeline.replayed()) {
            remark(
                    Remark.HELD_BACK,
                    "%d chunks came within %.0f ms, after a wait of %.0f ms",
                    timeline.size(),
                    1e3 * timeline.spanS(),
                    1e3 * timeline.stepsS()[0]);
        }
        count = new Count(known, paced, remarks.isEmpty() ? Map.of() : remarks);
    }

    /** Most servers count reasoning within the completion's tokens. Some count it beside them, and some only in the total. */
    private int reasoningApart() {
        int beyond = said.promptTokens < 0 ? 0 : said.totalTokens - said.promptTokens - said.usage;
        int reasoning = said.reasoningTokens > 0 || said.reasoningChunks == 0 ? said.reasoningTokens : beyond;
        boolean apart = reasoning == beyond || reasoning > said.usage || seen() > said.usage + reasoning / 2.0;
        return apart && said.usage > 0 ? Math.max(0, reasoning) : 0;
    }

    private int hiddenReasoning(int stated) {
        return said.reasoningTokens > 0
                        && said.reasoningTokens < stated
                        && said.reasoningChunks == 0
                        && seen() < stated - said.reasoningTokens / 2.0
                        && !text.endsReasoning()
                ? said.reasoningTokens
                : 0;
    }

    private int seen() {
        return Math.max(said.ids, said.textChunks);
    }

    private Timeline timeline(int streamed, int hidden) {
        if (said.ids > 0 && agree(said.ids, streamed)) {
            return Timeline.ofIds(said);
        }
        if (Timeline.countRuns(said)) {
            return Timeline.ofRunningCount(said, hidden, streamed);
        }
        // Blank chunks ahead of an answer, beyond its count, only keep the connection open.
        int blank = 0;
        while (streamed > 0
                && said.textChunks - blank > streamed
                && said.textThrough(blank).isBlank()) {
            blank++;
        }
        return Timeline.ofChunks(said, blank);
    }

    private boolean borneOut(int streamed) {
        if (said.usage > 0 && timeline.timing() == Timing.TOKEN_IDS) {
            return true;
        }
        int chunks = Math.min(timeline.size(), said.textChunks);
        if (agree(streamed, chunks)) {
            return !exceeds(ROUGHLY * text.words(), streamed) && !countsChunks(streamed);
        }
        if (exceeds(text.words(), streamed) || atLimit(chunks)) {
            return false;
        }
        if (streamed < chunks) {
            // A proxy may cut tokens into smaller chunks, but then the text has no more tokens than the count.
            return !textHasMore(streamed)
                    && !exceeds(text.tokens() / 2.0, streamed)
                    && !exceeds(streamed, text.tokens());
        }
        return hadTimeFor(streamed, chunks)
                || textHolds(streamed, chunks)
                || (streamed > text.tokens() && hadTimeFor(streamed, text.tokens()));
    }

    /**
     * Some gateways count their own chunks, which may be longer or shorter than tokens. The tokenizer costs a process, so it
     * is asked only on a sign of that: a count that is not the limit at which the answer ended, or chunks unlike tokens.
     */
    private boolean countsChunks(int streamed) {
        if (atLimit(streamed)) {
            return false;
        }
        boolean sign = forced() > 0
                || exceeds(text.words(), streamed)
                || (counter.exact() && text.foreignLetters() >= 2 * streamed)
                || (streamed > LONGEST_OPENING && agree(text.letters() - text.foreignLetters(), streamed));
        if (!sign) {
            return false;
        }
        if (textHasMore(streamed)
                || exceeds(streamed, 2.0 * text.mostTokens())
                || (forced() > 0 && exceeds(text.words(), streamed))) {
            return true;
        }
        if (!counter.exact() && streamed < forced() && exceeds(text.tokens() / 2.0, streamed)) {
            remark(Remark.TOKENS_UNCHECKED, "it counted %d tokens where the limit was %d", streamed, forced());
        }
        return false;
    }

    private boolean textHolds(int streamed, int chunks) {
        int most = text.mostTokens();
        boolean holds = !textHasMore(streamed)
                && (!exceeds(streamed, most)
                        || (!counter.exact() && !agree(text.tokens(), chunks) && ROUGHLY * streamed <= most));
        if (holds && !counter.exact() && timeline.timing() == Timing.CHUNKS) {
            remark(Remark.TOKENS_UNCHECKED, "the server counted %d tokens in %s", streamed, Fmt.count(chunks, "chunk"));
        }
        return holds;
    }

    private boolean textHasMore(int streamed) {
        return counter.exact() && exceeds(text.fewestTokens(), streamed);
    }

    /** Special tokens and halves of characters show in no text, but the answer takes longer for them. */
    private boolean hadTimeFor(int streamed, int visible) {
        double[] stepsS = timeline.stepsS();
        double gapS = timeline.usualGapS();
        double usualS = gapS * (Math.min(stepsS.length, said.textChunks) - 1);
        double tokenS = gapS * Math.min(stepsS.length, said.textChunks) / Math.max(1, visible);
        return said.finishS - stepsS[0] - usualS >= (streamed - visible) * tokenS / 2;
    }

    /** A summary may be streamed in place of the reasoning. Its count then holds, but not all of its tokens were timed. */
    private boolean summarised() {
        return said.reasoningChunks > 0
                && timeline.timing() != Timing.TOKEN_IDS
                && exceeds(ROUGHLY * said.reasoningTokens, Math.max(said.reasoningChunks, said.reasoningBytes / 3));
    }

    /** How many tokens the chunks stand for; 0 if that is not known. */
    private int streamed(int stated, int hidden) {
        if (summarised()) {
            remark(
                    Remark.HIDDEN_REASONING,
                    "its reasoning of %d tokens was streamed only in part",
                    said.reasoningTokens);
            return 0;
        }
        if (stated == 0 || borneOut(stated - hidden)) {
            if (endsUnseen(tokens - hidden)) {
                unseen(tokens - hidden);
            }
            return tokens - hidden;
        }
        // The marks and keys around a tool call are counted, and are in no chunk.
        if (said.callsTools && stated >= text.tokens()) {
            unseen(stated - hidden);
        } else {
            remark(
                    Remark.TOKENS_IN_DOUBT,
                    "the server counted %d tokens, but streamed %s",
                    stated - hidden,
                    streamedWords());
        }
        return 0;
    }

    /** Whether it went on for a while after its last text, with tokens that neither that text nor token ids show. */
    private boolean endsUnseen(int streamed) {
        int last = timeline.size() - 1;
        while (last > 0 && !said.hasText(timeline.steps()[last])) {
            last--;
        }
        double gapS =
                Math.max(Timeline.TOGETHER_S, (timeline.stepsS()[last] - timeline.stepsS()[0]) / Math.max(1, last));
        return timeline.timing() != Timing.TOKEN_IDS
                && exceeds(streamed, timeline.marks()[last])
                && said.finishS - timeline.stepsS()[last] > 2 * gapS
                && (!counter.exact() || exceeds(streamed, text.tokens()));
    }

    private void unseen(int streamed) {
        remark(Remark.UNSEEN_TOKENS, "it counted %d tokens, but streamed %s", streamed, streamedWords());
    }

    private boolean atLimit(int count) {
        return forced() > 0 && Math.abs(count - forced()) <= AGREE / 2 * forced();
    }

    /** The length that the answer must have if it ended at the request's limit; else 0. */
    private int forced() {
        return said.finishReason.equals("length") && !said.severalChoices ? limit.tokens() : 0;
    }

    /** For a server that counts nothing. That it says it reached the limit is not enough: it may have one of its own. */
    private int countedHere() {
        int chunks = timeline.size();
        boolean wordEach = !exceeds(text.words(), chunks);
        int found;
        if (chunks == forced() && wordEach) {
            found = chunks;
        } else if (counter != TextCounter.ROUGH && atLimit(text.tokens())) {
            found = forced();
        } else if (counter.exact()) {
            found = text.tokens() < chunks && agree(text.tokens(), chunks) ? chunks : text.tokens();
        } else if (wordEach
                && !exceeds(chunks, forced() > 0 ? Math.min(forced(), text.tokens()) : text.tokens())
                && 2 * chunks >= text.tokens() - 1) {
            found = chunks;
        } else {
            remark(Remark.TOKENS_IN_DOUBT, "the server counted nothing, and streamed %s", streamedWords());
            return chunks;
        }
        remark(Remark.TOKENS_COUNTED_HERE, "it had %s, taken for %d tokens", Fmt.count(chunks, "chunk"), found);
        return found;
    }

    /** How many tokens came between the first arrival and the last. Those that came with the first took no time after it. */
    private int paced(int streamed) {
        int last = timeline.endOfOpening();
        int opening = timeline.marks()[last];
        int all = timeline.tokens();
        if (timeline.timing() == Timing.CHUNKS && all != streamed) {
            if (endsUnseen(streamed)) {
                // The last tokens were in no chunk, so nothing marks how many the chunks span.
                return 0;
            }
            if (!agree(streamed, all)) {
                int inOpening = counter.count(said.textThrough(timeline.steps()[last]));
                opening = Math.max(1, Math.round((float) streamed * inOpening / Math.max(1, text.tokens())));
            }
            // The token that ends a text is counted, and comes after the last chunk.
            all = streamed > all && said.usage > 0 && said.finishReason.equals("stop") && agree(streamed, all)
                    ? streamed - 1
                    : streamed;
        }
        if (opening > LONGEST_OPENING && timeline.stepsS()[0] >= opening * Completion.QUICKEST_BUFFERED_PACE_S) {
            remark(Remark.BUNCHED_START, "%d of its %d tokens came with the first chunk", opening, streamed);
        }
        return last == timeline.size() - 1 ? 0 : Math.max(0, all - opening);
    }

    private String streamedWords() {
        return Fmt.of(
                "%s%s, whose text has %s%d tokens",
                said.ids > 0 ? Fmt.count(said.ids, "token id") + " in " : "",
                Fmt.count(said.textChunks, "chunk"),
                counter.exact() ? "" : "roughly ",
                text.tokens());
    }

    private void remark(Remark kind, String format, Object... values) {
        remarks.put(kind, Fmt.of(format, values));
    }

    private static boolean exceeds(double count, double other) {
        return count > other * (1 + AGREE) + 2;
    }

    private static boolean agree(int count, int other) {
        return !exceeds(count, other) && !exceeds(other, count);
    }
}
