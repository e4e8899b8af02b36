package repro.runner;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Node;
import repro.cli.Catalog;
import repro.suite.Suite;
import repro.testing.Cli;
import repro.testing.Given;

class EditedPlanTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"qwen-b70", "vllm-load", "tts-pilot", "pareton"})
    void anyEditEitherWorksOrGetsAClearLine(String name) {
        Path stored = Path.of("tests/fixtures/format-1", name);
        Node original = Given.json(stored.resolve("run.json"));
        List<UnitLog> logs = List.copyOf(Journal.read(stored).finished().values());
        List<String> crashes = new ArrayList<>();
        for (String pointer : pointers(original.get("plan"))) {
            for (Object value : Arrays.asList(null, "x", -1, List.of(), Json.object())) {
                JsonNode edited = original.json().deepCopy();
                Given.set(edited, pointer, value);
                Json.write(folder.resolve("run.json"), edited);
                try {
                    Plan plan = new RunFolder(folder).plan();
                    Suite suite = Catalog.suite(plan.suite());
                    plan.engine().preview("cpu");
                    if (suite.units(plan).stream()
                            .map(Unit::id)
                            .toList()
                            .equals(logs.stream().map(UnitLog::id).toList())) {
                        suite.fold(plan, logs);
                    }
                } catch (Failure e) {
                    assertThat(e.exitCode()).as(pointer).isEqualTo(2);
                    assertThat(e.getMessage()).as(pointer).doesNotContain("`", "java.", "deserialize");
                } catch (RuntimeException e) {
                    crashes.add(pointer + " = " + value + ": " + e);
                }
            }
        }
        assertThat(crashes).isEmpty();
    }

    @Test
    void theLineNamesThePlace() {
        Given.edited(
                Path.of("tests/fixtures/format-1/qwen-b70/run.json"),
                folder.resolve("run.json"),
                run -> run.withObject("/plan/engine").remove("flags"));
        Cli.run("resume", folder).refuses("/plan/engine/flags should be given, but is missing");
    }

    @Test
    void theLineNamesAValueOfTheWrongKind() {
        Given.edited(
                Path.of("tests/fixtures/format-1/qwen-b70/run.json"),
                folder.resolve("run.json"),
                run -> run.withObject("/plan/engine").put("flags", "many"));
        Cli.run("resume", folder).refuses("/plan/engine/flags cannot be \"many\"");
    }

    @Test
    void seedsKeepToTheLimitOfRepeats() {
        Cli.run("vllm-load", "--dry-run", "--seeds", seeds(100)).exits(0);
        Cli.run("vllm-load", "--dry-run", "--seeds", seeds(101)).refuses("at most 100");
    }

    private static String seeds(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(String::valueOf).collect(Collectors.joining(","));
    }

    /** Every place under this one, with only the first item of each list. */
    private static List<String> pointers(Node node) {
        List<String> pointers = new ArrayList<>(List.of(node.pointer()));
        if (node.json().isObject()) {
            node.members().values().forEach(member -> pointers.addAll(pointers(member)));
        } else if (node.json().has(0)) {
            pointers.addAll(pointers(node.get(0)));
        }
        return pointers;
    }
}
