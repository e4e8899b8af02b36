package repro.report;

import org.jspecify.annotations.Nullable;
import repro.base.Fmt;

/** Something that a careful reader should know, in plain text. */
public record Finding(String title, String text) {
    public static Finding of(String title, String format, @Nullable Object... values) {
        return new Finding(title, Fmt.of(format, values));
    }
}
