package repro.builtin.tokenizer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Decodes token ids and encodes the text again, which is nearly all the work of making random prompts.
 *
 * <p>Those prompts are overlapping runs through one vocabulary, so most of each has been seen before. Where no token
 * spans two words, a run can be cut between words and each piece be done once. A piece is done behind a one-letter
 * word, so that it is not treated as the start of a text.
 */
final class RoundTrips {
    /** Only a token whose id is a multiple of this starts a piece, so that all runs are cut at the same places. */
    private static final int SPACING = 16;

    private static final int MOST_REMEMBERED_TOKENS = 4_000_000;
    private static final int CHECKED_RUNS = 2;
    /** What loses its spaces where a tokenizer's settings ask for it, in the order that transformers takes them. */
    private static final List<String> CLEANED =
            List.of(" .", " ?", " !", " ,", " ' ", " n't", " 'm", " 's", " 've", " 're");

    private final Codec codec;
    private final boolean cleansSpaces;
    private final int[] lead;
    private final Map<IntBuffer, Trip> pieces = new HashMap<>();
    private final Map<Integer, String> tokenTexts = new HashMap<>();
    private int rememberedTokens;
    private int runs;
    private boolean inPieces;

    /** A text in UTF-8, and the ids that it encodes to. */
    record Trip(byte[] text, int[] ids) {}

    RoundTrips(Codec codec, boolean wordsStayApart, boolean cleansSpaces) {
        this.cleansSpaces = cleansSpaces;
        this.codec = codec;
        lead = codec.encode("a", false);
        inPieces = wordsStayApart && !cleansSpaces && codec.decode(lead).equals("a");
    }

    Trip of(int[] ids) {
        if (!inPieces) {
            return whole(ids);
        }
        Trip joined = joined(ids);
        if (runs++ < CHECKED_RUNS) {
            // A guard against a tokenizer whose steps look across words in a way that its vocabulary does not show.
            Trip whole = whole(ids);
            inPieces = Arrays.equals(whole.text(), joined.text()) && Arrays.equals(whole.ids(), joined.ids());
            return whole;
        }
        return joined;
    }

    private Trip whole(int[] ids) {
        String text = codec.decode(ids);
        for (String spaced : cleansSpaces ? CLEANED : List.<String>of()) {
            text = text.replace(spaced, spaced.strip());
        }
        return new Trip(text.getBytes(UTF_8), codec.encode(text, false));
    }

    private Trip joined(int[] ids) {
        List<Trip> parts = new ArrayList<>();
        int from = 0;
        for (int at = 1; at <= ids.length; at++) {
            if (at == ids.length || (ids[at] % SPACING == 0 && betweenWords(ids[at - 1], ids[at]))) {
                int[] piece = Arrays.copyOfRange(ids, from, at);
                parts.add(from == 0 ? whole(piece) : later(piece));
                from = at;
            }
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        IntBuffer encoded = IntBuffer.allocate(
                parts.stream().mapToInt(part -> part.ids().length).sum());
        for (Trip part : parts) {
            text.writeBytes(part.text());
            encoded.put(part.ids());
        }
        return new Trip(text.toByteArray(), encoded.array());
    }

    private Trip later(int[] piece) {
        if (rememberedTokens > MOST_REMEMBERED_TOKENS) {
            pieces.clear();
            rememberedTokens = 0;
        }
        return pieces.computeIfAbsent(IntBuffer.wrap(piece), _ -> {
            rememberedTokens += piece.length;
            Trip led = whole(behindLead(piece));
            return new Trip(
                    Arrays.copyOfRange(led.text(), 1, led.text().length),
                    Arrays.copyOfRange(led.ids(), lead.length, led.ids().length));
        });
    }

    private boolean betweenWords(int before, int after) {
        String next = text(after);
        if (next.length() < 2 || next.charAt(0) != ' ' || !Character.isLetter(next.charAt(1))) {
            return false;
        }
        String last = text(before);
        return !last.isEmpty() && Character.isLetter(last.charAt(last.length() - 1));
    }

    private String text(int id) {
        return tokenTexts.computeIfAbsent(id, _ -> codec.decode(behindLead(id)).substring(1));
    }

    private int[] behindLead(int... ids) {
        return IntBuffer.allocate(lead.length + ids.length).put(lead).put(ids).array();
    }
}
