package repro.audit;

import java.util.Optional;
import java.util.regex.Pattern;

/** Knows a value that cannot be from the name that it stands under. In doubt it accuses nothing. */
final class Impossible {
    private static final Pattern STATISTIC =
            Pattern.compile("mean|avg|median|min|max|std|stdev|std_dev|p\\d+|percentiles");
    private static final Pattern NEVER_NEGATIVE = Pattern.compile(
            "(.*_)?(ms|s|w|j|mb|gib|count|counts|samples|frames|throughput|goodput|duration|latency|ttfts|itls|completed|failed)"
                    + "|tok_s_.*|(total|prompt|completion|input|output|n)_(.*_)?(tokens|lens|requests)");
    /** Differences, and settings for which -1 means "no limit". */
    private static final Pattern SIGNED =
            Pattern.compile(".*(late(?!ncy)|delay|diff|drift|delta|lag|overhead|timeout|limit|max_).*");

    private Impossible() {}

    /** A statistic such as "median" goes by the name of what it summarises. */
    static String name(String outer, String key) {
        return STATISTIC.matcher(key).matches() ? outer : key;
    }

    static Optional<String> fault(String name, double value) {
        if (name.endsWith("_frac") && (value < 0 || value > 1)) {
            return Optional.of("a share lies between 0 and 1");
        }
        return value < 0
                        && NEVER_NEGATIVE.matcher(name).matches()
                        && !SIGNED.matcher(name).matches()
                ? Optional.of("a time, a rate or a count cannot be negative")
                : Optional.empty();
    }
}
