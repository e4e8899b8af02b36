package repro.rerun;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.check.Severity;
import repro.report.Finding;
import repro.rerun.Recovery.Replay;
import repro.result.Fact;
import repro.result.Point;
import repro.result.Request;
import repro.result.Workload;
import repro.workload.Flag;

/** Gives a replay's random requests the lengths that the file's rows have, one by one. A mean hides the long ones. */
final class EachLength {
    private EachLength() {}

    /** {@code confirmed} says that its prompts are known to be the publisher's own. */
    static Replay of(Replay replay, boolean confirmed) {
        List<Request> rows = replay.reference().runs().getFirst().requests();
        // A part of the rows would have another mean than the whole, whose figures the run is held against.
        if (!replay.settings().dataset().equals("random")
                || replay.settings().conversations()
                || rows.size() != replay.settings().numPrompts()) {
            return replay;
        }
        if (rows.stream().allMatch(row -> Double.isFinite(row.send().sentS()))) {
            rows = rows.stream()
                    .sorted(Comparator.comparingDouble(row -> row.send().sentS()))
                    .toList();
        }
        double prefix = Recovery.parse(replay.settings().text(Flag.RANDOM_PREFIX_LEN), 0);
        String inputs = confirmed || given(replay, Flag.INPUT_LEN, Flag.RANDOM_INPUT_LEN, Flag.EACH_INPUT_LEN)
                ? ""
                : varied(rows, row -> row.tokens().input() - prefix);
        String outputs = given(replay, Flag.OUTPUT_LEN, Flag.RANDOM_OUTPUT_LEN, Flag.EACH_OUTPUT_LEN)
                ? ""
                : varied(rows, row -> row.ok() ? row.tokens().output() : 0);
        if ((inputs + outputs).isEmpty()) {
            return replay;
        }
        Replay each = inputs.isEmpty() ? replay : replay.with(Flag.EACH_INPUT_LEN, inputs, Fact.Basis.STATED);
        each = outputs.isEmpty() ? each : each.with(Flag.EACH_OUTPUT_LEN, outputs, Fact.Basis.STATED);
        List<Finding> findings = new ArrayList<>(replay.findings());
        findings.removeIf(finding -> finding.id().equals("answers-stopped-early"));
        findings.add(Finding.of(
                "lengths-replayed",
                Severity.NOTE,
                "Each request has its published length",
                "The file has the length of each %s, and this run sends those, in the same order.%s",
                inputs.isEmpty() ? "answer" : outputs.isEmpty() ? "prompt" : "prompt and answer",
                rows.stream().allMatch(Request::ok) ? "" : " A length that a failed request lacks is the mean."));
        Point point = replay.reference();
        Workload sent = each.settings().describe();
        Workload workload = point.workload()
                .withLengths(
                        inputs.isEmpty() ? point.workload().inputLen() : sent.inputLen(),
                        outputs.isEmpty() ? point.workload().outputLen() : sent.outputLen());
        return new Replay(each.settings(), point.with(workload), each.facts(), findings, replay.sameText());
    }

    private static boolean given(Replay replay, Flag... flags) {
        return Stream.concat(Stream.of(flags), Stream.of(Flag.RANDOM_RANGE_RATIO))
                .anyMatch(flag -> replay.has(flag, RecoveredFact.GIVEN));
    }

    /** The lengths as a flag's value; empty if they are unknown or all the same. */
    private static String varied(List<Request> rows, ToDoubleFunction<Request> length) {
        double[] all = rows.stream().mapToDouble(length).toArray();
        double[] known = Arrays.stream(all).filter(tokens -> tokens >= 1).toArray();
        double mean = Stats.mean(known);
        return Stats.max(known) > Stats.min(known)
                ? Arrays.stream(all)
                        .mapToObj(tokens -> Long.toString(Math.round(tokens >= 1 ? tokens : mean)))
                        .collect(joining(" "))
                : "";
    }
}
