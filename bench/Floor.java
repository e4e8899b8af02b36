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
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.DoubleStream;
import repro.analysis.Stats;
import repro.base.Clock;
import repro.base.Json;
import repro.client.Arrivals;

/**
 * The least that a client can do: warmed bare sockets, opened ahead, that stamp each read, count its events and keep
 * nothing. Arguments: port, a pattern as repro spells it, seconds. It prints its median TTFT and its p99 lateness.
 */
final class Floor {
    private final Selector selector = Selector.open();
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 16);
    private final Deque<Link> idle = new ConcurrentLinkedDeque<>();
    private final AtomicInteger open = new AtomicInteger();
    private volatile DoubleStream.Builder ttftsMs = DoubleStream.builder();
    private volatile ByteBuffer request;
    private volatile double repeatUntilS;

    private static final class Link {
        SocketChannel channel;
        volatile long sentNs;
        int events;
        long tail;
    }

    private Floor() throws IOException {}

    public static void main(String[] args) throws IOException {
        String[] pattern = args[1].split("_");
        int size = Integer.parseInt(pattern[1]);
        double seconds = Double.parseDouble(args[2]);
        Floor floor = new Floor();
        floor.connect(Integer.parseInt(args[0]), pattern[0].equals("poisson") ? 256 : size);
        Thread.ofPlatform().daemon().start(floor::read);
        floor.atOnce("/warm", Math.min(size, 8), 1);
        floor.poisson("/warm", 1000, 0.3);
        floor.ttftsMs = DoubleStream.builder();
        double lateMs = Double.NaN;
        if (pattern[0].equals("poisson")) {
            lateMs = Stats.percentile(floor.poisson("/v1/chat/completions", size, seconds), 99);
        } else {
            floor.atOnce("/v1/chat/completions", size, pattern[0].equals("burst") ? 0 : seconds);
        }
        System.out.println(
                Json.tree(Map.of("ttft_ms", Stats.median(floor.ttftsMs.build().toArray()), "late_ms", lateMs)));
    }

    private void connect(int port, int count) throws IOException {
        for (int i = 0; i < count; i++) {
            Link link = new Link();
            link.channel = SocketChannel.open(new InetSocketAddress("127.0.0.1", port))
                    .setOption(StandardSocketOptions.TCP_NODELAY, true);
            link.channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, link);
            idle.add(link);
        }
    }

    private void atOnce(String path, int count, double seconds) {
        prepare(path, seconds);
        for (int i = 0; i < count; i++) {
            open.incrementAndGet();
            send(idle.pop());
        }
        Clock.await(120, () -> open.get() == 0);
    }

    private double[] poisson(String path, double rate, double seconds) {
        prepare(path, 0);
        double startS = Clock.now() + 0.02;
        double[] lateMs = Arrivals.poisson(1, rate, seconds).toArray();
        for (int i = 0; i < lateMs.length; i++) {
            double dueS = startS + lateMs[i];
            Clock.sleepUntil(dueS);
            Link link = idle.poll();
            lateMs[i] = 1e3 * (Clock.now() - dueS);
            if (link != null) {
                open.incrementAndGet();
                send(link);
            }
        }
        Clock.await(120, () -> open.get() == 0);
        return lateMs;
    }

    private void prepare(String path, double repeatS) {
        byte[] bytes = ("POST " + path + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{}").getBytes(UTF_8);
        request = ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
        // The same rest as repro takes before it starts.
        Clock.sleep(0.05);
        repeatUntilS = Clock.now() + repeatS;
    }

    private void send(Link link) {
        try {
            link.events = 0;
            link.sentNs = System.nanoTime();
            link.channel.write(request.duplicate());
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

        int events = count(length, link);
        if (link.events == 0 && events > 0) {
            ttftsMs.add((readNs - link.sentNs) / 1e6);
        }
        link.events += events;

        // "0", CR, LF, CR, LF ends a chunked body.
        if ((link.tail & 0xFFFFFFFFFFL) == 0x300D0A0D0AL) {
            if (Clock.now() < repeatUntilS) {
                send(link);
            } else {
                idle.push(link);
                open.decrementAndGet();
            }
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
