package repro.result;

/** Decides whether two runs of one file are repeats of each other. */
final class Repeats {
    private Repeats() {}

    static boolean of(Point first, Point second) {
        return first.setup().equals(second.setup()) && first.workload().equals(second.workload());
    }
}
