package repro.verdict;

import java.util.List;
import java.util.Locale;

/** Whether a number held. */
public enum Verdict {
    REPRODUCED(0),
    NOT_REPRODUCED(1),
    INCONCLUSIVE(0),
    NOT_COMPARABLE(0),
    INVALID(3);

    private final int exitCode;

    Verdict(int exitCode) {
        this.exitCode = exitCode;
    }

    /** One part that fails is enough to fail; to pass, all must. */
    public static Verdict ofAll(List<Verdict> parts) {
        if (parts.contains(NOT_REPRODUCED)) {
            return NOT_REPRODUCED;
        }
        return parts.isEmpty() || parts.contains(INCONCLUSIVE) ? INCONCLUSIVE : REPRODUCED;
    }

    public int exitCode() {
        return exitCode;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
