package repro.check;

/**
 * One warning, as it was found in one run or in a whole result. A reader is told all of one kind as one finding.
 *
 * @param run the name of the run; empty if it is about the whole
 */
public record Caveat(Warning kind, Severity severity, String title, String text, String run) {
    /** For a case that is more or less grave than is usual for its kind. */
    public Caveat as(Severity other) {
        return new Caveat(kind, other, title, text, run);
    }

    public Caveat titled(String other) {
        return new Caveat(kind, severity, other, text, run);
    }

    public Caveat in(String name) {
        return new Caveat(kind, severity, title, text, name);
    }

    Caveat followedBy(String sentence) {
        return new Caveat(kind, severity, title, text + " " + sentence, run);
    }
}
