package repro.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Node;
import repro.base.Source;
import repro.study.Format;
import repro.study.Study;
import repro.testing.Given;

/** A file with a value of the wrong type or size is read or refused, and never crashes a reader. */
class DamagedJsonTest {
    private static final int TRIES = Integer.getInteger("repro.tries", 25);

    private static final List<Object> VALUES =
            List.of(0, -1, 1e300, "", "text", "inf", true, List.of(), List.of(1), Map.of(), Json.tree(null));

    @ParameterizedTest
    @ValueSource(strings = {"vllm.jsonl", "guidellm.json", "aiperf.json", "aiperf.jsonl"})
    void oneWrongValueCrashesNothing(String name) {
        Node original =
                Source.of(Path.of("tests/fixtures/peers", name)).documents().getLast();
        assertThat(damage(original, TRIES)).as("files that were still read").isPositive();
    }

    /** Returns how many of the damaged files were read. */
    static int damage(Node original, int tries) {
        Random random = new Random(1);
        List<Study> read = new ArrayList<>();
        for (int i = 0; i < tries; i++) {
            JsonNode copy = original.json().deepCopy();
            String place = place(new Node("", "", copy), random).pointer();
            Object value = VALUES.get(random.nextInt(VALUES.size()));
            Given.set(copy, place, value);
            Source source = Source.of("damaged", copy);
            for (Format format : Formats.ALL) {
                if (format.fit(source) != Format.Fit.NONE) {
                    assertThatCode(() -> readFully(format, source, read))
                            .as("%s set to %s", place, value)
                            .doesNotThrowAnyException();
                }
            }
        }
        return read.size();
    }

    private static void readFully(Format format, Source source, List<Study> read) {
        try {
            Study study = Study.of(List.of(format.read(source)));
            study.answer();
            study.tables();
            study.result().points().forEach(point -> point.json());
            read.add(study);
        } catch (Failure refusal) {
            assertThat(refusal.getMessage()).startsWith("damaged: ").hasLineCount(1);
        }
    }

    /** A walk down from the root, so that a key near the top is chosen as often as a whole list of rows. */
    private static Node place(Node node, Random random) {
        List<Node> inner =
                node.json().isArray() ? node.list() : List.copyOf(node.members().values());
        Node next = inner.get(random.nextInt(inner.size()));
        return next.json().isEmpty() || random.nextInt(5) == 0 ? next : place(next, random);
    }
}
