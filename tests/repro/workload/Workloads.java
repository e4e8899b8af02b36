package repro.workload;

import java.nio.file.Path;
import java.util.List;

/** Short ways to state a workload in a test. */
final class Workloads {
    static final Path FIXTURES = Path.of("tests/fixtures/workloads");
    static final String TINY = FIXTURES.resolve("tiny-tokenizer").toString();

    private Workloads() {}

    static List<PointSettings> points(String command) {
        return PointSettings.expand(CommandWords.flags(CommandWords.split(command)));
    }

    static PointSettings point(String command) {
        return points(command).getFirst();
    }

    static Tokenizer tokenizer(String name) {
        return Tokenizer.open(TokenizerFiles.find(name, ""));
    }
}
