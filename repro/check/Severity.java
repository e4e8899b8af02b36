package repro.check;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How much it matters, the worst first. Every view shows the findings in this order. */
public enum Severity {
    /** The figures should not be cited as they stand. */
    SERIOUS,
    /** The figures may mislead. */
    WARNING,
    NOTE;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
