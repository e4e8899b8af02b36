package repro.verdict;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import repro.base.Fmt;
import repro.result.Fact;
import repro.result.Point;
import repro.result.Run;
import repro.result.Workload;
import repro.verdict.Difference.Status;

/** Sets two workloads side by side. What one side leaves unknown is listed, and rules nothing out. */
public final class WorkloadDifferences {
    public static final String LOAD = "workload: load";

    /** Tools count the same text's tokens differently, and some count the chat template too. */
    private static final double LENGTH_RATIO = 1.25;
    /** Prompts that differ by more than this, and by more than a template, are other work. */
    private static final double PROMPT_RATIO = 1.1;
    /** A chat template with a system prompt adds up to about this many tokens. */
    private static final double TEMPLATE_TOKENS = 64;
    /** A figure may have been printed with fewer digits on one side. */
    private static final double PRINTED_RATIO = 1.01;
    /** Settings that change the work. Others, such as the seed or the backend, are only listed. */
    private static final Set<String> DEFINING = Set.of(
            Workload.DATASET,
            Workload.TEST,
            "variant",
            Workload.SCALE,
            "random-input-len",
            "random-output-len",
            "random-prefix-len",
            "ramp-up-strategy",
            "ramp-up-start-rps",
            "ramp-up-end-rps",
            "sglang-random-range-ratio",
            Workload.CONVERSATIONS,
            "turns",
            "think-time",
            "prompts",
            "answers",
            "window",
            "jobs");

    private WorkloadDifferences() {}

    public static List<Difference> of(Workload a, Workload b) {
        List<Difference> differences = new ArrayList<>();
        add(differences, LOAD, words(a), words(b), load(a, b), true);
        boolean samePrompts =
                !a.setting("prompts").isEmpty() && a.setting("prompts").equals(b.setting("prompts"));
        add(
                differences,
                "workload: input tokens",
                rounded(a.inputLen()),
                rounded(b.inputLen()),
                prompts(a.inputLen(), b.inputLen()),
                !samePrompts);
        add(
                differences,
                "workload: output tokens",
                a.outputLen(),
                b.outputLen(),
                LENGTH_RATIO,
                !sameCommand(a, b) && !stoppedEarly(a, b));
        add(differences, "workload: requests", a.count(), b.count(), 1, false);
        Set<String> names = new TreeSet<>(a.settings().keySet());
        names.addAll(b.settings().keySet());
        for (String name : names) {
            boolean known =
                    isKnown(a.settings().get(name)) && isKnown(b.settings().get(name));
            boolean defining = switch (name) {
                case "backend" -> a.speech() != b.speech();
                case "burstiness" -> !Double.isInfinite(a.requestRate());
                // A copy of a dataset may go by another name, but then its prompts are as long.
                case "dataset-path" -> within(a.inputLen(), b.inputLen(), PRINTED_RATIO) == Status.DIFFERS;
                default -> DEFINING.contains(name);
            };
            if (known) {
                Status status = plain(a.setting(name)).equals(plain(b.setting(name))) ? Status.SAME : Status.DIFFERS;
                add(differences, "workload: " + name, a.setting(name), b.setting(name), status, defining);
            } else if (Set.of("ramp-up-strategy", Workload.TEST, Workload.CONVERSATIONS)
                    .contains(name)) {
                // Every tool that can do these says when it did, so silence means that it did not.
                add(differences, "workload: " + name, a.setting(name), b.setting(name), Status.DIFFERS, true);
            }
        }
        return differences;
    }

    /**
     * The same flags mean other lengths in other tools: SGLang's random prompts may be half as long as vLLM's. So where
     * both sides counted the tokens that they sent, those must agree too.
     */
    static Optional<Difference> sent(Point a, Point b) {
        double before = a.mean(Run.INPUT_TOKENS);
        double after = b.mean(Run.INPUT_TOKENS);
        boolean differs = prompts(before, after) == Status.DIFFERS
                && Math.abs(before - after) > TEMPLATE_TOKENS
                && prompts(a.workload().inputLen(), b.workload().inputLen()) != Status.DIFFERS
                && !(a.value(Run.FAILED) > 0 || b.value(Run.FAILED) > 0);
        return differs
                ? Optional.of(
                        new Difference("workload: tokens sent", rounded(before), rounded(after), Status.DIFFERS, true))
                : Optional.empty();
    }

    /** A template can explain a quarter of a short prompt, and not of a long one. */
    private static Status prompts(double a, double b) {
        return within(a, b, Math.abs(a - b) > TEMPLATE_TOKENS ? PROMPT_RATIO : LENGTH_RATIO);
    }

    /** Where both whole commands are known and are the same, shorter answers are the server's doing and no other workload. */
    private static boolean sameCommand(Workload a, Workload b) {
        return isKnown(a.settings().get("seed")) && a.settings().equals(b.settings());
    }

    /**
     * The same prompts, and shorter answers of uneven length, mean that the server stopped early. Shorter answers that all
     * have one length were more likely asked for.
     */
    private static boolean stoppedEarly(Workload a, Workload b) {
        return a.count() == b.count()
                && a.inputLen() == b.inputLen()
                && b.outputLen() < a.outputLen()
                && b.outputLen() != Math.rint(b.outputLen());
    }

    /** A cap above the count is no cap, and is not named as one. */
    private static String words(Workload workload) {
        return workload.count() < workload.maxConcurrency() && Double.isInfinite(workload.requestRate())
                ? workload.withLoad(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY)
                        .load()
                : workload.load();
    }

    /** The rate and the cap together. Where all requests go at once, their count is the cap. */
    static Status load(Workload a, Workload b) {
        if (!a.setting(Workload.TEST).isEmpty() || !b.setting(Workload.TEST).isEmpty()) {
            return a.load().equals(b.load()) ? Status.SAME : Status.DIFFERS;
        }
        Status rate = within(a.requestRate(), b.requestRate(), PRINTED_RATIO);
        Status cap = a.maxConcurrency() == b.maxConcurrency() && rate == Status.UNKNOWN
                ? Status.SAME
                : within(a.effectiveConcurrency(), b.effectiveConcurrency(), 1);
        if (rate == Status.DIFFERS || cap == Status.DIFFERS) {
            return Status.DIFFERS;
        }
        return rate == Status.SAME && cap == Status.SAME ? Status.SAME : Status.UNKNOWN;
    }

    private static Status within(double a, double b, double ratio) {
        if (Double.isNaN(a) || Double.isNaN(b)) {
            return Status.UNKNOWN;
        }
        return Math.max(a, b) <= ratio * Math.min(a, b) ? Status.SAME : Status.DIFFERS;
    }

    private static boolean isKnown(@Nullable Fact fact) {
        return fact != null && (fact.basis() == Fact.Basis.STATED || fact.basis() == Fact.Basis.MEASURED);
    }

    /** 1 and 1.0 are the same setting. */
    private static String plain(String value) {
        return value.replaceFirst("^(\\d+)\\.0*$", "$1");
    }

    private static void add(List<Difference> to, String fact, double a, double b, double ratio, boolean defining) {
        add(to, fact, rounded(a), rounded(b), within(a, b, ratio), defining);
    }

    private static void add(List<Difference> to, String fact, String a, String b, Status status, boolean defining) {
        if (!a.isEmpty() || !b.isEmpty()) {
            to.add(new Difference(fact, a, b, status, defining && status == Status.DIFFERS));
        }
    }

    private static String rounded(double value) {
        return Double.isNaN(value) ? "" : (value == Math.rint(value) ? "" : "about ") + Fmt.number(Math.rint(value));
    }
}
