package repro.client;

import it.unimi.dsi.fastutil.doubles.DoubleArrayFIFOQueue;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.DoubleConsumer;

/**
 * A cap on concurrency: requests take the free places in their order of arrival. Each is told since when its place has
 * been free, so that the time spent behind the cap can be told from the client's own lateness. For one thread.
 */
final class Turnstile {
    private final Queue<DoubleConsumer> waiting = new ArrayDeque<>();
    private final DoubleArrayFIFOQueue freeSinceS = new DoubleArrayFIFOQueue();
    private int neverUsed;

    Turnstile(int places) {
        neverUsed = places;
    }

    void enter(DoubleConsumer request) {
        if (neverUsed > 0) {
            neverUsed--;
            request.accept(Double.NEGATIVE_INFINITY);
        } else if (freeSinceS.isEmpty()) {
            waiting.add(request);
        } else {
            request.accept(freeSinceS.dequeueDouble());
        }
    }

    void leave(double atS) {
        DoubleConsumer next = waiting.poll();
        if (next == null) {
            freeSinceS.enqueue(atS);
        } else {
            next.accept(atS);
        }
    }
}
