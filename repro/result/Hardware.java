package repro.result;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What did the work.
 *
 * @param device the GPU's name without a count, or "none"
 * @param count how many of them, on the same basis; 0 if that is not said, which is taken for one
 * @param mixed whether parts of one run used unlike GPUs, all of which {@code device} then names
 */
public record Hardware(Fact device, int count, boolean mixed, Fact cpu, Fact cores, Fact memory, Fact system) {
    private static final Pattern COUNTED =
            Pattern.compile("([1-9]\\d{0,3}) ?[x×] ?(.+)|(.+?) ?\\b[x×] ?([1-9]\\d{0,3})");

    /** {@code gpu} is as people write it: "H100", "2 x H100" or "H100 x2". */
    static Hardware of(Fact gpu, boolean mixed, Fact cpu, Fact cores, Fact memory, Fact system) {
        Matcher counted = COUNTED.matcher(gpu.value());
        if (!counted.matches()) {
            return new Hardware(gpu, 0, mixed, cpu, cores, memory, system);
        }
        boolean countFirst = counted.group(1) != null;
        return new Hardware(
                new Fact(counted.group(countFirst ? 2 : 3), gpu.basis()),
                Integer.parseInt(counted.group(countFirst ? 1 : 4)),
                mixed,
                cpu,
                cores,
                memory,
                system);
    }

    /** The device with its count, such as "2 x H100". */
    public Fact gpu() {
        return count == 0 ? device : new Fact(count + " x " + device.value(), device.basis());
    }

    public int devices() {
        return Math.max(1, count);
    }

    /** Whether no GPU is known to do the work. */
    public boolean onCpu() {
        return !device.known() || device.value().equals("none");
    }

    /** The GPU, or the CPU where that does the work; empty if it is unknown. */
    public String name() {
        return (onCpu() ? cpu : gpu()).value();
    }
}
