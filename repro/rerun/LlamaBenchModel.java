package repro.rerun;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.result.Setup;

/** Tells whether llama-bench loaded other weights than the published ones. Builds differ in their names for one file. */
final class LlamaBenchModel {
    /** As in "Q8_0", "Q4_K - Medium", "Q4_K_M" or "IQ2_XS - 2.3125 bpw". */
    private static final Pattern QUANTISATION =
            Pattern.compile("(?<![A-Z0-9])([IT]?Q\\d\\w*|B?FP?(?:16|32)|[A-Z]{2}FP4)(?: - ([SML]))?");

    private static final Pattern NOMINAL = Pattern.compile("(?<![\\w.])(\\d[\\d.X]*[MB])\\b");
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) ?(MiB|GiB|M|B)");
    /** Two digits after the point can be off by this much on a side. */
    private static final double PRINTED = 1.01;

    private LlamaBenchModel() {}

    /** What either side leaves unknown is no difference. */
    static boolean differs(Setup a, Setup b) {
        double[] ratios = Stream.of(Setup.MODEL_SIZE, Setup.PARAMETERS)
                .mapToDouble(fact -> amount(a.value(fact)) / amount(b.value(fact)))
                .filter(ratio -> !Double.isNaN(ratio))
                .toArray();
        return differs(QUANTISATION, a, b)
                || (ratios.length == 0 && differs(NOMINAL, a, b))
                || Arrays.stream(ratios).anyMatch(ratio -> Math.max(ratio, 1 / ratio) > PRINTED);
    }

    /** Its name with its size, since files of different sizes may have one name. */
    static String described(Setup setup) {
        return Stream.of(Setup.MODEL, Setup.PRECISION, Setup.MODEL_SIZE, Setup.PARAMETERS)
                .map(setup::value)
                .filter(value -> !value.isEmpty())
                .collect(Collectors.joining(", "));
    }

    private static boolean differs(Pattern part, Setup a, Setup b) {
        return !found(part, a).isEmpty()
                && !found(part, b).isEmpty()
                && !found(part, a).equals(found(part, b));
    }

    private static String found(Pattern part, Setup setup) {
        Matcher found =
                part.matcher((setup.value(Setup.PRECISION) + " " + setup.value(Setup.MODEL)).toUpperCase(Locale.ROOT));
        return found.find() ? found.group().replace(" - ", "_").replaceFirst("^FP", "F") : "";
    }

    private static double amount(String text) {
        Matcher amount = AMOUNT.matcher(text);
        return !amount.matches()
                ? Double.NaN
                : Double.parseDouble(amount.group(1))
                        * switch (amount.group(2)) {
                            case "GiB" -> 1024;
                            case "B" -> 1000;
                            default -> 1;
                        };
    }
}
