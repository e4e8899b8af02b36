package repro.check;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import repro.base.Fmt;
import repro.result.LiveNotes;
import repro.result.Result;
import repro.result.Setup;
import repro.result.Window;

/** What a live run ran on: its GPUs, and whether they and the engine stayed the same. */
final class SetupChecks {
    private SetupChecks() {}

    static Optional<Caveat> quick(Result result) {
        return result.notes().stream().anyMatch(LiveNotes::quick)
                ? Optional.of(
                        Warning.QUICK.of("It is scaled down to show the method. Drop --quick for the full workload."))
                : Optional.empty();
    }

    static List<Caveat> gpus(Result result) {
        List<Window> windows = result.windows();
        List<Caveat> found = new ArrayList<>();
        windows.stream()
                .map(window -> window.noted().get("gpu_warning").textOr(""))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .ifPresent(text -> found.add(Warning.GPU_NOT_SAMPLED.of("%s", text)));
        String slowdowns = windows.stream()
                .flatMap(window -> window.samples().throttledBy().stream())
                .distinct()
                .collect(joining(" and "));
        if (!slowdowns.isEmpty()) {
            found.add(Warning.THROTTLED.of("It was slowed by %s. Check its cooling and power limit.", slowdowns));
        }
        int foreign = windows.stream()
                .mapToInt(window -> window.samples().foreignProcesses())
                .max()
                .orElse(0);
        if (foreign > 0) {
            found.add(Warning.FOREIGN_PROCESS.of(
                    "%s used it too, and its figures include their work. Rerun on a card of your own.",
                    Fmt.count(foreign, "other process")));
        }
        return found;
    }

    static List<Caveat> changes(Result result) {
        List<Caveat> found = new ArrayList<>();
        List<String> gpus = values(result.windows(), Setup.GPU);
        if (gpus.size() > 1) {
            found.add(Warning.MIXED_GPUS.of(
                    "The runs used %s, so their pooled figures describe no one card. Pin a type, as in --sbatch=--gres=gpu:h100:1.",
                    String.join(" and ", gpus)));
        }
        changed(result, Setup.ENGINE)
                .ifPresent(values -> found.add(Warning.MIXED_ENGINES.of(
                        "It was %s, so the figures describe no one server. Run it again from the start.", values)));
        return found;
    }

    static Optional<Caveat> oneServer(Result result) {
        boolean repeated = result.notes().size() > 1
                || result.points().stream().anyMatch(point -> point.runs().size() > 1);
        return repeated && result.notes().stream().anyMatch(notes -> !notes.freshEngines())
                ? Optional.of(Warning.ONE_SERVER.of(
                        "They miss the variation between engine starts. Use --engine or --engine-cmd for fresh ones."))
                : Optional.empty();
    }

    /** A fact's values, if the units of one record differed in it, as when a run is resumed on another server. */
    static Optional<String> changed(Result result, String fact) {
        return result.notes().stream()
                .filter(notes -> !notes.twoEngines())
                .map(notes -> values(notes.windows(), fact))
                .filter(values -> values.size() > 1)
                .findFirst()
                .map(values -> String.join(", and then ", values));
    }

    static List<String> values(List<Window> windows, String fact) {
        return windows.stream().map(window -> window.fact(fact)).distinct().toList();
    }
}
