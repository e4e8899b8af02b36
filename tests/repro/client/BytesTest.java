package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import repro.client.wire.Pages;

/** The keeping of an answer's bytes, and their cutting into events, on seeded random input. */
class BytesTest {
    @Test
    void threadsThatShareTheSparePagesNeverSeeEachOthersBytes() {
        List<CompletableFuture<Boolean>> threads = IntStream.range(0, 4)
                .mapToObj(seed -> CompletableFuture.supplyAsync(
                        () -> keepsItsBytes(new Random(seed)),
                        task -> Thread.ofPlatform().start(task)))
                .toList();
        assertThat(threads).allMatch(CompletableFuture::join);
    }

    @Test
    void linesThatBeginAlikeAreCutAsAPlainReadingCutsThem() throws IOException {
        List<String> parts =
                List.of("data:", "data: ", "data: a", "a", "d", ":", "\n", "\n\n", "\r", "\r\n", "12345678");
        Random random = new Random(1);
        for (int round = 0; round < 5000; round++) {
            StringBuilder text = new StringBuilder();
            random.ints(1 + random.nextInt(30), 0, parts.size()).forEach(part -> text.append(parts.get(part)));
            assertThat(events(text.toString())).as("%s", text).isEqualTo(plainly(text.toString()));
        }
    }

    private static boolean keepsItsBytes(Random random) {
        Pages pages = new Pages();
        return IntStream.range(0, 500).allMatch(_ -> {
            byte[] given = new byte[random.nextInt(70_000)];
            random.nextBytes(given);
            int cut = random.nextInt(given.length + 1);
            pages.add(given, 0, cut);
            pages.add(given, cut, given.length - cut);
            byte[] kept = new byte[pages.size()];
            pages.copyTo(kept);
            pages.recycle();
            return Arrays.equals(given, kept);
        });
    }

    private static List<String> events(String text) throws IOException {
        Exchange exchange = new Exchange();
        exchange.append((" ".repeat(Body.LABEL_BYTES) + text).getBytes(UTF_8), text.length(), 0);
        List<String> events = new ArrayList<>();
        ServerEvents.read(
                exchange.body(new Body()),
                (bytes, from, length, _) -> events.add(new String(bytes, from, length, UTF_8)));
        return events;
    }

    /** The last line has no end, and stands for the empty one that closes the last event. */
    private static List<String> plainly(String text) {
        String[] lines = text.split("\r\n|\r|\n", -1);
        lines[lines.length - 1] = "";
        List<String> events = new ArrayList<>();
        String data = "";
        for (String line : lines) {
            if (line.startsWith("data:")) {
                data += (data.isEmpty() ? "" : "\n") + line.replaceFirst("data: ?", "");
            } else if (line.isEmpty() && !data.isEmpty()) {
                events.add(data);
                data = "";
            }
        }
        return events;
    }
}
