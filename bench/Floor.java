package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import repro.base.Clock;
import repro.base.Json;

/**
 * The least that a client can do: warmed bare sockets, opened ahead, that send bytes of a prompt's size and stamp each
 * read. It counts events by their empty lines, and parses nothing. Arguments: the port, the tokens of a prompt and of an
 * answer, the requests at once and in all, and the file for its times.
 */
final class Floor {
    /** About what a token of vLLM's random prompts takes with the pinned tokenizer. */
    private static final int BYTES_A_TOKEN = 6;

    private static final int WARM_REQUESTS = 2000;

    private final Selector selector = Selector.open();
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 16);
    private final List<Link> links = new ArrayList<>();
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger answered = new AtomicInteger();
    private final ByteBuffer body;
    private final int tokens;
    private volatile byte[][] heads;

    /** For each request, when it was sent and then when each token came. */
    private volatile long[][] timesNs;

    private static final class Link {
        SocketChannel channel;
        volatile long[] timesNs;
        int events;
        long tail;
    }

    private Floor(int bodyBytes, int tokens) throws IOException {
        body = ByteBuffer.allocateDirect(bodyBytes);
        this.tokens = tokens;
    }

    public static void main(String[] args) throws IOException {
        int[] numbers =
                IntStream.range(0, 5).map(i -> Integer.parseInt(args[i])).toArray();
        Floor floor = new Floor(BYTES_A_TOKEN * numbers[1], numbers[2]);
        floor.connect(numbers[0], numbers[3]);
        Thread.ofPlatform().daemon().start(floor::read);
        floor.run("warm-", WARM_REQUESTS);
        floor.run(TimingServer.ID_PREFIX, numbers[4]);
        List<long[]> all = List.of(floor.timesNs);
        Json.MAPPER.writeValue(
                Path.of(args[5]).toFile(),
                Map.of(
                        "ttfts",
                                all.stream()
                                        .map(times -> (times[1] - times[0]) / 1e9)
                                        .toList(),
                        "itls", all.stream().map(Floor::gapsS).toList()));
    }

    static double[] gapsS(long[] timesNs) {
        return IntStream.range(2, timesNs.length)
                .mapToDouble(i -> (timesNs[i] - timesNs[i - 1]) / 1e9)
                .toArray();
    }

    private void connect(int port, int count) throws IOException {
        for (int i = 0; i < count; i++) {
            Link link = new Link();
            link.channel = SocketChannel.open(new InetSocketAddress("127.0.0.1", port))
                    .setOption(StandardSocketOptions.TCP_NODELAY, true);
            link.channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, link);
            links.add(link);
        }
    }

    private void run(String idPrefix, int requests) {
        heads = IntStream.range(0, requests)
                .mapToObj(i -> ("POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nX-Request-Id: " + idPrefix + i
                                + "\r\nContent-Length: " + body.capacity() + "\r\n\r\n")
                        .getBytes(UTF_8))
                .toArray(byte[][]::new);
        timesNs = new long[requests][1 + tokens];
        next.set(0);
        answered.set(0);
        System.gc();
        Clock.sleep(0.05);
        links.forEach(this::sendNext);
        Clock.await(600, () -> answered.get() == requests);
    }

    private void sendNext(Link link) {
        int index = next.getAndIncrement();
        if (index >= heads.length) {
            return;
        }
        ByteBuffer[] request = {ByteBuffer.wrap(heads[index]), body.duplicate()};
        link.events = 0;
        link.timesNs = timesNs[index];
        link.timesNs[0] = System.nanoTime();
        try {
            while (request[1].hasRemaining()) {
                link.channel.write(request);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void read() {
        try {
            while (selector.isOpen()) {
                selector.select(key -> read((Link) key.attachment()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void read(Link link) {
        int length;
        try {
            length = link.channel.read(buffer.clear());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        long readNs = System.nanoTime();
        long[] times = link.timesNs;
        for (int events = count(length, link); events > 0 && link.events < tokens; events--) {
            times[++link.events] = readNs;
        }
        // "0", CR, LF, CR, LF ends a chunked body.
        if ((link.tail & 0xFFFFFFFFFFL) == 0x300D0A0D0AL) {
            sendNext(link);
            answered.incrementAndGet();
        }
    }

    /** An event ends with an empty line. */
    private int count(int length, Link link) {
        int events = 0;
        long tail = link.tail;
        for (int i = 0; i < length; i++) {
            tail = tail << 8 | buffer.get(i);
            if ((tail & 0xFFFF) == 0x0A0A) {
                events++;
            }
        }
        link.tail = tail;
        return events;
    }
}
