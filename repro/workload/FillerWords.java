package repro.workload;

import java.util.List;
import java.util.SplittableRandom;
import repro.base.Sha256;

/** Text for a trace that gives only lengths. Each word, with the space before it, is one token in the usual tokenizers. */
final class FillerWords {
    private static final List<String> WORDS = List.of("""
            time year people way day man thing life world hand part child eye place work week case point number group
            problem fact water room area money story month book job word side kind head house service friend power hour
            game line end law car city name team idea body back face level door health art war history party result change
            """.strip().split("\\s+"));

    private FillerWords() {}

    /** The same name always gives the same words. */
    static void append(StringBuilder text, String name, int count) {
        SplittableRandom random =
                new SplittableRandom(Long.parseUnsignedLong(Sha256.of(name).substring(0, 16), 16));
        for (int i = 0; i < count; i++) {
            text.append(' ').append(WORDS.get(random.nextInt(WORDS.size())));
        }
    }
}
