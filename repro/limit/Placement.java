package repro.limit;

import static java.util.stream.Collectors.partitioningBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.limit.Speed.Kind;
import repro.limit.facts.Precision;

/** A speed under the roof of its rig. */
public record Placement(Rig rig, Speed speed) {
    /** A speed is far below what is expected if it is under this share of the low end of the range. */
    private static final double FAR_BELOW = 0.5;

    /** Even a slow engine reads prompts at this share of the limit. */
    private static final double SLOW_PREFILL = 0.03;

    private static final Precision SLOWEST = Precision.in("BF16").orElseThrow();

    /**
     * A point's speeds, in their order. A time per token that is impossible beside a possible throughput shows that the tokens
     * came in bunches, and not that the hardware was too fast, so it goes last and proves nothing.
     */
    static List<Placement> of(Rig rig, List<Speed> speeds) {
        List<Placement> all = speeds.stream()
                .map(speed -> new Placement(rig, speed.settled(rig.roof())))
                .toList();
        boolean possible =
                all.stream().anyMatch(one -> one.speed.writes() && !one.speed.timesTokens() && one.share() <= 1);
        Map<Boolean, List<Placement>> bunched = all.stream()
                .collect(partitioningBy(
                        one -> possible && one.speed.timesTokens() && one.standing() == Standing.BEYOND));
        return Stream.concat(
                        bunched.getOrDefault(false, List.of()).stream(),
                        bunched.getOrDefault(true, List.of()).stream()
                                .map(one -> new Placement(rig, one.speed.implied())))
                .toList();
    }

    /** In the terms of the speed. It is NaN where the facts give no bound. */
    public double limit() {
        double limit = speed.limit(rig.roof());
        return Double.isFinite(limit) ? limit : Double.NaN;
    }

    public double share() {
        return speed.value() / limit();
    }

    /** What the weights and every stream's cache take at the end of the answers. */
    public double neededBytes() {
        double streams = Double.isFinite(speed.streams()) ? speed.streams() : 1;
        return rig.weightBytes() + streams * rig.roof().cacheBytes(speed.input() + speed.output());
    }

    /** Why no speed can be expected, as the end of a sentence. The data to fit on has only one stream on one device. */
    public Optional<String> noExpectation() {
        if (!speed.writes()
                || speed.streams() > 1
                || speed.kind() == Kind.SHARED_DECODE
                || speed.kind() == Kind.IMPLIED) {
            return Optional.of("the data that it is fitted on has only the decoding of one stream");
        }
        if (rig.offload() || rig.weightBytes() > rig.memoryBytes()) {
            return Optional.of("weights that are kept outside the device set the speed");
        }
        return rig.device().count() > 1 && !rig.byLayers() && !rig.precision().gguf()
                ? Optional.of("the data that it is fitted on has no model that is split over several devices")
                : Optional.empty();
    }

    /** NaN if there is {@link #noExpectation}, as are the two below. */
    public double expected() {
        return noExpectation().isPresent() ? Double.NaN : Likely.FITTED.tokensPerS(rig, speed.context());
    }

    public double expectedLow() {
        return expected() * Likely.FITTED.low();
    }

    public double expectedHigh() {
        return Math.min(limit(), expected() * Likely.FITTED.high());
    }

    public Standing standing() {
        if (share() > 1) {
            return rig.sure()
                            && isStated()
                            && speed.kind() != Kind.IMPLIED
                            && (overArithmetic() || overBandwidth())
                            && !countsInput()
                    ? Standing.BEYOND
                    : Standing.ABOVE;
        }
        return atItsSlowest().farBelow() ? Standing.FAR_BELOW : Standing.WITHIN;
    }

    /** Against the charge of being slow, the favourable reading of a precision that is in doubt is 16 bits. */
    public Placement atItsSlowest() {
        return rig.weights().sure() ? this : new Placement(rig.in(SLOWEST), speed);
    }

    /** Whether the speed's kind, its streams and its devices stand in its own table, and not only in the text around it. */
    private boolean isStated() {
        return !speed.guessed()
                && Stream.of("hardware", "devices").noneMatch(speed.place().inferred()::containsKey);
    }

    private boolean farBelow() {
        // A throughput includes the time to read the prompts, and at a set rate the time between requests.
        double reading = speed.kind() == Kind.DECODE
                ? 0
                : speed.input()
                        / Math.max(1, speed.output())
                        / Stats.known(SLOW_PREFILL * rig.roof().prefill(), expected());
        return rig.shape().sure()
                && isStated()
                && speed.kind() != Kind.OFFERED
                && speed.value() < FAR_BELOW / (1 / expectedLow() + reading);
    }

    /** Whether it would be within the limit if it counted the input tokens too, which nothing rules out. */
    public boolean countsInput() {
        return speed.kind() == Kind.STATED_OUTPUT
                && speed.input() > 0
                && speed.output() > 0
                && share() * speed.output() / (speed.input() + speed.output()) <= 1;
    }

    /** Whether speculation could have helped. It saves readings of the weights, and no arithmetic. */
    public boolean mayBeDrafted() {
        return speed.writes()
                && !speed.bare()
                && rig.speculation() != Arrangement.Speculation.OFF
                && !(speed.value() > rig.roof().byArithmetic());
    }

    /** A server may have had a prompt in its cache, so only llama-bench's reading of prompts is bound. */
    private boolean overArithmetic() {
        Roof utmost = rig.utmost();
        return speed.writes()
                ? speed.value() > utmost.byArithmetic()
                : speed.bare() && speed.value() > utmost.prefill();
    }

    private boolean overBandwidth() {
        return speed.writes()
                && speed.value()
                        > rig.mostTokensAStep(speed.bare()) * rig.utmost().byBandwidth(speed.streams(), 0);
    }
}
