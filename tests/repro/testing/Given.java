package repro.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import repro.Repro;
import repro.analysis.Claim;
import repro.base.Disk;
import repro.base.Json;
import repro.base.Node;
import repro.base.Source;
import repro.study.Study;

/** Files for tests. */
public final class Given {
    public static final Path QWEN = Path.of("data/qwen-b70/qwen-b70.json");
    public static final Path LOAD = Path.of("data/vllm-load/vllm-h100.json");
    public static final Path TTS = Path.of("data/tts-pilot/tts-pilot.json");
    public static final Path PAGE = Path.of("data/pareton/pareton-submission.txt");

    private Given() {}

    /** Someone else's file, which the project does not carry. Without it the test is skipped. */
    public static Path outside(String name) {
        Path file = Path.of("../shared/outside", name);
        assumeTrue(Files.exists(file), "other people's files are not beside this checkout");
        return file;
    }

    public static Node json(Path file) {
        return Source.of(file).json();
    }

    public static String text(Path file) {
        return Source.of(file).text();
    }

    public static Path file(Path file, String text) {
        Disk.write(file, text);
        return file;
    }

    /** A changed copy of a JSON file. */
    public static Path edited(Path original, Path copy, Consumer<ObjectNode> edit) {
        ObjectNode json = (ObjectNode) json(original).json();
        edit.accept(json);
        Json.write(copy, json);
        return copy;
    }

    public static void set(JsonNode root, String pointer, Object value) {
        JsonPointer place = JsonPointer.compile(pointer);
        if (root.at(place.head()) instanceof ArrayNode array) {
            array.set(place.last().getMatchingIndex(), Json.tree(value));
        } else {
            ((ObjectNode) root.at(place.head())).set(place.last().getMatchingProperty(), Json.tree(value));
        }
    }

    public static List<String> mismatches(Study study) {
        return study.mismatches().stream().map(Claim::claim).toList();
    }

    /** Changes recomputed numbers by 1%, one at a time, and expects each to be named. A seeded sample, if there are many. */
    public static void everyChangeIsNamed(Path original, Path copy, int most) {
        JsonNode root = json(original).json();
        List<String> pointers =
                new ArrayList<>(Claim.withStatus(Repro.read(original).claims(), Claim.Status.RECOMPUTED).stream()
                        .map(Claim::claim)
                        .filter(pointer -> Math.abs(root.at(pointer).asDouble()) > 1e-9
                                && root.at(pointer).isNumber()
                                && !pointer.endsWith("seed"))
                        .toList());
        Collections.shuffle(pointers, new Random(1));
        // One of each kind first, so that the sample is not all rows.
        Set<String> kinds = new HashSet<>();
        List<String> chosen = Stream.concat(
                        pointers.stream().filter(p -> kinds.add(p.replaceAll("\\d+", ""))), pointers.stream())
                .distinct()
                .limit(most)
                .toList();
        assertThat(chosen).isNotEmpty();
        for (String pointer : chosen) {
            JsonNode value = root.at(pointer);
            set(
                    root,
                    pointer,
                    value.isIntegralNumber()
                            ? (Object) (value.asLong() + Math.ceilDiv(value.asLong(), 100))
                            : (Object) (value.asDouble() * 1.01));
            Disk.write(copy, root.toString());
            assertThat(mismatches(Repro.read(copy))).contains(pointer);
            set(root, pointer, value);
        }
    }
}
