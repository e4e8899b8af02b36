package repro.rerun;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import repro.base.Clock;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Progress;
import repro.check.Severity;
import repro.gpu.Telemetry;
import repro.report.Finding;
import repro.runner.Plan;
import repro.runner.Rounds;
import repro.runner.RunFolder;
import repro.study.Outcome;
import repro.study.Study;
import repro.suite.Experiment;
import repro.suite.Live;
import repro.verdict.Comparison;
import repro.verdict.ComparisonText;
import repro.verdict.Looks;

/** Makes the rounds of a rerun. Each decision is saved in the plan, so a resumed run goes on where it was. */
final class InRounds {
    private static final String SETTLED = "settled";
    private static final String HOPELESS = "more-would-not-help";
    private static final String BUDGET = "budget";
    private static final String MOST = "most-rounds";

    private InRounds() {}

    /** Does nothing for a plan whose repeats are fixed. */
    static void make(Experiment experiment, RunFolder folder, Telemetry telemetry, Function<Study, Comparison> judge) {
        Plan plan = folder.plan();
        Rounds rounds = plan.rounds();
        while (rounds != null && rounds.stopped().isEmpty()) {
            int round = plan.repeats();
            double startS = Clock.now();
            Comparison soFar = judge.apply(Live.soFar(experiment, folder, telemetry));
            rounds = rounds.after(Clock.now() - startS);
            Optional<String> stop = stop(rounds, round, soFar);
            if (stop.isEmpty()) {
                Progress.say("After %s: %s", Fmt.count(round, "round"), new ComparisonText(soFar).summary());
            }
            rounds = rounds.stoppedBy(stop.orElse(""));
            plan = plan.with(rounds, stop.isEmpty() ? round + 1 : round);
            folder.note(Map.of("plan", plan));
        }
    }

    /** Adds the rounds to --json, and returns the note on them if there is one. */
    static Optional<Finding> note(Plan plan, Outcome outcome) {
        return Optional.ofNullable(plan.rounds()).map(rounds -> note(rounds, plan.repeats(), outcome));
    }

    static Finding note(Rounds rounds, int made, Outcome outcome) {
        outcome.json().set("rounds", Json.object().put("made", made).put("stopped", rounds.stopped()));
        String why = switch (rounds.stopped()) {
            case SETTLED -> "No further one could be expected to change the verdict.";
            case HOPELESS -> "Even " + rounds.most() + " would hardly settle it.";
            case BUDGET -> "Another would not have fitted the budget.";
            default -> "That is the most that it makes.";
        };
        return Finding.of("the-rounds", Severity.NOTE, "It stopped after " + Fmt.count(made, "round"), "%s", why);
    }

    static Optional<String> stop(Rounds rounds, int round, Comparison soFar) {
        Optional<Looks.Stop> look = rounds.untilSettled() ? Looks.after(round, soFar) : Optional.empty();
        if (look.equals(Optional.of(Looks.Stop.SETTLED))) {
            return Optional.of(SETTLED);
        }
        if (round >= rounds.most()) {
            return Optional.of(MOST);
        }
        return look.map(_ -> HOPELESS).or(() -> rounds.affordsAnother(round) ? Optional.empty() : Optional.of(BUDGET));
    }
}
