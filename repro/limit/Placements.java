package repro.limit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.base.Json;
import repro.base.Node;
import repro.limit.facts.Device;
import repro.limit.facts.Devices;
import repro.limit.facts.Found;
import repro.limit.facts.ModelShape;
import repro.result.Fact;
import repro.result.Point;
import repro.result.Result;
import repro.result.Setup;
import repro.result.Window;

/**
 * Every point of a result under its roof.
 *
 * @param result with what is known from outside laid over its set-ups
 */
public record Placements(Result result, Known known, List<Placed> points) {
    /** The keys under which a live run notes these in each window. */
    public static final String BANDWIDTH = "bandwidth_gb_s";

    public static final String SHAPE = "model_shape";

    /**
     * One point.
     *
     * @param speeds its main speed first; none if it has no speed, or if its rig is not known
     */
    public record Placed(String name, Point point, Rigs facts, boolean hasSpeed, List<Placement> speeds) {
        public Optional<Placement> main() {
            return speeds.stream()
                    .findFirst()
                    .filter(first -> first.speed().writes()
                            || first.speed().bare()
                            || point.speed().isPresent());
        }

        /** The speed that stands worst, and of several such the one nearest the front. */
        public Optional<Placement> worst() {
            return speeds.stream().min(Comparator.comparing(Placement::standing));
        }

        public double limit() {
            return main().map(Placement::limit).orElse(Double.NaN);
        }

        public double share() {
            return main().map(Placement::share).orElse(Double.NaN);
        }

        private ObjectNode json() {
            ObjectNode json = point.json();
            json.set("limit_tok_s", Json.tree(limit()));
            return json.set("share_of_limit", Json.tree(share()));
        }
    }

    public static Placements of(Result measured, Known known) {
        Result result = laidOver(measured, known.names());
        List<String> names = result.pointNames();
        Map<Setup, Rigs> bySetup = new HashMap<>();
        List<Placed> points = new ArrayList<>();
        for (Point point : result.points()) {
            Rigs facts = bySetup.computeIfAbsent(
                    point.setup().withoutPrices(), setup -> new Rigs(setup, factsFor(setup, result, known)));
            List<Speed> speeds = Speed.of(point);
            points.add(new Placed(
                    names.get(points.size()),
                    point,
                    facts,
                    !speeds.isEmpty(),
                    facts.rig().map(rig -> Placement.of(rig, speeds)).orElse(List.of())));
        }
        return new Placements(result, known, points);
    }

    /** The points as --json gives them. */
    public JsonNode json() {
        return Json.tree(points.stream().map(Placed::json).toList());
    }

    /** The points that have a limit. */
    public List<Placed> placed() {
        return points.stream().filter(point -> point.share() > 0).toList();
    }

    public Optional<Placed> nearestTheLimit() {
        return placed().stream().max(Comparator.comparingDouble(Placed::share));
    }

    /** A name takes the place of the file's own, unless the file's points differ in that fact. Then it only fills gaps. */
    private static Result laidOver(Result result, Setup names) {
        Set<String> varying = names.facts().keySet().stream()
                .filter(fact -> result.points().stream()
                                .map(point -> point.setup().value(fact))
                                .distinct()
                                .count()
                        > 1)
                .collect(Collectors.toSet());
        return names.facts().isEmpty()
                ? result
                : result.withEachPoint(point -> {
                    Map<String, Fact> facts = names.facts();
                    facts.keySet()
                            .removeIf(fact -> varying.contains(fact)
                                    && !point.setup().value(fact).isEmpty());
                    return point.with(point.setup().with(Setup.of(facts)));
                });
    }

    /** The facts behind a name go where the name went. Otherwise a live run's own notes serve. */
    private static Known factsFor(Setup setup, Result result, Known known) {
        List<Window> windows = result.windows().stream()
                .filter(window -> window.fact(Setup.MODEL).equals(setup.value(Setup.MODEL)))
                .toList();
        return new Known(
                known.names(),
                known.device()
                        .filter(_ -> holds(known, setup, Setup.GPU))
                        .or(() -> measured(setup, noted(windows, BANDWIDTH))),
                known.model()
                        .filter(_ -> holds(known, setup, Setup.MODEL))
                        .or(() -> noted(windows, SHAPE)
                                .findFirst()
                                .map(shape -> Found.exactly(shape.as(ModelShape.class)))));
    }

    private static boolean holds(Known known, Setup setup, String fact) {
        return known.names().value(fact).isEmpty() || known.names().value(fact).equals(setup.value(fact));
    }

    /** A device's rating is a true ceiling, so its measured bandwidth serves only where the table does not have it. */
    private static Optional<Found<Device>> measured(Setup setup, Stream<Node> bandwidths) {
        String name = setup.hardware().name();
        boolean onCpu = setup.hardware().onCpu();
        return bandwidths
                .map(Node::number)
                .max(Double::compare)
                .filter(_ -> Devices.find(name, 1)
                        .filter(found -> found.sure() && !onCpu)
                        .isEmpty())
                .map(gbS -> Found.exactly(
                        Device.named(name, onCpu ? "cpu" : "nvidia").withBandwidth(gbS, Device.MEASURED)));
    }

    private static Stream<Node> noted(List<Window> windows, String key) {
        return windows.stream().map(window -> window.noted().get(key)).filter(Node::present);
    }
}
