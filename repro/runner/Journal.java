package repro.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Node;
import repro.base.Shelf;

/** A run's only state: one JSON object a line, only ever added to. One process at a time holds it. */
public final class Journal implements AutoCloseable {
    static final String FILE = "journal.jsonl";

    private final Path file;
    private final FileChannel channel;
    private final OutputStream out;

    public Journal(Path folder) {
        file = folder.resolve(FILE);
        try {
            Files.createDirectories(folder);
            channel = FileChannel.open(
                    file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
            if (!lock(channel)) {
                channel.close();
                throw Failure.input("%s is in use by a run that is still going", folder);
            }
            out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
            ByteBuffer last = ByteBuffer.allocate(1);
            channel.position(channel.size());
            if (channel.size() > 0 && channel.read(last, channel.size() - 1) == 1 && last.get(0) != '\n') {
                out.write('\n');
            }
        } catch (IOException e) {
            throw Failure.writing(file, e);
        }
    }

    private static boolean lock(FileChannel channel) throws IOException {
        try {
            // A byte far past the end, because on Windows a lock also keeps readers out.
            return channel.tryLock(Long.MAX_VALUE - 1, 1, false) != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    /** Adds a row. Rows are buffered; those that open or close a unit go to the disk at once. */
    public void add(String unit, String type, ObjectNode content) {
        byte[] line = line(unit, type, content);
        synchronized (this) {
            try {
                out.write(line);
                out.write('\n');
                if (type.equals("begin") || type.equals("done")) {
                    out.flush();
                    channel.force(false);
                }
            } catch (IOException e) {
                throw Failure.writing(file, e);
            }
        }
    }

    static byte[] line(String unit, String type, ObjectNode content) {
        try {
            return Json.MAPPER.writeValueAsBytes(
                    Json.object().put("unit", unit).put("type", type).setAll(content));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * What a journal holds.
     *
     * @param leftovers the marks of the engines of units that never finished
     * @param tries how often each unit was begun
     */
    public record Contents(Map<String, UnitLog> finished, Set<String> leftovers, Map<String, Integer> tries) {}

    /** Reads through the channel that holds the lock, since closing any other would release it. */
    synchronized Contents contents() {
        try {
            out.flush();
            return parse(file, Channels.newInputStream(channel.position(0)));
        } catch (IOException e) {
            throw Failure.writing(file, e);
        }
    }

    /** Reads a journal that this process does not hold. */
    public static Contents read(Path folder) {
        Path file = folder.resolve(FILE);
        try (InputStream in = Files.exists(file) ? Files.newInputStream(file) : InputStream.nullInputStream()) {
            return parse(file, in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Contents parse(Path file, InputStream in) throws IOException {
        Map<String, UnitLog> open = new HashMap<>();
        Map<String, UnitLog> finished = new LinkedHashMap<>();
        Map<String, Integer> tries = new HashMap<>();
        BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
        Shelf shelf = new Shelf();
        int number = 0;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            Node row = row(file, ++number, parse(line));
            if (row.json().isNull()) {
                // Cut short by a crash, or damaged: the unit that it belongs to must be run again.
                open.replaceAll((id, log) -> new UnitLog("", log.entries()));
            } else if (row.exists()) {
                String unit = row.get("unit").text();
                String type = row.get("type").text();
                if (type.equals("begin")) {
                    tries.merge(unit, 1, Integer::sum);
                    open.put(unit, new UnitLog(unit, new ArrayList<>()));
                }
                UnitLog log = open.get(unit);
                if (log != null && log.id().equals(unit)) {
                    Supplier<JsonNode> kept = type.equals("request") ? shelf.keep(line.getBytes(UTF_8)) : row::json;
                    int at = number;
                    log.entries().add(new UnitLog.Logged(type, () -> row(file, at, kept.get())));
                    if (type.equals("done")) {
                        finished.put(unit, open.remove(unit));
                    }
                }
            }
        }
        return new Contents(
                finished,
                open.values().stream()
                        .map(log -> log.row("begin").get("mark").text())
                        .collect(Collectors.toSet()),
                tries);
    }

    private static Node row(Path file, int line, JsonNode json) {
        return new Node(file + ", line " + line, "", json);
    }

    private static JsonNode parse(String line) {
        try {
            return Json.MAPPER.readTree(line);
        } catch (IOException e) {
            return NullNode.instance;
        }
    }

    @Override
    public synchronized void close() {
        try (channel) {
            out.flush();
        } catch (IOException e) {
            throw Failure.writing(file, e);
        }
    }
}
