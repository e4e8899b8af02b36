package repro.limit;

/** Where a speed stands against its limit, the worst first. */
public enum Standing {
    /** Nothing could explain it. */
    BEYOND,
    /** It is over the limit, and something that is not ruled out would have to explain that. */
    ABOVE,
    FAR_BELOW,
    WITHIN
}
