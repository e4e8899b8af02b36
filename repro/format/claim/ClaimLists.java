package repro.format.claim;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import repro.analysis.Stats;
import repro.audit.JsonValues;
import repro.base.Failure;

/** YAML reads {@code [1,250, 1,260]} as four numbers, so a comma inside a number would silently become repeats. */
final class ClaimLists {
    private static final Pattern LIST = Pattern.compile("\\[[\\d., ]{1,2000}+]");
    private static final Pattern TIGHT_COMMA = Pattern.compile("\\d,\\d");
    private static final Pattern NUMBER = Pattern.compile("[\\d.]+");

    /** Repeats do not differ by this factor, and the two halves of a number nearly always do. */
    private static final double WIDEST_SPREAD = 5;

    private ClaimLists() {}

    static void refuseCommasInNumbers(String file, String yaml) {
        LIST.matcher(yaml)
                .results()
                .map(MatchResult::group)
                .filter(ClaimLists::isAmbiguous)
                .findFirst()
                .ifPresent(list -> {
                    throw Failure.input(
                            "%s: in %s a comma seems to be part of a number; write numbers without a comma, as in [1250, 1260.5]",
                            file, list);
                });
    }

    private static boolean isAmbiguous(String list) {
        double[] values = NUMBER.matcher(list)
                .results()
                .mapToDouble(number -> JsonValues.number(number.group()))
                .filter(value -> value > 0)
                .toArray();
        return TIGHT_COMMA.matcher(list).find()
                && (list.contains(", ")
                        || list.matches(".*,0\\d.*")
                        || Stats.max(values) > WIDEST_SPREAD * Stats.min(values));
    }
}
