package repro.lesson;

import java.math.BigDecimal;
import repro.base.Failure;
import repro.base.Fmt;

/** Sets a value that a lesson computed beside the record's. */
public final class Expect {
    static final String DEPARTS = ", where the record has ";

    private Expect() {}

    /** Says whether the value rounds to the published one, which is given as it was printed. */
    public static String published(String printed, double value) {
        if (!printed.matches("-?\\d+(\\.\\d+)?")) {
            throw Failure.input("'%s' should be a number as it was printed, such as 95.385", printed);
        }
        String rounded = Fmt.of("%." + new BigDecimal(printed).scale() + "f", value);
        return rounded.equals(printed)
                ? rounded + ", as expected"
                : (Double.isFinite(value) ? rounded : "No number") + DEPARTS + printed
                        + ". That is to be expected if you changed a value.";
    }
}
