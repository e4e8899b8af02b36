package repro.workload;

import org.jspecify.annotations.Nullable;
import repro.client.TextCounter;

/** Counts answers with a run's tokenizer. Its process starts only when a server's signals first call for it, as a rule at the warm-up. */
public final class AnswerTokenizer implements TextCounter {
    private final TokenizerFiles files;
    private @Nullable Tokenizer tokenizer;
    private int added;

    public AnswerTokenizer(TokenizerFiles files) {
        this.files = files;
    }

    @Override
    public synchronized int count(String text) {
        if (tokenizer == null) {
            tokenizer = Tokenizer.open(files);
            added = tokenizer.count("");
        }
        return tokenizer.count(text) - added;
    }

    @Override
    public boolean exact() {
        return !files.approximate();
    }

    @Override
    public synchronized void close() {
        if (tokenizer != null) {
            tokenizer.close();
            tokenizer = null;
        }
    }
}
