package repro.client;

import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** What the text of an answer shows of its number of tokens. Only {@link #tokens} and {@link #mostTokens} need the tokenizer. */
final class AnswerText {
    private final String text;
    private final TextCounter counter;
    private int tokens = -1;

    AnswerText(String text, TextCounter counter) {
        this.text = text;
        this.counter = counter;
    }

    int tokens() {
        if (tokens < 0) {
            tokens = counter.count(text);
        }
        return tokens;
    }

    /** A broken character was one token, and the mark that stands for it may be three. */
    int fewestTokens() {
        return tokens() - 2 * places(i -> text.charAt(i) == '\uFFFD');
    }

    /** A model may make blanks, or one character again and again, one by one where a tokenizer joins them. */
    int mostTokens() {
        return tokens() + places(i -> (i > 0 && blank(i) && blank(i - 1)) || (i > 1 && repeats(i) && repeats(i - 1)));
    }

    /** No usual tokenizer has a token that spans two words. */
    int words() {
        int words = 0;
        for (int i = 0; i < text.length(); i++) {
            words += !blank(i) && (i == 0 || text.charAt(i - 1) == ' ') ? 1 : 0;
        }
        return words;
    }

    int letters() {
        return text.length();
    }

    int foreignLetters() {
        return places(i -> text.charAt(i) >= 0x80);
    }

    /** With no parser for it, reasoning is streamed as text. */
    boolean endsReasoning() {
        return text.contains("</think>");
    }

    private boolean blank(int place) {
        return text.charAt(place) <= ' ';
    }

    private boolean repeats(int place) {
        return text.charAt(place) == text.charAt(place - 1);
    }

    private int places(IntPredicate test) {
        return (int) IntStream.range(0, text.length()).filter(test).count();
    }
}
