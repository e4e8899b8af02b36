package repro.suite.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.report.Finding;
import repro.report.Finding.Severity;

/** Sets the server's count of each prompt beside ours. */
final class PromptFindings {
    /** The same tokenizer may differ by the marks around a prompt. */
    private static final double SAME = 0.97;

    private PromptFindings() {}

    static List<Finding> of(List<BenchRun> runs) {
        List<Finding> findings = new ArrayList<>();
        runs.stream().flatMap(run -> cut(run).stream()).findFirst().ifPresent(findings::add);
        if (runs.isEmpty()) {
            return findings;
        }
        double ours = total(runs, BenchRequest::promptTokens);
        double theirs = total(runs, PromptFindings::read);
        if (runs.getFirst().node().get("approximate").flag()) {
            findings.add(Finding.of(
                    "approximate-lengths",
                    Severity.WARNING,
                    "Prompt lengths are approximate",
                    "The model's tokenizer was not found, so the prompts were made with that of %s.%s Name the right one with --tokenizer.",
                    runs.getFirst().node().get("tokenizer").text(),
                    theirs == ours || !findings.isEmpty()
                            ? ""
                            : Fmt.of(" The server counted %.2f times as many tokens.", theirs / ours)));
        } else if (findings.isEmpty() && theirs < ContextCheck.TOKENIZERS_AGREE * ours) {
            findings.add(readLess(
                    "It counted %.0f prompt tokens where we counted %.0f. Either it cuts long prompts, or its tokenizer is another one.",
                    theirs, ours));
        }
        return findings;
    }

    /** Another tokenizer gives each prompt a count of its own. A cut gives all the long ones the same, and none more. */
    private static Optional<Finding> cut(BenchRun run) {
        List<BenchRequest> shorter = run.completed().stream()
                .filter(request -> read(request) < SAME * request.promptTokens() - 2)
                .toList();
        double kept = Stats.max(Stats.of(run.completed(), PromptFindings::read));
        double sent = Stats.mean(Stats.of(shorter, BenchRequest::promptTokens));
        boolean several =
                shorter.size() >= 3 && run.node().get("repeated_prompts").numberOrNaN() == 0;
        boolean far = kept < ContextCheck.TOKENIZERS_AGREE * sent;
        boolean alike = Stats.min(Stats.of(shorter, PromptFindings::read)) >= (far ? SAME : 1) * kept;
        return alike && (several || far)
                ? Optional.of(readLess(
                        "By its own count, it cut the prompts to %.0f tokens: %d of %d, which had %.0f on average. The times are those of the"
                                + " shorter prompts. Give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH).",
                        kept, shorter.size(), run.completed().size(), sent))
                : Optional.empty();
    }

    private static Finding readLess(String format, Object... values) {
        return Finding.of(
                "prompts-cut", Severity.WARNING, "The server read less than was sent", "%s", Fmt.of(format, values));
    }

    private static double read(BenchRequest request) {
        return request.request().tokens().input();
    }

    private static double total(List<BenchRun> runs, ToDoubleFunction<BenchRequest> each) {
        return Stats.sum(Stats.of(runs, run -> run.total(each)));
    }
}
