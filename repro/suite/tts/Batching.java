package repro.suite.tts;

import java.util.List;
import java.util.Optional;
import repro.base.Fmt;

/** The pilot's claim: the last batched trial, against the last that differs from it only in not being batched. */
record Batching(Trial batched, Trial plain) {
    static Optional<Batching> of(List<Trial> trials) {
        return trials.reversed().stream()
                .filter(trial -> trial.batched() && trial.performance().present())
                .findFirst()
                .flatMap(batched -> trials.reversed().stream()
                        .filter(trial -> !trial.batched() && trial.maxActive() == batched.maxActive())
                        .findFirst()
                        .map(plain -> new Batching(batched, plain)));
    }

    double saving() {
        return 1 - batched.totalMs() / plain.totalMs();
    }

    /** Such as "17% less time". */
    String change() {
        return Fmt.percent(Math.abs(saving())) + (saving() >= 0 ? " less time" : " more time");
    }

    /** A sentence on any other batched trial that points the opposite way; empty if none does. */
    String contrary(List<Trial> trials) {
        return trials.stream()
                .filter(trial -> trial.batched() && trial.maxActive() == plain.maxActive())
                .filter(trial -> (trial.totalMs() <= plain.totalMs()) != (saving() >= 0))
                .findFirst()
                .map(trial -> " An earlier batched trial took " + TtsFindings.ms(trial.totalMs())
                        + ", which says the opposite; it is left out as a likely warm-up.")
                .orElse("");
    }

    boolean has(Trial trial) {
        return trial.index() == batched.index() || trial.index() == plain.index();
    }
}
