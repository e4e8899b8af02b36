package repro.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** One thing that is known about a set-up or a workload, and how it is known. What is unknown has an empty value. */
public record Fact(String value, Basis basis) {
    public static final Fact UNKNOWN = new Fact("", Basis.ASSUMED);

    public boolean known() {
        return !value.isEmpty();
    }

    /** Whether it was stated or measured, and not worked out or guessed. */
    public boolean certain() {
        return basis == Basis.STATED || basis == Basis.MEASURED;
    }

    /** How a fact is known. */
    public enum Basis {
        /** The file or its publisher says so. */
        STATED,
        /** Our own run observed it. */
        MEASURED,
        /** It follows from the file's other figures. */
        INFERRED,
        /** Nothing says so; it is a default or a guess. */
        ASSUMED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
