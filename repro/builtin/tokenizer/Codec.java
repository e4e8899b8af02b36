package repro.builtin.tokenizer;

import ai.djl.huggingface.tokenizers.jni.LibUtils;
import ai.djl.huggingface.tokenizers.jni.TokenizersLibrary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Hugging Face's Rust tokenizer, through DJL's binding. DJL's own wrapper is not used: it builds every token's text and
 * span, which are not needed here, and it is the part that reports usage to a cloud metadata address.
 */
final class Codec {
    private final long handle;

    private Codec(String definition) {
        handle = TokenizersLibrary.LIB.createTokenizerFromString(definition);
        TokenizersLibrary.LIB.disableTruncation(handle);
        TokenizersLibrary.LIB.disablePadding(handle);
    }

    /** {@code natives} is the folder into which the library unpacks its native code. */
    static Codec load(String definition, Path natives) throws IOException {
        // These must be set before DJL's first class loads. Otherwise it may go online, to fetch a CUDA build.
        System.setProperty("ai.djl.offline", "true");
        System.setProperty("OPT_OUT_TRACKING", "true");
        System.setProperty("RUST_FLAVOR", "cpu");
        System.setProperty("ENGINE_CACHE_DIR", natives.toString());
        // It uses JNA only to look for a GPU. Without JNA's native part it finds none, at once.
        System.setProperty("jna.noclasspath", "true");
        System.setProperty("jna.nosys", "true");
        try {
            LibUtils.checkStatus();
        } catch (RuntimeException e) {
            throw new IOException(
                    "its library cannot be unpacked into " + natives
                            + ", or not be loaded there. It needs libstdc++, and REPRO_CACHE names another folder",
                    e);
        }
        return new Codec(definition);
    }

    int[] encode(String text, boolean addSpecialTokens) {
        long encoding = TokenizersLibrary.LIB.encode(handle, text, addSpecialTokens);
        long[] ids = TokenizersLibrary.LIB.getTokenIds(encoding);
        TokenizersLibrary.LIB.deleteEncoding(encoding);
        return Arrays.stream(ids).mapToInt(id -> (int) id).toArray();
    }

    /** Special tokens are kept. */
    String decode(int... ids) {
        return TokenizersLibrary.LIB.decode(
                handle, Arrays.stream(ids).asLongStream().toArray(), false);
    }
}
