package repro.page;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Maps;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Progress;
import repro.base.Secrets;

/**
 * The files that a command read. A report's folder gets a copy of them, so that the report's command works wherever the
 * folder goes. The copies' own folder is named by their content, so nothing is ever written over.
 */
public final class Inputs {
    /** For what one word of the command names. */
    public static final long MOST_BYTES = 32 << 20;

    private static final String PASTED = "pasted.txt";

    private final Map<Path, Input> byWord = new LinkedHashMap<>();
    private final Map<String, String> places = new LinkedHashMap<>();
    private final Map<String, Content> copies = new LinkedHashMap<>();

    /** One that is {@code screened} may hold a key, which the copy then lacks. */
    private record Content(ByteSource bytes, long size, boolean screened) {}

    /** Its files go by their paths from the word's own folder. */
    private record Input(Path absolute, Map<Path, Content> files) {}

    /** A word of the command, and the files that were read for it: the one that it names, its neighbours, or those inside it. */
    public void add(Path word, List<Path> files, boolean screened) {
        Path absolute = word.toAbsolutePath().normalize();
        Input input = byWord.computeIfAbsent(word.normalize(), _ -> new Input(absolute, new TreeMap<>()));
        files.forEach(file -> input.files()
                .put(
                        Disk.folderOf(absolute).relativize(file.toAbsolutePath().normalize()),
                        new Content(MoreFiles.asByteSource(file), file.toFile().length(), screened)));
    }

    /** A further file that was read with this one. */
    public void addNeighbour(Path file, Path neighbour) {
        if (byWord.containsKey(file.normalize())) {
            add(file, List.of(neighbour), true);
        }
    }

    /** What came on standard input. */
    public void addPasted(byte[] bytes) {
        byWord.put(
                Path.of("-"),
                new Input(
                        Path.of(PASTED),
                        Map.of(Path.of(PASTED), new Content(ByteSource.wrap(bytes), bytes.length, true))));
    }

    /** Copies what was pasted into the folder, and returns a word that names it from here on. */
    public String keepPasted(Path folder) {
        String place = copyInto(folder).getOrDefault("-", "");
        String word = place.isEmpty() ? "-" : folder.resolve(place).normalize().toString();
        places.put(word, place);
        return word;
    }

    /** Takes the places of copies that an earlier command made, as {@link #copyInto} returned them. */
    public void recall(Map<String, String> earlier) {
        places.putAll(earlier);
    }

    /** Makes the copies that the folder lacks, and returns each word's place in it, which is empty for one that has no copy. */
    public synchronized Map<String, String> copyInto(Path folder) {
        if (!byWord.isEmpty() && copies.isEmpty()) {
            plan();
        }
        copies.forEach((place, content) -> {
            if (!Files.exists(folder.resolve(place))) {
                Disk.replace(folder.resolve(place), file -> {
                    if (content.screened()) {
                        // Each byte stands for itself in this character set, so a file of any encoding stays as it is.
                        Files.writeString(
                                file,
                                Secrets.hide(
                                        content.bytes().asCharSource(ISO_8859_1).read()),
                                ISO_8859_1);
                    } else {
                        content.bytes().copyTo(MoreFiles.asByteSink(file));
                    }
                });
            }
        });
        return Collections.unmodifiableMap(places);
    }

    private void plan() {
        Map<Path, Input> kept = new LinkedHashMap<>(Maps.filterValues(
                byWord,
                input -> !input.files().isEmpty()
                        && input.files().values().stream()
                                        .mapToLong(Content::size)
                                        .sum()
                                <= MOST_BYTES
                        && input.files().values().stream().noneMatch(Inputs::wouldShowAKey)));
        byWord.keySet().forEach(word -> places.put(word.toString(), ""));
        Hasher hash = Hashing.sha256().newHasher();
        kept.values()
                .forEach(input -> input.files().forEach((name, content) -> {
                    try {
                        hash.putUnencodedChars(name.toString())
                                .putBytes(content.bytes().hash(Hashing.sha256()).asBytes());
                    } catch (IOException e) {
                        throw Failure.input("%s: cannot be read: %s", name, Failure.cause(e));
                    }
                }));
        Path home = Path.of("inputs-" + hash.hash().toString().substring(0, 6));
        kept.forEach((word, input) -> {
            Path place = home.resolve(shortest(input.absolute(), kept.values()));
            places.put(word.toString(), slashed(place));
            input.files().forEach((name, content) -> copies.put(slashed(place.resolveSibling(name)), content));
        });
    }

    /** A dataset or a patch with its key hidden would be another one, so it gets no copy. */
    private static boolean wouldShowAKey(Content content) {
        try {
            String text = content.screened()
                    ? ""
                    : content.bytes().asCharSource(ISO_8859_1).read();
            return !Secrets.hide(text).equals(text);
        } catch (IOException e) {
            return true;
        }
    }

    /** They are not deleted, since a user may have come to rely on them. */
    void tellOfOthersIn(Path folder) {
        Stream.ofNullable(folder.toFile().list((_, name) -> name.matches("inputs-\\p{XDigit}{6}")))
                .flatMap(Stream::of)
                .filter(name -> places.values().stream().noneMatch(place -> place.startsWith(name)))
                .forEach(name -> Progress.say(
                        "%s has an earlier report's inputs; delete it before you share the folder.",
                        folder.resolve(name)));
    }

    /** The fewest last parts of a path that tell it from the others. */
    private static Path shortest(Path path, Collection<Input> all) {
        int count = path.getNameCount();
        return IntStream.iterate(count - 1, from -> from >= 0, from -> from - 1)
                .mapToObj(from -> path.subpath(from, count))
                .filter(end -> all.stream()
                        .noneMatch(other -> !other.absolute().equals(path)
                                && other.absolute().endsWith(end)))
                .findFirst()
                .orElse(Path.of("input"));
    }

    static String slashed(Path path) {
        return path.toString().replace(File.separatorChar, '/');
    }
}
