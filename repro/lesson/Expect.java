package repro.lesson;

import java.math.BigDecimal;
import repro.base.Fmt;

/** Assertions within a lesson's story. */
public final class Expect {
    private Expect() {}

    /** Fails unless the value rounds to the published one, which is given as it was printed. */
    public static String published(String printed, double value) {
        String rounded = Fmt.of("%." + new BigDecimal(printed).scale() + "f", value);
        if (!rounded.equals(printed)) {
            throw new AssertionError("expected " + printed + " but got " + rounded);
        }
        return rounded + ", as expected";
    }
}
