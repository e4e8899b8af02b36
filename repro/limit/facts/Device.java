package repro.limit.facts;

/**
 * One device, or several taken together. The figures are totals, and an unknown one is NaN.
 *
 * @param family "nvidia", "amd", "intel", "apple", "cpu" or "other"
 * @param memoryGib makers say "GB" for these
 * @param tflops16 the peak rate on dense 16-bit numbers; likewise on 8 and 4 bits
 */
public record Device(
        String name,
        String family,
        int count,
        double memoryGib,
        double bandwidthGbS,
        double tflops16,
        double tflops8,
        double tflops4,
        String source) {
    /** The source of a bandwidth that was timed, and so may be less than the memory can give. */
    public static final String MEASURED = "measured";

    /** A device of which only the name and the kind are known. */
    public static Device named(String name, String family) {
        return new Device(name, family, 1, Double.NaN, Double.NaN, Double.NaN, Double.NaN, Double.NaN, "");
    }

    public boolean measured() {
        return source.equals(MEASURED);
    }

    public double tflops(int bits) {
        return bits <= 4 ? tflops4 : bits <= 8 ? tflops8 : tflops16;
    }

    /** This many of one device. */
    public Device times(int n) {
        return n == 1
                ? this
                : new Device(
                        n + " x " + name,
                        family,
                        n * count,
                        n * memoryGib,
                        n * bandwidthGbS,
                        n * tflops16,
                        n * tflops8,
                        n * tflops4,
                        source);
    }

    Device plus(Device other) {
        return new Device(
                name + " + " + other.name,
                family,
                count + other.count,
                memoryGib + other.memoryGib,
                bandwidthGbS + other.bandwidthGbS,
                tflops16 + other.tflops16,
                tflops8 + other.tflops8,
                tflops4 + other.tflops4,
                source.contains(other.source) ? source : source + "; " + other.source);
    }

    /** A size in its name goes, if it no longer holds. */
    public Device withMemory(double gib) {
        return new Device(
                gib == memoryGib ? name : name.replaceFirst(" \\d+GB$", ""),
                family,
                count,
                gib,
                bandwidthGbS,
                tflops16,
                tflops8,
                tflops4,
                source);
    }

    public Device withBandwidth(double gbS, String from) {
        return new Device(name, family, count, memoryGib, gbS, tflops16, tflops8, tflops4, from);
    }

    public Device withTflops(double at16, double at8, double at4) {
        return new Device(name, family, count, memoryGib, bandwidthGbS, at16, at8, at4, source);
    }
}
