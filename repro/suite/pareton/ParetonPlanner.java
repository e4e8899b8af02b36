package repro.suite.pareton;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Source;
import repro.engine.EngineSpec;
import repro.study.Study;
import repro.suite.Planner;

/** The options of pareton. */
final class ParetonPlanner implements Planner {
    private static final int QUICK_PROMPTS = 8;
    private static final int QUICK_TOKENS = 12;
    private static final int SMALL_TOKENS = 64;
    private static final int TOKENS = 512;
    private static final int MOST_TOKENS = 5120;

    @Option(names = "--baseline-url", paramLabel = "URL", description = "The baseline, already running.")
    private @Nullable String baselineUrl;

    @Option(names = "--candidate-url", paramLabel = "URL", description = "The candidate, already running.")
    private @Nullable String candidateUrl;

    @Option(
            names = "--baseline-cmd",
            paramLabel = "CMD",
            description = "Launch the baseline with this command; {port} stands for its port.")
    private @Nullable String baselineCommand;

    @Option(names = "--candidate-cmd", paramLabel = "CMD", description = "Launch the candidate with this command.")
    private @Nullable String candidateCommand;

    @Option(
            names = "--patch",
            paramLabel = "FILE",
            description =
                    "Gate this patch. With --engine-cmd, race the tree before and after it, which runs its code with your rights.")
    private @Nullable Path patch;

    @Option(
            names = "--repo",
            paramLabel = "DIR",
            description = "The repository that the patch is for, at its HEAD. It is left untouched.")
    private @Nullable Path repository;

    @Option(
            names = "--rules",
            paramLabel = "FILE",
            description = "The surface gate's rules, as JSON with allow and deny (default: SGLang's).")
    private @Nullable Path rules;

    @Option(
            names = "--max-tokens",
            paramLabel = "N",
            description = "The longest answer (default: 512; 64 on the built-in engine).")
    private @Nullable Integer maxTokens;

    @Override
    public boolean impliesLive() {
        return Stream.of(baselineUrl, candidateUrl, baselineCommand, candidateCommand)
                .anyMatch(Objects::nonNull);
    }

    @Override
    public Optional<Study> instead(boolean live) {
        if ((patch == null) != (repository == null) || (rules != null && patch == null)) {
            throw Failure.input("--patch and --repo go together, and --rules needs both");
        }
        if (patch == null || repository == null) {
            return Optional.empty();
        }
        PatchGates gates = PatchGates.of(
                Source.of(patch), repository, rules == null ? PathRules.sglang() : PathRules.read(Source.of(rules)));
        return gates.refused() || !live ? Optional.of(Study.of(List.of(gates))) : Optional.empty();
    }

    @Override
    public Work workload(Choices choices) {
        if (maxTokens != null && (maxTokens < 2 || maxTokens > MOST_TOKENS)) {
            throw Failure.input("--max-tokens should be from 2 to %d", MOST_TOKENS);
        }
        List<EngineSpec> engines = engines(choices);
        int tokens = maxTokens != null
                ? maxTokens
                : choices.quick() ? QUICK_TOKENS : engines.getFirst().builtin() ? SMALL_TOKENS : TOKENS;
        List<String> all = Source.bundled("data/pareton/prompts.json").json().texts();
        List<String> prompts = choices.quick() ? all.subList(0, QUICK_PROMPTS) : all;
        // A round has its own repetitions and its own second baseline.
        ObjectNode data = Json.object()
                .put("max_tokens", tokens)
                .put("repeats", choices.repeat().orElse(1));
        data.set("candidate", Json.tree(engines.getLast()));
        data.set("prompts", Json.tree(prompts));
        if (patch != null && repository != null) {
            data.putObject("patch")
                    .put("repo", repository.toAbsolutePath().toString())
                    .put("commit", Checkout.head(repository))
                    .put("text", Source.of(patch).text());
        }
        String who = patch != null
                ? "the tree before and after the patch"
                : engines.getLast().slots() > 0 ? "one slot against four" : "baseline against candidate";
        return new Work(
                engines,
                data,
                Fmt.of(
                        "%s: %s of up to %d tokens, three repetitions a side, and the baseline again",
                        who, Fmt.count(prompts.size(), "prompt"), tokens));
    }

    private List<EngineSpec> engines(Choices choices) {
        EngineSpec engine = choices.engine();
        if (patch != null && (impliesLive() || !engine.name().equals(EngineSpec.COMMAND))) {
            throw Failure.input(
                    "to race a patch, give --engine-cmd alone: it is run in the clean tree and in the patched one");
        }
        if (!impliesLive()) {
            return engine.recipe().isPresent()
                    ? List.of(engine.withSlots(1), engine.withSlots(4))
                    : List.of(engine, engine);
        }
        if (choices.engineNamed() || !engine.flags().isEmpty()) {
            throw Failure.input(
                    "a baseline and a candidate do not go with --engine, --engine-cmd, --url or engine flags");
        }
        return List.of(
                side("baseline", baselineUrl, baselineCommand, choices.model()),
                side("candidate", candidateUrl, candidateCommand, choices.model()));
    }

    private static EngineSpec side(String name, @Nullable String url, @Nullable String command, String model) {
        if ((url == null) == (command == null)) {
            throw Failure.input("give one of --%s-url and --%s-cmd", name, name);
        }
        return url != null ? EngineSpec.url(url, model) : EngineSpec.command(requireNonNull(command), model);
    }
}
