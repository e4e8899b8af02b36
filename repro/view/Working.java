package repro.view;

import static repro.analysis.Units.gb;
import static repro.base.Fmt.number;

import java.util.ArrayList;
import java.util.List;
import repro.base.Fmt;
import repro.limit.Likely;
import repro.limit.Placement;
import repro.limit.Rig;
import repro.limit.Roof;
import repro.limit.facts.ModelShape;

/** The arithmetic behind a limit, in lines that can be checked with a calculator. */
final class Working {
    private Working() {}

    static String of(Placement placed) {
        Rig rig = placed.rig();
        Roof roof = rig.roof();
        ModelShape model = rig.model();
        double streams = placed.speed().streams();
        double context = placed.speed().context();
        double cache = roof.cacheBytes(context);
        double step = roof.weightBytes() + streams * cache;
        List<String> lines = new ArrayList<>();
        lines.add(line("All weights", "%s", bytes(model.parameters(), rig.weightBytes())));
        lines.add(line(
                "A step reads",
                "%s%s",
                bytes(model.active(), roof.weightBytes()),
                model.experts()
                        ? " (only the chosen experts)"
                        : model.active() < model.parameters() ? " (not the embedding table)" : ""));
        if (cache > 0) {
            lines.add(line(
                    "With the cache",
                    "%s + %s x %s (%s tokens on average) = %s",
                    gb(roof.weightBytes()),
                    Fmt.count((long) streams, "stream"),
                    gb(cache),
                    number(context),
                    gb(step)));
        }
        lines.add(line(
                "Memory allows",
                "%s GB/s / %s%s = %s tokens/s%s",
                number(roof.bandwidthFor(streams) / 1e9),
                gb(step),
                streams > 1 ? " x " + number(streams) + " streams" : "",
                number(roof.byBandwidth(streams, context)),
                roof.bandwidthFor(streams) < roof.bandwidth()
                        ? " (the devices take turns)"
                        : rig.device().measured() ? " (bandwidth measured here)" : ""));
        if (Double.isFinite(roof.flops())) {
            lines.add(line(
                    "Compute allows",
                    "%s trillion operations/s / (2 x %s billion) = %s tokens/s",
                    number(roof.flops() / 1e12),
                    number(model.active() / 1e9),
                    number(roof.byArithmetic())));
        }
        if (placed.noExpectation().isEmpty()) {
            Likely likely = Likely.FITTED;
            lines.add(line(
                    "A likely token",
                    "%s ms at %s of %s + %s ms for %d layers = 1/%s s",
                    number(likely.readingMs(rig, context)),
                    Fmt.percent(likely.shareOfBandwidth()),
                    rig.device().count() > 1 ? "one device's bandwidth" : "the bandwidth",
                    number(likely.fixedMs(rig)),
                    model.layers(),
                    number(placed.expected())));
        }
        return String.join("\n", lines);
    }

    private static String bytes(double weights, double bytes) {
        return Fmt.of("%s billion x %s bits / 8 = %s", number(weights / 1e9), number(8 * bytes / weights), gb(bytes));
    }

    private static String line(String label, String format, Object... values) {
        return Fmt.of("%-15s ", label) + Fmt.of(format, values);
    }
}
