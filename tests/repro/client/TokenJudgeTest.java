package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import repro.result.Request;

/** Servers whose signals disagree, on a fake clock. Each gives the right figure, or none and the cause. */
class TokenJudgeTest {
    /** A model in which each word is one token. */
    private static final TextCounter WORDS = new TextCounter() {
        @Override
        public int count(String text) {
            return text.strip().split(" +").length;
        }

        @Override
        public boolean exact() {
            return true;
        }
    };

    private final Recorded stream = new Recorded();
    private int nowMs;

    /** Chunks of so many words, each with what {@code more} gives for the tokens so far. */
    private void words(String field, int chunks, int each, int gapMs, IntFunction<String> more) {
        for (int i = 1; i <= chunks; i++) {
            nowMs += gapMs;
            stream.event(
                    nowMs,
                    "{'choices':[{'delta':{'" + field + "':'" + " word".repeat(each) + "'}}]" + more.apply(i * each)
                            + "}");
        }
    }

    private void words(int chunks, int each, int gapMs) {
        words("content", chunks, each, gapMs, _ -> "");
    }

    private static String running(int tokens) {
        return ",'usage':{'completion_tokens':" + tokens + "}";
    }

    private Completion end(int asked, String usage, TextCounter counter) {
        stream.exchange.limit = new HttpCall.Limit("max_completion_tokens", asked);
        stream.event(
                nowMs,
                "{'choices':[{'delta':{},'finish_reason':'length'}]"
                        + (usage.isEmpty() ? "" : ",'usage':{" + usage + "}") + "}");
        return CompletionReader.read(stream.event(nowMs, "[DONE]").exchange, counter);
    }

    private static void has(Completion answer, double tokens, double tpotMs, Remark... remarks) {
        Request request = answer.request();
        assertThat(request.ok()).isTrue();
        assertThat((Double) request.tokens().output()).as("tokens").isEqualTo((Double) tokens);
        assertThat(request.tpotMs()).as("ms a token").isCloseTo(tpotMs, within(1e-6));
        assertThat(answer.count().remarks().keySet()).containsExactlyInAnyOrder(remarks);
    }

    private static void inDoubt(Completion answer) {
        has(answer, Double.NaN, Double.NaN, Remark.TOKENS_IN_DOUBT);
        assertThat(answer.ttftS()).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"16, 1, 128", "4, 4, 128", "4, 4, 16", "16, 1, 16"})
    void withNoUsageTheTextIsCountedWhateverWasAskedFor(int chunks, int each, int asked) {
        words(chunks, each, 10 * each);
        Completion answer = end(asked, "", WORDS);
        has(answer, 16, 10, Remark.TOKENS_COUNTED_HERE);
        assertThat(answer.request(asked).cutShort()).isEqualTo(asked > 16);
    }

    @Test
    void withNoUsageAndNoTokenizerChunksOfOneWordAreCounted() {
        words(16, 1, 10);
        has(end(128, "'completion_tokens':0,'prompt_tokens':0", TextCounter.ROUGH), 16, 10, Remark.TOKENS_COUNTED_HERE);
    }

    @Test
    void withNoUsageAndNoTokenizerLongerChunksCannotBeCounted() {
        words(4, 4, 40);
        inDoubt(end(128, "", TextCounter.ROUGH));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void tokensThatCameWithTheFirstTookNoTimeAfterIt(boolean running) {
        words("content", 2, 20, 400, tokens -> running ? running(tokens) : "");
        Completion answer = end(40, "'completion_tokens':40", WORDS);
        has(answer, 40, 20, Remark.BUNCHED_START);
        assertThat(answer.count().remarks().get(Remark.BUNCHED_START)).contains("20 of its 40", "first chunk");
    }

    @Test
    void soDidChunksThatAProxyHeldBackAtTheStart() {
        nowMs = 400;
        words(20, 1, 0);
        words(20, 1, 20);
        has(end(40, "'completion_tokens':40", WORDS), 40, 20, Remark.BUNCHED_START);
    }

    /** The running count starts with the reasoning, leaves it out, or is not sent. */
    @ParameterizedTest
    @ValueSource(ints = {30, 0, -1})
    void reasoningThatIsCountedButNotStreamedIsNotInTheTimePerToken(int before) {
        nowMs = 1500;
        words("content", 10, 1, 50, tokens -> before < 0 ? "" : running(before + tokens));
        has(
                end(
                        40,
                        "'completion_tokens':40,'completion_tokens_details':{'reasoning_tokens':30}",
                        TextCounter.ROUGH),
                40,
                50,
                Remark.HIDDEN_REASONING);
    }

    @ParameterizedTest
    @CsvSource({"40, true", "40, false", "20, true", "20, false", "15, true", "2, true", "2, false"})
    void aCountThatNothingBearsOutGivesNoFigure(int claimed, boolean tokenizer) {
        nowMs = 1500;
        words(10, 1, 50);
        inDoubt(end(40, "'completion_tokens':" + claimed, tokenizer ? WORDS : TextCounter.ROUGH));
    }

    /** One token for each letter, as in Chinese. */
    private static TextCounter letters(boolean exact) {
        return new TextCounter() {
            @Override
            public int count(String text) {
                return text.length();
            }

            @Override
            public boolean exact() {
                return exact;
            }
        };
    }

    private void chunks(int count, String delta) {
        for (int i = 0; i < count; i++) {
            nowMs += 20;
            stream.delta(nowMs, delta);
        }
    }

    @ParameterizedTest
    @CsvSource({"60, 世, 120, false", "20, 世界和, 20, true", "20, 世界和, 40, true"})
    void aWrongCountIsFoundInTextWithNoSpaces(int chunks, String each, int claimed, boolean exact) {
        chunks(chunks, "{'content':'" + each + "'}");
        inDoubt(end(60, "'completion_tokens':" + claimed, exact ? letters(true) : TextCounter.ROUGH));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCountThatOnlyAStandInCouldCheckIsKeptAndSaidToBe(boolean exact) {
        chunks(20, "{'content':'世界和'}");
        has(
                end(60, "'completion_tokens':60", letters(exact)),
                60,
                20.0 / 3,
                exact ? new Remark[0] : new Remark[] {Remark.TOKENS_UNCHECKED});
    }

    @Test
    void usageThatEchoesTheLimitIsFoundWithoutATokenizer() {
        words(11, 4, 80);
        inDoubt(end(60, "'completion_tokens':60", TextCounter.ROUGH));
    }

    @Test
    void blanksThatATokenizerWouldJoinAreNoCauseForDoubt() {
        chunks(15, "{'content':'\\n\\n\\n\\n'}");
        assertThat(end(60, "'completion_tokens':60", WORDS).outputTokens()).isEqualTo(60);
    }

    @Test
    void aToolCallInOneChunkKeepsItsCount() {
        chunks(1, "{'tool_calls':[{'function':{'name':'f','arguments':'" + " word".repeat(40) + "'}}]}");
        has(end(100, "'completion_tokens':60", WORDS), 60, Double.NaN, Remark.UNSEEN_TOKENS);
    }

    @Test
    void aRunningCountIsCheckedToo() {
        words("content", 16, 1, 10, tokens -> running(2 * tokens));
        inDoubt(end(32, "'completion_tokens':32", WORDS));
    }

    @Test
    void soIsACountOfChunksInPlaceOfTokens() {
        words(10, 4, 40);
        inDoubt(end(40, "'completion_tokens':10", WORDS));
    }

    @Test
    void idsThatRepeatAllTheEarlierOnesAreNotCounted() {
        for (int i = 1; i <= 16; i++) {
            nowMs += 10;
            stream.event(nowMs, "{'choices':[{'text':' word','token_ids':[7" + ",7".repeat(i - 1) + "]}]}");
        }
        has(end(16, "'completion_tokens':16", WORDS), 16, 10);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "30|10|'completion_tokens':10,'completion_tokens_details':{'reasoning_tokens':30}",
                "10|30|'completion_tokens':30,'reasoning_tokens':10",
                "30|10|'completion_tokens':40,'completion_tokens_details':{'reasoning_tokens':30}",
                "30|10|'prompt_tokens':9,'completion_tokens':10,'total_tokens':49"
            })
    void streamedReasoningCountsOnceHoweverTheUsageGivesIt(int reasoning, int text, String usage) {
        words("reasoning_content", reasoning, 1, 50, _ -> "");
        words(text, 1, 50);
        has(end(40, usage, TextCounter.ROUGH), 40, 50);
    }

    @Test
    void aSummaryOfTheReasoningLeavesTheCountAndNoTimePerToken() {
        words("reasoning", 5, 1, 50, _ -> "");
        words(10, 1, 50);
        has(
                end(400, "'completion_tokens':310,'completion_tokens_details':{'reasoning_tokens':300}", WORDS),
                310,
                Double.NaN,
                Remark.HIDDEN_REASONING);
    }

    /** As SGLang streams an answer that goes on past its end with ignore_eos. */
    @Test
    void specialTokensThatShowInNoTextAreBorneOutByTheirTime() {
        words("content", 10, 1, 20, TokenJudgeTest::running);
        nowMs += 30 * 20;
        has(end(40, "'completion_tokens':40", WORDS), 40, 20, Remark.UNSEEN_TOKENS);
    }

    @Test
    void aLateFinishAloneIsNoSignOfThem() {
        words(10, 4, 80);
        nowMs += 500;
        has(end(40, "'completion_tokens':40", WORDS), 40, 20);
    }

    @Test
    void withoutARunningCountTheyLeaveNoTimePerTokenAndThatIsSaid() {
        words(10, 1, 20);
        nowMs += 30 * 20;
        has(end(40, "'completion_tokens':40", WORDS), 40, Double.NaN, Remark.UNSEEN_TOKENS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCountOfChunksThatHoldOneOrTwoTokensIsFound(boolean tokenizer) {
        for (int i = 0; i < 32; i++) {
            words(1, 1 + (i % 3 == 0 ? 1 : 0), 30);
        }
        inDoubt(end(43, "'completion_tokens':32", tokenizer ? WORDS : TextCounter.ROUGH));
    }

    @ParameterizedTest
    @CsvSource({"true, 16", "false, 16", "true, 0"})
    void soIsACountOfChunksThatHoldOneLetter(boolean tokenizer, int asked) {
        " word".repeat(16).chars().forEach(letter -> chunks(1, "{'content':'" + (char) letter + "'}"));
        inDoubt(end(asked, "'completion_tokens':80", tokenizer ? WORDS : TextCounter.ROUGH));
    }

    @Test
    void aStandInCannotRefuteAShortCountOfChineseAndSaysSo() {
        chunks(16, "{'content':'世界和'}");
        has(end(48, "'completion_tokens':16", letters(false)), 16, 20, Remark.TOKENS_UNCHECKED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aServerMayHaveALimitOfItsOwn(boolean tokenizer) {
        words(16, 1, 10);
        has(end(128, "'completion_tokens':16", tokenizer ? WORDS : TextCounter.ROUGH), 16, 10);
    }

    @ParameterizedTest
    @CsvSource({"12, !!!!, 48", "48, !, 128"})
    void aModelThatRepeatsOneCharacterIsNoCauseForDoubt(int chunks, String each, int asked) {
        chunks(chunks, "{'content':'" + each + "'}");
        assertThat(end(asked, "'completion_tokens':48", WORDS).outputTokens()).isEqualTo(48);
    }

    @Test
    void reasoningThatIsHiddenBetweenChunksLeavesNoTimePerToken() {
        chunks(1, "{'content':'<think>'}");
        nowMs += 30 * 20;
        words(17, 1, 20);
        has(
                end(48, "'completion_tokens':48,'completion_tokens_details':{'reasoning_tokens':30}", WORDS),
                48,
                Double.NaN,
                Remark.HIDDEN_REASONING);
    }

    @Test
    void anAnswerThatIsReplayedAfterALongWaitIsQuestioned() {
        nowMs = 1000;
        words(48, 1, 1);
        has(end(48, "'completion_tokens':48", WORDS), 48, 1, Remark.HELD_BACK);
    }

    @Test
    void aProxyThatCutsTokensIntoLettersChangesNoCount() {
        for (char letter : " word".repeat(16).toCharArray()) {
            nowMs += 2;
            stream.delta(nowMs, "{'content':'" + letter + "'}");
        }
        Request request = end(16, "'completion_tokens':16", WORDS).request();
        assertThat(request.tokens().output()).isEqualTo(16);
        assertThat(request.tpotMs()).isCloseTo(10, within(0.6));
    }

    @Test
    void aLimitThatIsIgnoredIsNamed() {
        words(60, 1, 10);
        Completion answer = end(10, "'completion_tokens':60", WORDS);
        has(answer, 60, 10, Remark.LIMIT_IGNORED);
        assertThat(answer.count().remarks().get(Remark.LIMIT_IGNORED)).contains("max_completion_tokens was 10");
    }

    @Test
    void theTokenThatEndsATextIsInNoChunk() {
        words(5, 1, 10);
        stream.event(nowMs + 10, "{'choices':[{'delta':{},'finish_reason':'stop'}],'usage':{'completion_tokens':6}}");
        has(stream.completion(), 6, 10);
    }

    @Test
    void aBlankThatKeepsTheConnectionOpenIsNoFirstToken() {
        stream.delta(5, "{'content':' '}");
        nowMs = 190;
        words(16, 1, 10);
        Completion answer = end(16, "'completion_tokens':16", WORDS);
        has(answer, 16, 10);
        assertThat(answer.ttftS()).isEqualTo(0.2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'tool_calls':[{'index':0,'function':{'arguments':' word'}}]}",
                "{'content':[{'type':'text','text':' word'}]}",
                "{'content':[{'type':'thinking','thinking':[{'type':'text','text':' word'}]}]}",
                "{'reasoning':' word','reasoning_details':[{'text':' word'}]}",
                "{'thinking':' word'}"
            })
    void tokensAreFoundWhereverAChunkHoldsThem(String delta) {
        for (int i = 0; i < 16; i++) {
            nowMs += 10;
            stream.delta(nowMs, delta);
        }
        has(end(16, "'completion_tokens':16", WORDS), 16, 10);
    }

    @Test
    void twoChoicesInOneStreamHaveNoTimePerToken() {
        for (int i = 0; i < 32; i++) {
            nowMs += 5;
            stream.event(nowMs, "{'choices':[{'index':" + i % 2 + ",'text':' word'}]}");
        }
        Completion answer = end(16, "'completion_tokens':32", WORDS);
        has(answer, 32, Double.NaN, Remark.SEVERAL_CHOICES);
        assertThat(answer.request().gapsMs()).isEmpty();
    }

    @Test
    void anAnswerEndsWithItsLastChunkWhateverFollows() {
        stream.bytes(0, "\uFEFF".getBytes(UTF_8));
        words(30, 1, 10);
        end(30, "'completion_tokens':30", WORDS);
        stream.bytes(800, ": ping\n\ndata: {\"choices\":[{\"text\":\"late\"}]}\n\n".getBytes(UTF_8));
        stream.exchange.fail(Request.Status.TIMED_OUT, "no complete answer within the time limit");
        has(stream.completion(), 30, 10);
        assertThat(stream.completion().elapsedS()).isEqualTo(0.3);
        assertThat(stream.completion().ttftS()).isEqualTo(0.01);
    }
}
