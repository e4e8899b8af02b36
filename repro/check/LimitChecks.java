package repro.check;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.limit.Arrangement.Speculation;
import repro.limit.Placement;
import repro.limit.Placements;
import repro.limit.Placements.Placed;
import repro.limit.Rig;
import repro.limit.Roof;
import repro.limit.Speed;
import repro.limit.Standing;
import repro.result.Place;
import repro.result.Quantity;

/** Whether the hardware can do what a result says. */
public final class LimitChecks {
    /** Up to this share of the limit, a faster memory clock or a smaller file is enough. */
    private static final double SLIGHTLY_OVER = 1.5;

    private LimitChecks() {}

    public static List<Caveat> on(Placements all) {
        List<Caveat> found = new ArrayList<>();
        boolean oneRig = all.points().stream().map(Placed::facts).distinct().count() == 1;
        // Of one kind, the first is told in full, so the points go by how far out they are.
        all.points().stream()
                .flatMap(point -> point.worst().map(worst -> Map.entry(point, worst)).stream())
                .sorted(comparingDouble(
                        placed -> -Math.abs(Math.log(placed.getValue().share()))))
                .forEach(placed -> {
                    String name = all.points().size() > 1 ? placed.getKey().name() : "";
                    Placement worst = placed.getValue();
                    ofSpeed(worst).ifPresent(caveat -> found.add(caveat.in(name)));
                    if (worst.rig().cannotFit()) {
                        // A page seldom says that it offloads, or how many cards it means.
                        Place place = placed.getKey().point().place();
                        boolean told = !place.handMade() && place.inferred().isEmpty();
                        found.add(doesNotFit(worst.rig())
                                .as(told ? Severity.WARNING : Severity.NOTE)
                                .in(oneRig ? "" : name));
                    }
                });
        all.nearestTheLimit().ifPresent(nearest -> found.add(share(all, nearest)));
        noLimit(all).ifPresent(found::add);
        return found;
    }

    /** What is to be said against one speed. */
    public static Optional<Caveat> ofSpeed(Placement placed) {
        if (placed.standing() == Standing.WITHIN) {
            return Optional.empty();
        }
        Rig rig = placed.rig();
        String over = Fmt.of(
                "%s is %s the limit of %s for %s. %s",
                speed(placed.speed()),
                Units.times(placed.share()),
                Fmt.number(placed.limit()),
                rig.words(),
                cause(placed));
        return switch (placed.standing()) {
            case BEYOND ->
                Warning.BEYOND_THE_LIMIT.found(
                        "%s %s Either the figure or what is said of its set-up is wrong.",
                        over,
                        placed.speed().bare() || rig.speculation() == Speculation.OFF
                                ? "It ran without speculation."
                                : "Not even speculation could explain it.");
            case ABOVE -> Optional.of(above(placed, over));
            case FAR_BELOW -> Optional.of(farBelow(placed.atItsSlowest()));
            case WITHIN -> Optional.empty();
        };
    }

    public static Caveat doesNotFit(Rig rig) {
        return Warning.DOES_NOT_FIT.of(
                "The weights of %s in %s take %s, and %s has %s. So some of them must be kept in slower memory, unless there are more devices, or the model or its precision is another.",
                rig.model().name(),
                rig.precision().name(),
                Units.gb(rig.weightBytes()),
                rig.device().name(),
                Units.memory(rig.memoryBytes()));
    }

    /** What commonly holds a speed back on this kind of device. */
    public static String brakes(Rig rig) {
        return rig.device().family().equals("cpu")
                ? "a build without the processor's vector instructions, too many threads or too few, and other programs"
                : "layers or a cache that were offloaded to the CPU, a build without this GPU's kernels or without vector instructions, too many threads, and a power limit";
    }

    /** The expectation is fitted on GPUs alone, so on a processor this is only a note. */
    private static Caveat farBelow(Placement placed) {
        Rig rig = placed.rig();
        return Warning.FAR_BELOW_EXPECTED
                .of(
                        "%s is far under the %s to %s that most people get for %s. Likely causes are %s.",
                        speed(placed.speed()),
                        Fmt.rough(placed.expectedLow()),
                        Fmt.rough(placed.expectedHigh()),
                        rig.words(),
                        brakes(rig))
                .as(rig.device().family().equals("cpu") ? Severity.NOTE : Severity.WARNING);
    }

    private static Caveat above(Placement placed, String over) {
        String drafts = Fmt.of("at least %.2f tokens a step", placed.share());
        if (placed.mayBeDrafted()
                && placed.rig().speculation() == Speculation.ON
                && placed.share() <= Rig.MOST_BY_SPECULATION) {
            return Warning.ABOVE_PLAIN_DECODING
                    .of(
                            placed.speed().place().handMade()
                                    ? "%s Its page speaks of speculation, which would explain that by giving %s."
                                    : "%s Its speculation explains that, by giving %s.",
                            over,
                            drafts)
                    .as(Severity.NOTE);
        }
        String ways = Stream.concat(otherCounts(placed, drafts), otherFacts(placed))
                .filter(way -> !way.isEmpty())
                .collect(Collectors.joining("; or "));
        // A hand-made table may name a model with experts, or a second device, in a way that is not understood.
        Rig rig = placed.rig();
        boolean misread = placed.speed().place().handMade()
                && ((rig.unlisted() && placed.share() <= Rig.MOST_BY_SPECULATION)
                        || (rig.uncounted()
                                && rig.weightBytes() > rig.memoryBytes()
                                && placed.share() <= Rig.DEVICES_IN_A_NODE));
        return Warning.ABOVE_PLAIN_DECODING
                .of("%s It would take %s.", over, ways.isEmpty() ? "another set-up than is stated" : ways)
                .as(misread ? Severity.NOTE : Severity.WARNING);
    }

    /** The ways in which the figure may not be one of plain decoding. */
    private static Stream<String> otherCounts(Placement placed, String drafts) {
        Speed speed = placed.speed();
        return Stream.of(
                placed.mayBeDrafted() ? "speculation that gives " + drafts : "",
                speed.kind() == Speed.Kind.IMPLIED
                        ? "answers that were shorter than is said, or that were not streamed"
                        : "",
                speed.kind() == Speed.Kind.UNCLEAR ? "a count of prompt tokens" : "",
                speed.guessed() && speed.writes() ? "more streams at once" : "",
                speed.writes() || speed.bare() ? "" : "a cached prefix in its prompts",
                placed.countsInput() || (speed.kind() == Speed.Kind.STATED_OUTPUT && speed.input() == 0)
                        ? "input tokens counted with the output"
                        : "",
                speed.writes() && speed.value() <= placed.rig().roof().output(speed.streams(), 0)
                        ? "a cache of fewer bits, or a cached prefix that its streams share"
                        : "");
    }

    /** The ways in which the set-up may be better than it was taken for. */
    private static Stream<String> otherFacts(Placement placed) {
        Rig rig = placed.rig();
        return Stream.of(
                rig.shape().sure() ? "" : "a model with experts, or a smaller one",
                rig.weights().sure() ? "" : "weights of fewer bits",
                rig.roof().turns() > 1 && placed.speed().streams() == 1 ? "a split by tensors in place of layers" : "",
                rig.uncounted() || !rig.hardware().sure() ? "more devices than that" : "",
                rig.offload() ? "a processor with faster memory, which did the offloaded part" : "",
                rig.device().measured()
                        ? "a model that sits partly in the chip's own cache, or a bandwidth that was measured too low"
                        : placed.share() < SLIGHTLY_OVER ? "an overclocked card, or a smaller file than is usual" : "");
    }

    private static Caveat share(Placements all, Placed nearest) {
        Placement main = nearest.main().orElseThrow();
        List<Placed> placed = all.placed();
        double tokensAStep = nearest.point()
                .headline(Quantity.TOKENS_A_STEP)
                .map(Quantity::value)
                .orElse(1.0);
        List<String> sentences = List.of(
                Fmt.of(
                        "%s is %s of the limit of %s for %s.",
                        speed(main.speed()),
                        Units.ofLimit(main.share()),
                        Fmt.number(main.limit()),
                        main.rig().words()),
                main.share() > 1 ? "" : cause(main),
                placed.size() > 1
                        ? Fmt.of(
                                "That is the highest share of %d points, and the lowest is %s.",
                                placed.size(), Units.ofLimit(Stats.min(Stats.of(placed, Placed::share))))
                        : "",
                tokensAStep > 1.05
                        ? Fmt.of(
                                "Its steps gave %.2f tokens each, and the steps themselves came at %s of the limit.",
                                tokensAStep, Units.ofLimit(main.share() / tokensAStep))
                        : "",
                Double.isFinite(main.speed().streams())
                        ? ""
                        : Fmt.of(
                                "It does not say how many requests ran at once; for one alone the limit is %s.",
                                Fmt.number(
                                        main.rig().roof().output(1, main.speed().context()))),
                main.rig().remarks());
        return Warning.ROOFLINE.of("%s", String.join(" ", sentences).replaceAll(" +", " "));
    }

    private static Optional<Caveat> noLimit(Placements all) {
        List<Placed> timed = all.points().stream().filter(Placed::hasSpeed).toList();
        if (timed.isEmpty()) {
            return all.points().isEmpty() || !all.result().invalid().isEmpty()
                    ? Optional.empty()
                    : Warning.LIMIT_UNKNOWN.found(
                            "It gives no speed in tokens of text a second, which is what the limit bounds.");
        }
        List<Placed> left =
                timed.stream().filter(point -> point.speeds().isEmpty()).toList();
        return left.stream()
                .findFirst()
                .map(first -> Warning.LIMIT_UNKNOWN.of(
                        "For 'repro audit' to set %s against what the hardware can do, more is needed: %s.",
                        left.size() == timed.size() ? "it" : left.size() + " of its " + timed.size() + " points",
                        first.facts().missing()));
    }

    private static String speed(Speed speed) {
        return Fmt.of(
                "%s, at %s%s,",
                Fmt.capitalised(speed.kind().label),
                Units.tokensPerS(speed.value()),
                speed.streams() > 1 && Double.isFinite(speed.streams())
                        ? " over " + Fmt.number(speed.streams()) + " streams"
                        : "");
    }

    /** The one division that gives the limit. */
    private static String cause(Placement placed) {
        Roof roof = placed.rig().roof();
        Speed speed = placed.speed();
        double streams = speed.streams();
        if (speed.kind() == Speed.Kind.TOTAL) {
            return "";
        }
        if (!speed.writes() || roof.byArithmetic() < roof.byBandwidth(streams, speed.context())) {
            return Fmt.of(
                    "A token takes %s billion operations, and the hardware does %s trillion a second.",
                    Fmt.number(roof.flops() / placed.limit() / 1e9), Fmt.number(roof.flops() / 1e12));
        }
        double cache = roof.cacheBytes(speed.context());
        return Fmt.of(
                "Each %s reads %s, and the memory gives %s GB/s.",
                Double.isFinite(streams) ? "step" : "token",
                Units.gb(Double.isFinite(streams) ? roof.weightBytes() + streams * cache : cache),
                Fmt.number(roof.bandwidthFor(streams) / 1e9));
    }
}
