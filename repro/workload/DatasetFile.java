package repro.workload;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.workload.random.PythonRandom;

/** A file of JSON objects, one to a line or in one list. It is streamed, so its size does not decide the memory. */
record DatasetFile(String name) {
    /** One object of the file, the {@code index}th, which starts on {@code line}. */
    record Item(DatasetFile file, int index, int line, JsonNode json) {
        Failure wrong(String problem) {
            return Failure.input("%s, line %d: %s", file.name(), line, problem);
        }

        /** A field that must be there. */
        JsonNode get(String key) {
            if (json.path(key).isNull()) {
                throw wrong("\"" + key + "\" is null");
            }
            if (!json.has(key)) {
                List<String> keys =
                        json.propertyStream().map(Map.Entry::getKey).limit(12).toList();
                throw wrong(Fmt.line("no value for \"" + key + "\"; the keys here are " + keys));
            }
            return json.get(key);
        }

        String text(String key) {
            if (!get(key).isTextual() || get(key).asText().isEmpty()) {
                throw wrong("\"" + key + "\" should be a text that is not empty");
            }
            return get(key).asText();
        }

        /** The objects in a list of this one's. */
        List<Item> items(String key) {
            if (!get(key).isArray() || !get(key).valueStream().allMatch(JsonNode::isObject)) {
                throw wrong("\"" + key + "\" should be a list of objects");
            }
            return get(key).valueStream()
                    .map(item -> new Item(file, index, line, item))
                    .toList();
        }

        /** The hashes of its prompt's blocks; none if it gives none. */
        List<String> hashes(String key) {
            if (json.hasNonNull(key)
                    && !(get(key).isArray() && get(key).valueStream().allMatch(JsonNode::isValueNode))) {
                throw wrong("\"" + key + "\" should be a list with a hash for each block of the prompt");
            }
            return json.path(key).valueStream().map(JsonNode::asText).toList();
        }

        /** A time of at most a week, in the unit of which a second has so many; NaN if it gives none. */
        double seconds(String key, int units) {
            double value = FlagValues.parse(json.path(key).asText()) / units;
            if (json.hasNonNull(key) && !(value >= 0 && value <= Limits.TRACE_DAYS * 86_400)) {
                throw wrong(Fmt.of(
                        "\"%s\" should be %sseconds, from 0 to %d days",
                        key, units == 1 ? "" : "milli", Limits.TRACE_DAYS));
            }
            return value;
        }

        /** A whole number, which spreadsheets and pandas may have written as 12.0 or "12". */
        int whole(String key, int least) {
            double value = FlagValues.parse(get(key).asText());
            if (value != Math.rint(value) || value < least || value > Limits.TOKENS) {
                throw wrong(Fmt.of("\"%s\" should be a whole number from %d to %d", key, least, Limits.TOKENS));
            }
            return (int) value;
        }
    }

    static DatasetFile of(FlagValues values) {
        return new DatasetFile(values.text(Flag.DATASET_PATH));
    }

    /** The entries that pass a test, as indexes, in the order that Python's shuffle gives them or else the file's. */
    int[] order(Predicate<Item> usable, boolean shuffle, long seed) {
        IntStream.Builder indexes = IntStream.builder();
        read(_ -> true, entry -> {
            if (usable.test(entry)) {
                indexes.add(entry.index());
            }
            return true;
        });
        int[] order = indexes.build().toArray();
        if (shuffle) {
            new PythonRandom(seed).shuffle(order);
        }
        return order;
    }

    /** Reads the file once more, and returns a part of each of these entries, in the order given. */
    <T> List<T> pick(int[] indexes, Function<Item, T> part) {
        Map<Integer, Integer> places = new HashMap<>();
        IntStream.range(0, indexes.length).forEach(place -> places.put(indexes[place], place));
        Map<Integer, T> parts = new TreeMap<>();
        read(places::containsKey, entry -> {
            parts.put(places.get(entry.index()), part.apply(entry));
            return parts.size() < indexes.length;
        });
        if (parts.size() < indexes.length) {
            throw Failure.input("%s: the file changed while it was being read", name);
        }
        return List.copyOf(parts.values());
    }

    /** Shows the wanted entries to a visitor, until it returns false. */
    void read(IntPredicate wanted, Predicate<Item> visitor) {
        int line = 1;
        try (JsonParser parser = Json.MAPPER.createParser(path().toFile())) {
            boolean list = parser.nextToken() == JsonToken.START_ARRAY;
            JsonToken token = list ? parser.nextToken() : parser.currentToken();
            int index = 0;
            for (; token != null && token != JsonToken.END_ARRAY; token = parser.nextToken(), index++) {
                line = parser.currentTokenLocation().getLineNr();
                if (token != JsonToken.START_OBJECT) {
                    throw Failure.input("%s, line %d: expected a JSON object, which starts with {", name, line);
                }
                if (!wanted.test(index)) {
                    parser.skipChildren();
                } else if (!visitor.test(new Item(this, index, line, Json.MAPPER.readTree(parser)))) {
                    return;
                }
                line = 0;
            }
            if (index == 0) {
                throw Failure.input("%s: the file has no entries", name);
            }
            if (list && parser.nextToken() != null) {
                throw Failure.input(
                        "%s, line %d: more follows the end of the list",
                        name, parser.currentTokenLocation().getLineNr());
            }
        } catch (StreamConstraintsException e) {
            throw Failure.input(
                    "%s%s: %s",
                    name,
                    line > 0 ? ", line " + line : "",
                    e.getOriginalMessage().startsWith("String")
                            ? "a text is longer than the limit of "
                                    + StreamReadConstraints.DEFAULT_MAX_STRING_LEN / 1_000_000 + " million characters"
                            : "it has nesting too deep, or a number or a key too long, to be read");
        } catch (JsonProcessingException e) {
            throw notJson(e, line);
        } catch (CharConversionException e) {
            throw Failure.input("%s: not UTF-8 text; save it as UTF-8", name);
        } catch (IOException e) {
            throw Failure.input("%s: cannot be read: %s", name, Failure.cause(e));
        }
    }

    /** A missing brace is noticed only on the next line, so the line on which the entry began is named as well. */
    private Failure notJson(JsonProcessingException error, int entryLine) {
        int line = error.getLocation() == null ? entryLine : error.getLocation().getLineNr();
        String why = error.getOriginalMessage().contains("UTF-8")
                ? "not UTF-8 text; save it as UTF-8"
                : "not valid JSON: "
                        + error.getOriginalMessage()
                                .replaceAll(
                                        "(?s)(: (was )?expect|: enable| \\((start marker|for|not recognized|consider)).*| \\(code [^)]*\\)",
                                        "");
        String within =
                entryLine > 0 && entryLine < line ? " (in the entry that starts on line " + entryLine + ")" : "";
        return Failure.input("%s, line %d%s: %s", name, line, within, Fmt.line(why));
    }

    private Path path() throws IOException {
        if (name.isEmpty()) {
            throw Failure.input("this dataset is read from a file; name it with %s", Flag.DATASET_PATH);
        }
        Path path;
        try {
            path = Path.of(name);
        } catch (InvalidPathException e) {
            throw Failure.input("%s: no such file", Fmt.line(name));
        }
        if (!Files.isRegularFile(path)) {
            throw Failure.input("%s: %s", name, Files.exists(path) ? "not a regular file" : "no such file");
        }
        if (Files.size(path) > (long) Limits.FILE_GIB << 30) {
            throw Failure.input("%s: larger than the limit of %d GiB", name, Limits.FILE_GIB);
        }
        return path;
    }
}
