package repro.suite.qwen;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Source;
import repro.suite.Planner;

/** The options of qwen-b70. */
final class QwenPlanner implements Planner {
    private static final int ANSWER_TOKENS = 512;
    private static final int QUICK_TOKENS = 128;

    @Option(
            names = "--prompts",
            paramLabel = "published|stand-in|FILE",
            description = "Which prompts (default: the publisher's, a download; stand-in on the built-in engine).")
    private String choice = "";

    @Override
    public Work workload(Choices choices) {
        String chosen = !choice.isEmpty() ? choice : choices.engine().builtin() ? "stand-in" : "published";
        Prompts prompts = switch (chosen) {
            case "stand-in" -> Prompts.standIn();
            case "published" -> choices.dryRun() ? Prompts.standIn() : Prompts.published();
            default -> Prompts.read(Source.of(Path.of(chosen)));
        };
        String origin = prompts.arePublished()
                ? "the publisher's"
                : chosen.equals("published") && choices.dryRun()
                        ? "the publisher's, to be downloaded"
                        : "not the publisher's, so the workload differs";
        int tokens = choices.quick() ? QUICK_TOKENS : ANSWER_TOKENS;
        ObjectNode data = Json.object()
                .put("max_tokens", tokens)
                .put("repeats", choices.repeats())
                .set("prompts", Json.tree(prompts));
        return new Work(
                List.of(choices.engine().withColdCache().withSlots(1)),
                data,
                Fmt.of(
                        "%s (%s), %s %d tokens each",
                        Fmt.count(prompts.prompts().size(), "prompt"),
                        origin,
                        choices.quick() ? "exactly" : "up to",
                        tokens));
    }
}
