package bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import repro.base.Programs;
import repro.model.Hub;

/** A client under test. All but the floor take the same flags, and all leave their times in the shape of vLLM's file. */
enum Contender {
    FLOOR(),
    REPRO("repro", "bench"),
    UNPOLLED("repro", "bench"),
    RUST("vllm-bench"),
    PYTHON("vllm", "bench", "serve");

    static final String RESULT = "vllm.jsonl";

    private final List<String> program;

    Contender(String... program) {
        this.program = List.of(program);
    }

    boolean peer() {
        return this == RUST || this == PYTHON;
    }

    boolean onPath() {
        return this != FLOOR && Programs.find(program.getFirst()).isPresent();
    }

    List<String> command(Scenario scenario, int port, Path out) {
        List<Object> words = new ArrayList<>();
        if (this == FLOOR) {
            words.addAll(Stopwatch.java("bench.Floor"));
            words.addAll(List.of(
                    port,
                    scenario.inputTokens(),
                    scenario.outputTokens(),
                    scenario.atOnce(),
                    scenario.requests(),
                    out.resolve(RESULT)));
        } else {
            words.addAll(onPath() ? program : List.of("./jbang", "repro@catalog", "bench"));
            words.addAll(List.of(
                    "--backend",
                    "openai-chat",
                    "--endpoint",
                    "/v1/chat/completions",
                    "--base-url",
                    (scenario.secure() ? "https" : "http") + "://127.0.0.1:" + port));
            // The Rust client cannot be given an authority. Certificates are checked before any clock starts.
            words.addAll(scenario.secure() && peer() ? List.of("--insecure") : List.of());
            words.addAll(
                    List.of("--model", "m", "--tokenizer", Hub.pinned("text").fetch(), "--dataset-name", "random"));
            words.addAll(List.of(
                    "--random-input-len", scenario.inputTokens(), "--random-output-len", scenario.outputTokens()));
            words.addAll(List.of("--num-prompts", scenario.requests(), "--max-concurrency", scenario.atOnce()));
            words.addAll(List.of(
                    "--request-id-prefix", TimingServer.ID_PREFIX, "--ready-check-timeout-sec", 0, "--disable-tqdm"));
            words.addAll(
                    peer()
                            ? List.of(
                                    "--save-result",
                                    "--save-detailed",
                                    "--result-dir",
                                    out,
                                    "--result-filename",
                                    RESULT)
                            : List.of("--repeat", 1, "--out", out));
            words.addAll(this == UNPOLLED ? List.of("--no-server-metrics") : List.of());
        }
        return words.stream().map(String::valueOf).toList();
    }
}
