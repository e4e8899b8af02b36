package repro.suite.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.ScriptedServer;

/** Runs bench against a scripted server. */
final class Benches {
    static final List<String> TOKENIZER = List.of("--tokenizer", "tests/fixtures/workloads/tiny-tokenizer");

    private Benches() {}

    static Cli run(ScriptedServer server, Path out, String flags) {
        return Cli.run("bench", "--url", server.url(), "--out", out, "--json", TOKENIZER, List.of(flags.split(" +")));
    }

    /** A busy machine may make the client late, which is exit code 3 and changes no count. */
    static Node finished(Cli run) {
        assertThat(run.exit()).as(run.err()).isIn(0, 3);
        return run.json();
    }

    static List<String> findings(Node json) {
        return json.get("findings").list().stream()
                .map(finding -> finding.get("id").text())
                .toList();
    }
}
