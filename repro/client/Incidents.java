package repro.client;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import repro.base.Clock;
import repro.base.Json;
import repro.client.wire.KernelStamps;

/** What befell a client's requests during one window of measurement, and would not show in their times alone. */
public final class Incidents implements AutoCloseable {
    private final Client client;
    private final Pauses pauses;
    private final AtomicInteger buffered = new AtomicInteger();
    private final AtomicInteger heldUp = new AtomicInteger();
    private final AtomicInteger firstHeldUp = new AtomicInteger();
    private final AtomicLong longestHoldMs = new AtomicLong();
    private final DoubleArrayList sentS = new DoubleArrayList();
    private final DoubleArrayList endedS = new DoubleArrayList();
    private final ObjectNode remarks = Json.object();
    private long requestBytes;
    private int resent;
    private int rateLimited;

    /** Starts to watch, once the timed path is warm and the garbage from start-up is collected. */
    public Incidents(Client client) {
        Rehearsal.warm(client);
        pauses = new Pauses();
        Rehearsal.awaitCompiler();
        this.client = client;
        client.incidents = this;
    }

    synchronized void ended(Exchange exchange) {
        sentS.add(Clock.seconds(exchange.sentNs));
        endedS.add(Clock.seconds(exchange.endedNs));
        requestBytes += exchange.requestBytes;
        resent += exchange.resent ? 1 : 0;
        rateLimited += exchange.status == 429 ? 1 : 0;
    }

    /** The kernel's stamp is that of a read's last packet, so with it a token that was read alone has its true time. */
    void read(Completion completion, Exchange exchange) {
        double[] stepsS = completion.stepOffsetsS();
        List<Exchange.LateRead> mistimed = exchange.lateReads.isEmpty() || !completion.ok()
                ? List.of()
                : exchange.lateReads.stream()
                        .filter(read -> Arrays.stream(stepsS)
                                        .filter(stepS -> stepS == read.offsetS())
                                        .count()
                                > (KernelStamps.seen() ? 1 : 0))
                        .toList();
        if (mistimed.isEmpty()) {
            buffered.addAndGet(completion.ok() && completion.buffered() ? 1 : 0);
        }
        if (completion.ok()) {
            // A buffer or a hold-up bunches the tokens too, and has a warning of its own.
            boolean explained = !mistimed.isEmpty() || completion.buffered();
            completion.count().remarks().forEach((kind, words) -> {
                if (!explained || (kind != Remark.BUNCHED_START && kind != Remark.HELD_BACK)) {
                    note(kind, words);
                }
            });
        }
        if (mistimed.isEmpty()) {
            return;
        }
        heldUp.incrementAndGet();
        firstHeldUp.addAndGet(mistimed.getFirst().offsetS() == stepsS[0] ? 1 : 0);
        mistimed.forEach(read -> longestHoldMs.accumulateAndGet(Math.round(1e3 * read.unwatchedS()), Math::max));
    }

    /** Counts the answers with each remark, and keeps the words for the first. */
    private synchronized void note(Remark kind, String words) {
        ObjectNode noted = remarks.withObjectProperty(kind.key());
        noted.put("answers", noted.path("answers").asInt() + 1).putIfAbsent("first", noted.textNode(words));
    }

    /** The counts so far, and each pause with the requests then under way, numbered from 1 in the order of sending. */
    public synchronized ObjectNode json() {
        ObjectNode json = Json.object()
                .put("requests", sentS.size())
                .put("mean_request_bytes", requestBytes / Math.max(1, sentS.size()))
                .put("kernel_stamps", KernelStamps.seen())
                .put("resent", resent)
                .put("rate_limited", rateLimited)
                .put("buffered", buffered.get())
                .put("held_up", heldUp.get())
                .put("first_tokens_held_up", firstHeldUp.get())
                .put("longest_hold_up_ms", longestHoldMs.get());
        json.set("remarks", remarks.deepCopy());
        int[] order = IntStream.range(0, sentS.size()).toArray();
        IntArrays.stableSort(order, (a, b) -> Double.compare(sentS.getDouble(a), sentS.getDouble(b)));
        ArrayNode list = json.putArray("pauses");
        BitSet all = new BitSet();
        for (Pauses.Pause pause : pauses.soFar()) {
            BitSet touched = new BitSet();
            for (int i = 0; i < order.length && sentS.getDouble(order[i]) <= pause.toS(); i++) {
                touched.set(i + 1, endedS.getDouble(order[i]) >= pause.fromS());
            }
            all.or(touched);
            list.addObject().put("at_t", pause.fromS()).put("ms", pause.ms()).put("requests", ranges(touched));
        }
        return json.put("paused", all.cardinality()).put("paused_requests", ranges(all));
    }

    @Override
    public void close() {
        client.incidents = null;
        pauses.close();
    }

    /** Such as "3-18, 20". */
    private static String ranges(BitSet numbers) {
        StringJoiner text = new StringJoiner(", ");
        for (int from = numbers.nextSetBit(0); from >= 0; from = numbers.nextSetBit(numbers.nextClearBit(from))) {
            int to = numbers.nextClearBit(from) - 1;
            text.add(from == to ? "" + from : from + "-" + to);
        }
        return text.toString();
    }
}
