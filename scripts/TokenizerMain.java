//JAVA 25
//SOURCES ../repro/builtin/tokenizer/package-info.java

package scripts;

import repro.builtin.tokenizer.TokenizerService;

/** Answers questions about one tokenizer, on standard input and output. */
public final class TokenizerMain {
    private TokenizerMain() {}

    public static void main(String[] args) throws Exception {
        TokenizerService.run(args);
    }
}
