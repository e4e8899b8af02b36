package repro.client;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads chunks, and remembers the layouts that it has met lately. For one thread. */
final class Stencils {
    private static final int MOST = 16;

    /** The last to fit comes first. */
    private final List<Stencil> known = new ArrayList<>();

    final Chunk chunk = new Chunk();

    /** Fills {@link #chunk} if these bytes start with one of the last layout, and returns where it ends; else -1. */
    int readAnother(byte[] bytes, int from, int to) throws IOException {
        return known.isEmpty() ? -1 : known.getFirst().read(bytes, from, to, false, chunk);
    }

    /** The result is good until the next call, and for as long as the bytes stay as they are. */
    Chunk read(byte[] bytes, int from, int to, boolean first) throws IOException {
        for (int i = 0; i < known.size(); i++) {
            if (known.get(i).read(bytes, from, to, first, chunk) == to) {
                if (i > 0) {
                    known.addFirst(known.remove(i));
                }
                return chunk;
            }
        }
        known.addFirst(new Stencil(bytes, from, to));
        if (known.size() > MOST) {
            known.removeLast();
        }
        known.getFirst().read(bytes, from, to, first, chunk);
        return chunk;
    }
}
