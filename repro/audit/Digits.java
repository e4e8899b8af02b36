package repro.audit;

import java.math.BigDecimal;
import java.util.stream.Stream;
import repro.base.Node;

/** How far rounding may have moved a published number: half of its last printed digit. */
public final class Digits {
    private Digits() {}

    /** For a number as a text prints it; 0 for anything else. */
    public static double half(String printed) {
        String plain = printed.replace(",", "").strip();
        return Double.isFinite(JsonValues.number(plain)) ? half(new BigDecimal(plain)) : 0;
    }

    /** For a number whose trailing zeros are lost. */
    public static double half(double value) {
        return half(BigDecimal.valueOf(value).stripTrailingZeros());
    }

    /** For a number in JSON. Python also writes 5000.0 for what it has rounded to a whole number. */
    public static double half(Node published) {
        double value = JsonValues.number(published);
        return Double.isFinite(value)
                ? Math.max(half(published.json().asText()), Math.min(half(value), 0.005 * Math.abs(value)))
                : 0;
    }

    /** The share by which the rounding of these numbers may move a product or a quotient of them. */
    public static double share(Node... factors) {
        return Stream.of(factors)
                        .filter(factor -> Math.abs(JsonValues.number(factor)) > 0)
                        .mapToDouble(factor -> {
                            double size = Math.abs(JsonValues.number(factor));
                            // Nobody rounds a measurement to one whole digit.
                            return 1 / (1 - Math.min(half(factor), size < 10 ? 0.05 : 0.5) / size);
                        })
                        .reduce(1, (a, b) -> a * b)
                - 1;
    }

    /** How far a published number may be from the value that these factors give for it. */
    public static double tolerance(Node published, double value, Node... factors) {
        return half(published) + (1e-6 + share(factors)) * Math.abs(value) + 1e-9;
    }

    private static double half(BigDecimal number) {
        return 0.5 * Math.pow(10, -Math.max(0, number.scale()));
    }
}
