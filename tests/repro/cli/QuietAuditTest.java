package repro.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import repro.Repro;
import repro.analysis.Claim;
import repro.base.Env;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Node;
import repro.base.Source;
import repro.result.Point;
import repro.study.Study;
import repro.testing.Given;

/** No change to a file goes unnoticed, unless it is to a field that carries no claim. */
class QuietAuditTest {
    /** One pattern to a line, for the places whose change may go unnoticed. */
    private static final Path NO_CLAIM = Path.of("tests/fixtures/no-claim.txt");
    /** The kinds of field tried in each file. REPRO_FIELDS=1000 tries more. */
    private static final int SAMPLE =
            Env.get("REPRO_FIELDS").map(Integer::parseInt).orElse(10);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "data/qwen-b70/qwen-b70.json",
                "data/vllm-load/vllm-h100.json",
                "data/tts-pilot/tts-pilot.json",
                "tests/fixtures/format-1/qwen-b70/record.json",
                "tests/fixtures/format-1/vllm-load/record.json",
                "tests/fixtures/format-1/tts-pilot/record.json",
                "tests/fixtures/format-1/pareton/record.json",
                "tests/fixtures/peers/vllm.jsonl",
                "tests/fixtures/peers/guidellm.json",
                "tests/fixtures/peers/aiperf.json"
            })
    void renamingRemovingOrAlteringAFieldChangesTheOutput(Path fixture) {
        List<String> excused = Given.text(NO_CLAIM)
                .lines()
                .filter(line -> line.startsWith("/"))
                .toList();
        JsonNode original = Source.of(fixture).documents().getFirst().json();
        Object before = output(original);
        Map<String, List<String>> kinds = new TreeMap<>();
        gather(new Node("", "", original), "", kinds);
        kinds.keySet().removeIf(kind -> excused.stream().anyMatch(kind::matches));
        Random random = new Random(1);
        List<String> chosen = new ArrayList<>(kinds.keySet());
        Collections.shuffle(chosen, random);
        Set<String> quiet = new TreeSet<>();
        for (String kind : chosen.subList(0, Math.min(SAMPLE, chosen.size()))) {
            String pointer = kinds.get(kind).get(random.nextInt(kinds.get(kind).size()));
            changes(pointer, original.at(pointer)).forEach((how, change) -> {
                JsonNode copy = original.deepCopy();
                change.accept(copy);
                if (output(copy).equals(before)) {
                    quiet.add(kind + " " + how);
                }
            });
        }
        assertThat(chosen).isNotEmpty();
        assertThat(quiet).as("unnoticed changes").isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "data/qwen-b70/qwen-b70.json, /realistic_final_gate",
        "data/qwen-b70/qwen-b70.json, /run_identity/api_mode",
        "data/vllm-load/vllm-h100.json, /patterns/burst/runs/0/n_completed",
        "data/vllm-load/vllm-h100.json, /patterns/burst/mean_gpu_busy_frac",
        "data/tts-pilot/tts-pilot.json, /audio_comparisons"
    })
    void aMisspeltKeyIsListedAsMissing(Path fixture, String pointer) {
        Study study = Repro.read(Given.edited(fixture, folder.resolve("a.json"), root -> rename(root, pointer)));
        assertThat(Claim.withStatus(study.claims(), Claim.Status.UNVERIFIABLE))
                .anyMatch(claim -> claim.claim().equals(pointer) && claim.note().contains("missing"));
    }

    @Test
    void audioThatWasNotComparedIsNotCalledTheSame() {
        Path file = Given.edited(Given.TTS, folder.resolve("a.json"), root -> root.remove("audio_comparisons"));
        assertThat(Json.tree(Repro.read(file).headline()).get("same_audio").isNull())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "tests/fixtures/peers/vllm.jsonl, /median_tpot_ms, -5",
        "data/vllm-load/vllm-h100.json, /patterns/burst/runs/0/mean_power_w, -5",
        "data/vllm-load/vllm-h100.json, /patterns/burst/runs/0/gpu_busy_frac, 1.5",
        "data/tts-pilot/tts-pilot.json, /trials/0/events/0/at_ms, -1"
    })
    void anImpossibleValueIsAMismatch(Path fixture, String pointer, double value) {
        JsonNode root = Source.of(fixture).documents().getFirst().json();
        ((ObjectNode) root).remove(List.of("ttfts", "itls", "output_lens", "input_lens", "errors"));
        Given.set(root, pointer, value);
        assertThat(Given.mismatches(Repro.read(Given.file(folder.resolve("a.json"), root.toString()))))
                .contains(pointer);
    }

    /** Groups the pointers of all values by kind, which is the pointer with * for each index and each pattern's name. */
    private static void gather(Node place, String kind, Map<String, List<String>> kinds) {
        if (place.json().isArray()) {
            place.list().forEach(item -> gather(item, kind + "/*", kinds));
        } else if (place.json().isObject()) {
            place.members()
                    .forEach((key, inner) -> gather(inner, kind + "/" + (kind.equals("/patterns") ? "*" : key), kinds));
        } else if (place.present()) {
            kinds.computeIfAbsent(kind, _ -> new ArrayList<>()).add(place.pointer());
        }
    }

    private static Map<String, Consumer<JsonNode>> changes(String pointer, JsonNode value) {
        Object altered = value.isBoolean()
                ? (Object) !value.asBoolean()
                : value.isNumber() ? (Object) (2 * value.asLong() + 1) : value.asText() + "x";
        Map<String, Consumer<JsonNode>> changes = new TreeMap<>();
        changes.put("altered", root -> Given.set(root, pointer, altered));
        String parent = pointer.substring(0, pointer.lastIndexOf('/'));
        String key = pointer.substring(parent.length() + 1);
        if (!key.matches("\\d+")) {
            changes.put("renamed", root -> rename(root, pointer));
            changes.put("removed", root -> ((ObjectNode) root.at(parent)).remove(key));
        }
        return changes;
    }

    private static void rename(JsonNode root, String pointer) {
        ObjectNode parent = (ObjectNode) root.at(pointer.substring(0, pointer.lastIndexOf('/')));
        String key = pointer.substring(pointer.lastIndexOf('/') + 1);
        parent.set(key + "x", parent.remove(key));
    }

    /** All that an audit says of a file, or the line with which it refuses it. */
    private Object output(JsonNode json) {
        try {
            Study study = Repro.read(Given.file(folder.resolve("changed.json"), json.toString()));
            return List.of(
                    study.claims(),
                    study.answer(),
                    study.findings(),
                    Json.tree(study.headline()),
                    study.result().conditions(),
                    study.result().points().stream().map(QuietAuditTest::words).toList(),
                    study.tables().stream()
                            .flatMap(table -> table.columns().stream())
                            .map(column -> column.asList().stream()
                                    .map(String::valueOf)
                                    .collect(Collectors.joining(",")))
                            .toList());
        } catch (Failure refusal) {
            return refusal.getMessage();
        }
    }

    private static String words(Point point) {
        return point.json() + " " + point.workload() + " " + point.setup();
    }
}
