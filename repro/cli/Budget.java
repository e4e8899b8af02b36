package repro.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import repro.base.Failure;
import repro.base.Fmt;
import repro.runner.Plan;
import repro.runner.Rounds;
import repro.verdict.Looks;

/** The option {@code --budget}, and the rounds that follow from it and from {@code --repeat}. */
final class Budget {
    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description =
                    "Begin no round that would end after this time, such as 90s, 10m or 1h30m. The first is always made.")
    private @Nullable String text;

    /** A cluster's tasks are submitted together, and the load suite's repeats are its seeds, so neither has rounds. */
    Plan inRounds(Plan plan, OptionalInt repeat) {
        Double budgetS = text == null ? null : seconds(text);
        JsonNode workload = plan.workload();
        if (plan.sbatch() != null || workload.has("seeds")) {
            if (budgetS != null) {
                throw Failure.input(
                        "--budget bounds the rounds, and there are none with --slurm or in a rerun of vllm-load");
            }
            return plan;
        }
        return repeat.isPresent() && budgetS == null ? plan : plan.with(rounds(repeat), plan.repeats());
    }

    Rounds rounds(OptionalInt repeat) {
        return new Rounds(
                repeat.orElse(Looks.MOST_ROUNDS), repeat.isEmpty(), text == null ? null : seconds(text), 0, "");
    }

    private static double seconds(String text) {
        Failure wrong =
                Failure.input("--budget should be a time above 0, such as 90s, 10m or 1h30m, not '%s'", Fmt.line(text));
        try {
            Duration time = Duration.parse("PT" + text.strip());
            if (!time.isPositive()) {
                throw wrong;
            }
            return time.toSeconds() + time.toNanosPart() / 1e9;
        } catch (DateTimeParseException e) {
            throw wrong;
        }
    }
}
