package repro.study;

import repro.base.Source;

/** A kind of result file, known by its content. */
public interface Format {
    /** How well a file fits a format, the worst first. A file is read by the format that it fits best. */
    enum Fit {
        NONE,
        /** It has a mark of the format, which another kind of file could have too. */
        WEAK,
        /** It has all that the format requires. */
        GOOD,
        /** It has that, and a mark that no other format has. */
        EXACT;

        /** This fit if the condition holds, and otherwise none. */
        public Fit when(boolean condition) {
            return condition ? this : NONE;
        }
    }

    /** What --format calls it. */
    String name();

    /** Never throws, whatever the file holds. */
    Fit fit(Source source);

    Reading read(Source source);
}
