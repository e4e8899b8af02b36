package repro.format.pages;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import repro.analysis.Claim;
import repro.analysis.Claim.Status;
import repro.base.Fmt;
import repro.check.Caveat;
import repro.check.Warning;
import repro.format.pages.words.Identity;
import repro.format.pages.words.Identity.Range;
import repro.format.pages.words.Identity.Worked;
import repro.format.pages.words.Tool;

/**
 * Holds the figures of a row against each other. A tool's formulas are certain, so breaking one is a mismatch. A hand-made row
 * is only questioned, and only if it breaks a formula that its neighbours obey.
 */
final class SelfChecks {
    /** A tool works in single precision. */
    private static final double TIGHT = 1e-5;

    private static final double CLEARLY_OFF = 0.1;

    final List<Claim> claims = new ArrayList<>();
    private final Set<String> names = new HashSet<>();

    /** Checks the points of one sheet, each of which is a list of speeds. Returns what is to be said against each, by its index. */
    Map<Integer, Caveat> check(List<List<Stated>> points, Optional<Tool> tool) {
        List<Map<String, Range>> rows = points.stream().map(SelfChecks::figures).toList();
        Map<Integer, Caveat> doubts = new HashMap<>();
        Map<Stated, Claim> checked = new HashMap<>();
        for (Identity identity : tool.map(Tool::checks).orElseGet(Identity::ofAnyTable)) {
            Map<Integer, Worked> worked = new HashMap<>();
            for (int i = 0; i < rows.size(); i++) {
                Range printed = rows.get(i).get(identity.figure());
                int index = i;
                if (printed != null && printed.low() > 0) {
                    identity.against(printed, rows.get(i)).ifPresent(result -> worked.put(index, result));
                }
            }
            long obeying = worked.values().stream()
                    .filter(result -> result.gap() <= Kinds.LOOSE)
                    .count();
            worked.forEach((i, result) -> {
                Optional<Stated> speed = points.get(i).stream()
                        .filter(one -> one.key.equals(identity.figure()))
                        .findFirst();
                boolean holds = result.gap() <= (tool.isPresent() ? TIGHT : Kinds.LOOSE);
                if (tool.isPresent() || (holds && 2 * obeying > worked.size())) {
                    Stated at = speed.orElse(points.get(i).getFirst());
                    Claim claim = new Claim(
                            name(at, speed.isPresent() ? at.head : identity.figure()),
                            Fmt.of(
                                    "%.6g",
                                    rows.get(i)
                                            .getOrDefault(identity.figure(), result.value())
                                            .middle()),
                            Fmt.of("%.6g", result.value().middle()),
                            holds ? Status.CONSISTENT : Status.MISMATCH,
                            (identity.atMost() ? "at most " : "") + result.formula());
                    if (speed.isEmpty() || checked.putIfAbsent(at, claim) == null) {
                        claims.add(claim);
                    }
                } else if (result.gap() > CLEARLY_OFF && obeying >= 3 && obeying >= 0.75 * worked.size()) {
                    speed.ifPresent(one -> doubts.put(
                            i,
                            Warning.ROW_DOES_NOT_ADD_UP.of(
                                    "'%s' is %s, but %s gives %s. That formula holds in %d of the table's %d rows.",
                                    Fmt.line(one.head),
                                    Fmt.number(one.amount.value()),
                                    result.formula(),
                                    Fmt.number(result.value().middle()),
                                    obeying,
                                    worked.size())));
                }
            });
        }
        points.stream()
                .flatMap(List::stream)
                .filter(speed -> !checked.containsKey(speed))
                .forEach(speed -> claims.add(new Claim(
                        name(speed, speed.head),
                        Double.toString(speed.amount.value()),
                        "",
                        Status.UNVERIFIABLE,
                        "nothing on the page checks it")));
        return doubts;
    }

    private static Map<String, Range> figures(List<Stated> point) {
        Map<String, Range> figures = point.getFirst().figures();
        // A median obeys none of the formulas of the means beside it.
        point.stream()
                .filter(speed -> !speed.sense.statistic().equals("median"))
                .forEach(speed -> figures.put(speed.key, speed.printed()));
        return point.stream().allMatch(speed -> speed.sense.statistic().equals("median")) ? Map.of() : figures;
    }

    private String name(Stated speed, String what) {
        String name = "line " + speed.line + ": " + what;
        return names.add(name) ? name : name + " (" + claims.size() + ")";
    }
}
