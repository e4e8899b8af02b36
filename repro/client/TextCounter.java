package repro.client;

/** Counts the tokens in an answer's text, for when the server's own signals are missing or disagree. */
public interface TextCounter extends AutoCloseable {
    /** For a run that has no tokenizer. */
    TextCounter ROUGH = new TextCounter() {
        /** A token for every four letters of a word, and one for each other byte but the space before a word. */
        @Override
        public int count(String text) {
            int tokens = 0;
            int letters = 0;
            for (int i = 0; i < text.length(); i++) {
                char next = text.charAt(i);
                letters = next < 0x80 && Character.isLetter(next) ? letters + 1 : 0;
                boolean free = letters > 0 ? letters % 4 != 1 : next == ' ' && (i == 0 || text.charAt(i - 1) != ' ');
                tokens += free ? 0 : next < 0x80 ? 1 : next < 0x800 || Character.isSurrogate(next) ? 2 : 3;
            }
            return tokens;
        }

        @Override
        public boolean exact() {
            return false;
        }
    };

    /** With no special tokens added. */
    int count(String text);

    /** Whether it is the model's own tokenizer. Another can refute a count, but cannot supply one. */
    boolean exact();

    @Override
    default void close() {}
}
