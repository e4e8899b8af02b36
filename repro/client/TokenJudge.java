package repro.client;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.IntStream;
import repro.analysis.Stats;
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
    private final String text;
    private final Limit limit;
    private final TextCounter counter;
    private final Map<Remark, String> remarks = new EnumMap<>(Remark.class);
    private int inText = -1;

    /** What the server says that it made, or else what we counted. */
    final int tokens;

    final Timeline timeline;
    final Count count;

    TokenJudge(Signals said, String text, Limit limit, TextCounter counter) {
        this.said = said;
        this.text = text;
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
        if (said.severalChoices) {
            remarks.put(Remark.SEVERAL_CHOICES, "");
        } else if (limit.tokens() > 0 && exceeds(streamed - reasoningApart(), limit.tokens())) {
            remark(Remark.LIMIT_IGNORED, "%d tokens came where %s was %d", streamed, limit.field(), limit.tokens());
        }
        int known = remarks.containsKey(Remark.TOKENS_IN_DOUBT) || said.severalChoices ? 0 : streamed;
        count = new Count(known, known == 0 ? 0 : paced(known), remarks.isEmpty() ? Map.of() : remarks);
    }

    /** Most servers count reasoning within the completion's tokens. Some count it beside them, and some only in the total. */
    private int reasoningApart() {
        int beyond = said.promptTokens < 0 ? 0 : said.totalTokens - said.promptTokens - said.usage;
        int reasoning = said.reasoningTokens > 0 || said.reasoningChunks == 0 ? said.reasoningTokens : beyond;
        boolean apart = reasoning == beyond || reasoning > said.usage || seen() > said.usage + reasoning / 2.0;
        return apart && said.usage > 0 ? Math.max(0, reasoning) : 0;
    }

    /** With no parser for it, reasoning is streamed as text. */
    private int hiddenReasoning(int stated) {
        return said.reasoningTokens > 0
                        && said.reasoningTokens < stated
                        && said.reasoningChunks == 0
                        && seen() < stated - said.reasoningTokens / 2.0
                        && !text.contains("</think>")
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
            // Some gateways count chunks. Where no spaces show that each holds several tokens, only the tokenizer can.
            return !exceeds(ROUGHLY * words(), streamed)
                    && (atLimit(streamed)
                            || !counter.exact()
                            || foreignLetters() < 2 * streamed
                            || !textHasMore(streamed));
        }
        if (exceeds(words(), streamed) || atLimit(chunks)) {
            return false;
        }
        if (streamed < chunks) {
            // A proxy may cut tokens into smaller chunks, but then the text has no more tokens than the count.
            return !textHasMore(streamed) && !exceeds(inText() / 2.0, streamed) && !exceeds(streamed, inText());
        }
        return hadTimeFor(streamed, chunks)
                || textHolds(streamed, chunks)
                || (streamed > inText() && hadTimeFor(streamed, inText()));
    }

    /** A model may make blanks one by one that a tokenizer joins. */
    private boolean textHolds(int streamed, int chunks) {
        int most = inText()
                + (int) IntStream.range(1, text.length())
                        .filter(i -> text.charAt(i) <= ' ' && text.charAt(i - 1) <= ' ')
                        .count();
        boolean holds = !textHasMore(streamed)
                && (!exceeds(streamed, most)
                        || (!counter.exact() && !agree(inText(), chunks) && ROUGHLY * streamed <= most));
        if (holds && !counter.exact() && timeline.timing() == Timing.CHUNKS) {
            remark(Remark.TOKENS_UNCHECKED, "the server counted %d tokens in %s", streamed, Fmt.count(chunks, "chunk"));
        }
        return holds;
    }

    /** A broken character was one token, and the mark that stands for it may be three. */
    private boolean textHasMore(int streamed) {
        int broken = (int) text.chars().filter(letter -> letter == '\uFFFD').count();
        return counter.exact() && exceeds(inText() - 2 * broken, streamed);
    }

    /** Special tokens and halves of characters show in no text, but the answer takes longer for them. */
    private boolean hadTimeFor(int streamed, int visible) {
        double[] stepsS = timeline.stepsS();
        double[] gapsS = new double[stepsS.length - 1];
        Arrays.setAll(gapsS, i -> stepsS[i + 1] - stepsS[i]);
        double gapS = Math.max(Timeline.TOGETHER_S, gapsS.length == 0 ? 0 : Stats.median(gapsS));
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
            return tokens - hidden;
        }
        // The marks and keys around a tool call are counted, and are in no chunk.
        if (!said.callsTools || stated < inText()) {
            remark(
                    Remark.TOKENS_IN_DOUBT,
                    "the server counted %d tokens, but streamed %s",
                    stated - hidden,
                    streamedWords());
        }
        return 0;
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
        boolean wordEach = !exceeds(words(), chunks);
        int found;
        if (chunks == forced() && wordEach) {
            found = chunks;
        } else if (counter != TextCounter.ROUGH && atLimit(inText())) {
            found = forced();
        } else if (counter.exact()) {
            found = inText() < chunks && agree(inText(), chunks) ? chunks : inText();
        } else if (wordEach && !exceeds(chunks, inText()) && 2 * chunks >= inText() - 1) {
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
            if (exceeds(streamed, all) && said.finishS - timeline.stepsS()[all - 1] > 2 * meanGapS()) {
                // The last tokens were in no chunk, so nothing marks how many the chunks span.
                return 0;
            }
            if (!agree(streamed, all)) {
                int inOpening = counter.count(said.textThrough(timeline.steps()[last]));
                opening = Math.max(1, Math.round((float) streamed * inOpening / Math.max(1, inText())));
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

    private double meanGapS() {
        double[] stepsS = timeline.stepsS();
        return Math.max(Timeline.TOGETHER_S, (stepsS[stepsS.length - 1] - stepsS[0]) / Math.max(1, stepsS.length - 1));
    }

    private String streamedWords() {
        return Fmt.of(
                "%s%s, whose text has %s%d tokens",
                said.ids > 0 ? Fmt.count(said.ids, "token id") + " in " : "",
                Fmt.count(said.textChunks, "chunk"),
                counter.exact() ? "" : "roughly ",
                inText());
    }

    /** The tokenizer is asked only if it must be. */
    private int inText() {
        if (inText < 0) {
            inText = counter.count(text);
        }
        return inText;
    }

    /** No usual tokenizer has a token that spans two words. */
    private int words() {
        int words = 0;
        for (int i = 0; i < text.length(); i++) {
            words += text.charAt(i) > ' ' && (i == 0 || text.charAt(i - 1) == ' ') ? 1 : 0;
        }
        return words;
    }

    private int foreignLetters() {
        int letters = 0;
        for (int i = 0; i < text.length(); i++) {
            letters += text.charAt(i) >= 0x80 ? 1 : 0;
        }
        return letters;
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
