package repro.format.pages.cut;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import repro.base.Json;
import repro.base.Source;
import repro.format.pages.cut.Outline.TooMuch;
import repro.format.pages.cut.Sheet.Box;
import repro.format.pages.words.Lexicon;

/** JSON as sheets. An object with a key that may name a speed is a row, and has the plain values of the objects around it too. */
final class JsonSheets {
    /** A value with its key, as it is printed. A list's items have no key. */
    private record Item(String key, Box value, List<Item> inner, boolean holdsSpeed) {}

    private final Map<String, Boolean> namesSpeed = new HashMap<>();
    private final List<Sheet> sheets = new ArrayList<>();
    private int from;
    private int to;
    private int firstLine = 1;
    private long cells;

    private JsonSheets() {}

    static List<Sheet> ofFile(Source source) {
        JsonSheets json = new JsonSheets();
        try (JsonParser parser = Json.MAPPER.createParser(source.bytes())) {
            while (parser.nextToken() != null) {
                json.rows(json.item("", parser, 0), Map.of(), "");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return json.sheets;
    }

    /** The JSON that begins a line among other text. */
    static List<Sheet> in(List<Line> lines) {
        JsonSheets json = new JsonSheets();
        if (lines.stream().noneMatch(JsonSheets::opens)) {
            return json.sheets;
        }
        char[] text =
                lines.stream().map(Line::raw).collect(Collectors.joining("\n")).toCharArray();
        for (int at = 0, offset = 0, next = 0;
                at < lines.size();
                offset += lines.get(at++).raw().length() + 1) {
            if (at >= next && opens(lines.get(at))) {
                next = at + json.value(text, offset, at, lines.get(at).number());
            }
        }
        return json.sheets;
    }

    private static boolean opens(Line line) {
        String raw = line.raw().stripLeading();
        return raw.startsWith("{") || raw.startsWith("[{") || raw.equals("[");
    }

    /** Reads one value, and returns how many lines that took, or took to show that it is no JSON. */
    private int value(char[] text, int offset, int at, int line) {
        try (JsonParser parser = Json.MAPPER.createParser(text, offset, text.length - offset)) {
            try {
                firstLine = line;
                parser.nextToken();
                Item item = item("", parser, 0);
                from = at;
                to = at + parser.currentLocation().getLineNr();
                rows(item, Map.of(), "");
                return to - from;
            } catch (IOException _) {
                return Math.max(1, parser.currentLocation().getLineNr() - 1);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Item item(String key, JsonParser parser, int depth) throws IOException {
        TooMuch.unlessShallow(depth);
        int line = firstLine - 1 + parser.currentTokenLocation().getLineNr();
        boolean speed = namesSpeed.computeIfAbsent(
                key,
                _ -> Lexicon.has(
                        "{speed}|{throughput}|{any-speed}|rtfx?|real.time factor|per second", Lexicon.words(key)));
        if (!parser.currentToken().isStructStart()) {
            return new Item(
                    key,
                    new Box(parser.currentToken() == JsonToken.VALUE_NULL ? "" : parser.getText(), line),
                    List.of(),
                    speed);
        }
        List<Item> inner = new ArrayList<>();
        while (!parser.nextToken().isStructEnd()) {
            String name = "";
            if (parser.currentToken() == JsonToken.FIELD_NAME) {
                name = parser.currentName();
                parser.nextToken();
            }
            inner.add(item(name, parser, depth + 1));
        }
        return new Item(key, new Box("", line), inner, speed || inner.stream().anyMatch(Item::holdsSpeed));
    }

    private void rows(Item item, Map<String, Box> around, String path) {
        Map<String, Box> shared = new LinkedHashMap<>(around);
        Map<String, Box> speeds = new LinkedHashMap<>();
        List<Item> deeper = new ArrayList<>();
        for (Item part : item.inner()) {
            if (part.inner().stream().anyMatch(Item::holdsSpeed)) {
                deeper.add(part);
            } else if (!part.key().isEmpty()) {
                flatten(part, part.key(), part.holdsSpeed() ? speeds : shared);
            }
        }
        if (!speeds.isEmpty()) {
            Map<String, Box> row =
                    new LinkedHashMap<>(Map.of("", new Box(path, item.value().line())));
            row.putAll(shared);
            row.putAll(speeds);
            add(List.copyOf(row.keySet()), List.copyOf(row.values()));
        }
        // The times and counts of a row are its own, while names and settings hold for all below it.
        shared.entrySet()
                .removeIf(cell -> !deeper.isEmpty()
                        && !around.containsKey(cell.getKey())
                        && Lexicon.has("{head-time}", Lexicon.words(cell.getKey())));
        deeper.forEach(part -> rows(part, shared, (path + " " + part.key()).strip()));
    }

    /** A small object's values go by their own keys, or after its key if that names a measure. A list of numbers is one cell. */
    private static void flatten(Item item, String name, Map<String, Box> row) {
        if (item.inner().isEmpty()) {
            row.put(name, item.value());
        } else if (item.inner().getFirst().key().isEmpty()) {
            if (item.inner().size() <= 20
                    && item.inner().stream().allMatch(one -> one.inner().isEmpty())) {
                row.put(
                        name,
                        new Box(
                                item.inner().stream()
                                        .map(one -> one.value().text())
                                        .collect(Collectors.joining("; ")),
                                item.inner().getFirst().value().line()));
            }
        } else if (item.inner().size() <= Outline.MOST_COLUMNS / 10) {
            boolean wrapper = Lexicon.is(
                    "config\\w*|settings|param\\w*|args|meta\\w*|env\\w*|setup|hardware|system|workload", name);
            item.inner().forEach(one -> flatten(one, wrapper ? one.key() : name + " " + one.key(), row));
        }
    }

    private void add(List<String> heads, List<Box> row) {
        cells += row.size();
        TooMuch.unlessSmall(row.size(), cells);
        if (sheets.isEmpty()
                || !sheets.getLast().heads().equals(heads)
                || sheets.getLast().to() < from) {
            sheets.add(new Sheet(from, to, heads, new ArrayList<>(), Sheet.Shape.JSON, List.of()));
        }
        Sheet last = sheets.removeLast();
        last.rows().add(row);
        sheets.add(new Sheet(last.from(), to, heads, last.rows(), Sheet.Shape.JSON, List.of()));
    }
}
