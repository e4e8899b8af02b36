package repro.check;

import java.util.Arrays;
import java.util.Optional;
import repro.base.Fmt;

/** The rule for a client that fell behind its schedule. */
public final class Lateness {
    public static final String CONDITION = "the client kept to its schedule";

    private static final double LIMIT_MS = 50;
    private static final double ALLOWED_SHARE = 0.01;

    private Lateness() {}

    /** What is wrong, if more than 1% of the sends were over 50 ms late. */
    public static Optional<String> fault(double[] lateMs) {
        long late = Arrays.stream(lateMs).filter(ms -> ms > LIMIT_MS).count();
        return late > ALLOWED_SHARE * lateMs.length
                ? Optional.of(Fmt.of(
                        "the client fell behind, with %d of %d sends over %.0f ms late", late, lateMs.length, LIMIT_MS))
                : Optional.empty();
    }
}
