package repro.base;

/** The versions of the program and of what it stores. */
public final class Version {
    public static final String PROGRAM = "0.1.0";
    /** Of run.json, the journal and a record's key {@code repro}. */
    public static final int FORMAT = 1;

    private Version() {}

    /** Returns the object, unless its format is newer than ours. */
    public static Node readable(Node stored) {
        int format = stored.get("format").integer();
        if (format > FORMAT) {
            throw Failure.input("%s was written by a newer repro, in format %d", stored.file(), format);
        }
        return stored;
    }
}
