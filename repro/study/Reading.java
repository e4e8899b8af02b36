package repro.study;

import java.util.List;
import java.util.Map;
import repro.analysis.Claim;
import repro.check.Caveat;
import repro.page.Section;
import repro.report.Finding;
import repro.result.Point;
import repro.result.Result;

/** What a reader makes of one file: its result, its claims, and what its source adds to a report. */
public interface Reading extends Exhibits {
    /** What it measured, in terms that all formats share. */
    Result result();

    List<Claim> claims();

    String title();

    /** What the first screen of its report says. */
    Gist gist();

    /** What it says, for scripts and notebooks. */
    default String answer() {
        return gist().says();
    }

    /** Its main numbers, by the names that --json gives them. */
    Map<String, Object> headline();

    /** The warnings that only its reader can see. One takes the place of a check's of the same kind. */
    default List<Caveat> caveats() {
        return List.of();
    }

    /** What else a careful reader finds in it. */
    List<Finding> notes();

    /** The part of its report that shows its tables. */
    Section numbers();

    /** This reading as if its file held only these points. A suite's record stays whole. */
    default Reading only(List<Point> points) {
        return this;
    }

    /** Whether it has many results of unlike set-ups, so that its report ranks them. */
    default boolean ranked() {
        return false;
    }

    /** Where the file says that its figures were published, often a web address; empty if it does not say. */
    default String source() {
        return "";
    }

    /** Audio in the run folder, as paths with their labels. */
    default Map<String, String> audio() {
        return Map.of();
    }

    /** Whether it fails by its source's own rules, as a patch does that the gates refuse. */
    default boolean refused() {
        return false;
    }
}
