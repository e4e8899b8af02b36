package repro.limit;

import java.util.Optional;
import java.util.stream.Stream;
import repro.base.Fmt;
import repro.limit.facts.Found;
import repro.limit.facts.ModelShape;
import repro.limit.facts.Precision;
import repro.result.ServedModel;

/** Settles on one precision, among those that a set-up, an engine's flags, a model's name and its release suggest. */
final class Precisions {
    /** A source with under this share of another's bits contradicts it, where one with more only spells it otherwise. */
    private static final double CONTRADICTS = 0.6;

    private Precisions() {}

    /** {@code quantisation} is what the engine was told to turn the weights into, or empty. */
    static Found<Precision> of(ServedModel model, String quantisation, ModelShape shape) {
        Optional<Precision> stated = Precision.in(model.precision().value());
        Optional<Precision> flagged = quantisation.isEmpty()
                ? Optional.empty()
                : Optional.of(Precision.in(quantisation).orElse(Precision.UNKNOWN));
        Optional<Precision> named = Precision.in(model.name().value());
        Optional<Precision> released = Precision.in(shape.precision());
        Optional<Precision> said = stated.or(() -> flagged).or(() -> named);
        if (shape.bytes() > 0) {
            return Found.exactly(Precision.ofSize(shape, said));
        }
        if (said.isEmpty()) {
            return released.map(it -> unsure(it, "It is taken to be in " + it.name() + ", as it was released."))
                    .orElse(
                            unsure(
                                    Precision.UNKNOWN,
                                    "The precision is not stated, so it is taken for 4 bits, the fewest in common use; --precision sets it."));
        }
        Precision first = said.get();
        // People state the type of the activations, such as fp16, for a quantised model.
        // And the "F16" file of a model that was released in 4 bits keeps those.
        Optional<Precision> lower = Stream.of(flagged, named, released.filter(it -> it.bits() < 5))
                .flatMap(Optional::stream)
                .filter(it -> it.bits() < CONTRADICTS * first.bits())
                .findFirst();
        if (lower.isPresent()) {
            return new Found<>(
                    lower.get(),
                    !lower.get().equals(Precision.UNKNOWN),
                    Fmt.of(
                            "It is said to be %s, but its name, flags or release say %s, which is the more favourable.",
                            first.name(), lower.get().name()));
        }
        // An engine may quantise a model as it loads it, so a name with 16 bits in it proves nothing.
        boolean assumed = stated.isPresent()
                ? !model.precision().certain() && !(stated.equals(named) && first.bits() < 16)
                : first.bits() >= 16 || first.equals(Precision.UNKNOWN);
        return assumed
                ? unsure(first, "That it ran in " + first.name() + " is assumed.")
                : Found.exactly(first.orAsLowAs(released.orElse(first)));
    }

    private static Found<Precision> unsure(Precision precision, String remark) {
        return new Found<>(precision.orAsLowAs(Precision.UNKNOWN), false, remark);
    }
}
