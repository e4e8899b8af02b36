package repro.result;

import java.util.Locale;
import java.util.stream.Stream;
import repro.analysis.Stats;

/** What a server's own metrics say of a run. docs/commands.md defines each. */
public enum ServerFigure {
    RUNNING,
    WAITING,
    KV_CACHE_SHARE,
    PEAK_RUNNING,
    PEAK_WAITING,
    PEAK_KV_CACHE_SHARE,
    PREEMPTIONS,
    PREFIX_HIT_SHARE,
    DRAFT_ACCEPTANCE,
    REQUESTS,
    PROMPT_TOKENS,
    OUTPUT_TOKENS;

    /** Its name in --json and in tables. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Its key among a run's stated figures. */
    public String key() {
        return "server_" + id();
    }

    /** The mean over a point's repeats; NaN if the server did not give it. */
    public double of(Point point) {
        return Stats.mean(point.values(key()));
    }

    public static boolean anyOf(Point point) {
        return Stream.of(values()).anyMatch(figure -> figure.of(point) >= 0);
    }
}
