package repro.gpu;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import repro.base.Failure;
import repro.base.Fmt;

/**
 * What the user said about the GPUs, which overrides what repro would work out. It is saved with the run.
 *
 * @param cards the indices or UUIDs given to --gpus; empty if the engine's cards are to be found
 * @param device the value of --device, if it was given
 */
public record GpuChoice(List<String> cards, @Nullable String device) {
    public static final GpuChoice NONE = new GpuChoice(List.of(), null);

    public GpuChoice {
        cards = requireNonNullElse(cards, List.<String>of()).stream()
                .map(String::strip)
                .toList();
        if (device != null && !List.of("cuda", "rocm", "xpu", "cpu").contains(device)) {
            throw Failure.input("unknown --device '%s'; choose from cuda, rocm, xpu and cpu", Fmt.line(device));
        }
        if ("cpu".equals(device) && !cards.isEmpty()) {
            throw Failure.input("--device cpu uses no GPU, so it does not go with --gpus");
        }
    }

    /** The machine as the user wants it seen: with the cards of the chosen device only. */
    public Telemetry on(Telemetry machine) {
        return device == null || device.equals(machine.device()) ? machine : Discovery.of(device);
    }

    /** Whether an engine launched here would have a GPU. */
    public boolean hasGpu(Telemetry machine) {
        return device == null ? !machine.visible().isEmpty() : !device.equals("cpu");
    }

    /** The cards that --gpus names. A name that fits none is refused. */
    public List<Card> named(Telemetry telemetry) {
        for (String name : cards) {
            if (telemetry.cards().stream().noneMatch(card -> card.answersTo(name))) {
                throw Failure.input(
                        "--gpus names '%s', but this machine has %s",
                        Fmt.line(name),
                        telemetry.cards().isEmpty()
                                ? "no GPU that repro can find"
                                : telemetry.cards().stream().map(Card::label).collect(joining("; ")));
            }
        }
        return telemetry.cards().stream()
                .filter(card -> cards.stream().anyMatch(card::answersTo))
                .toList();
    }

    /** The cards that a run may use, as far as can be said before its engine is up. */
    public List<Card> candidates(Telemetry telemetry) {
        return cards.isEmpty() ? telemetry.visible() : named(telemetry);
    }

    /** Takes a trial reading of the {@link #candidates}, and says what would be missing from a run and the remedy. */
    public Optional<String> trial(Telemetry telemetry) {
        List<Card> candidates = candidates(telemetry);
        if (telemetry.obstacle().isPresent() || candidates.isEmpty()) {
            return telemetry.obstacle();
        }
        try (Telemetry.Reader reader = telemetry.read()) {
            reader.awaitFirst();
            return Sampler.gap(reader, candidates);
        }
    }
}
