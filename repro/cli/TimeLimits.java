package repro.cli;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import repro.base.Failure;

/** How long a request and an engine's start may take. */
final class TimeLimits {
    /** What vLLM's and SGLang's benchmarks allow a request. A shorter limit would fail requests that they complete. */
    static final double VENDORS_S = 6 * 3600;

    static final double SUITE_S = 600;
    static final double STARTUP_S = 1800;
    static final double MOST_S = 86_400;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description =
                    "The time limit of a request (default: 6 hours, as in vLLM; 600 in a suite; the run's own in resume).")
    private @Nullable Double requestS;

    @Option(
            names = "--startup-timeout",
            paramLabel = "SECONDS",
            description = "How long an engine may take to get ready (default: 1800).")
    private @Nullable Double startupS;

    boolean given() {
        return requestS != null || startupS != null;
    }

    double requestS(double otherwise) {
        return checked(requireNonNullElse(requestS, otherwise));
    }

    double startupS(double otherwise) {
        return checked(requireNonNullElse(startupS, otherwise));
    }

    private static double checked(double limitS) {
        if (!(limitS > 0 && limitS <= MOST_S)) {
            throw Failure.input("a time limit should be above 0 and at most 86400 seconds");
        }
        return limitS;
    }
}
