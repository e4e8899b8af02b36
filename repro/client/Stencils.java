package repro.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads chunks, and remembers the layouts that it has met lately. For one thread. */
final class Stencils {
    private static final int MOST = 16;

    /** The last to fit comes first. */
    private final List<Stencil> known = new ArrayList<>();

    Chunk read(byte[] bytes, int from, int to, boolean first) throws IOException {
        for (int i = 0; i < known.size(); i++) {
            Chunk chunk = known.get(i).read(bytes, from, to, first);
            if (chunk != null) {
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
        return requireNonNull(known.getFirst().read(bytes, from, to, first));
    }
}
