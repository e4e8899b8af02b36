package repro.result;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What did the work.
 *
 * @param device the GPU's name without a count, or "none"
 * @param count how many of them, on the same basis; 0 if that is not said, which is taken for one
 * @param mixed whether parts of one run used unlike GPUs, all of which {@code device} then names
 */
public record Hardware(Fact device, int count, boolean mixed, Fact cpu, Fact cores, Fact memory, Fact system) {
    private static final List<String> NUMBERS =
            List.of("one|single", "two|dual", "three|triple", "four|quad", "five", "six", "seven", "eight");

    private static final Pattern COUNT_FIRST =
            Pattern.compile("(?i)([1-9]\\d{0,2}(?= ?[x×*])|[1-9]\\d{3}(?= [x×] )|[1-9]\\d?(?= (?!gi?b|cores?))|(?:"
                    + String.join("|", NUMBERS) + ")(?= )) ?[x×*]? ?(?!\\d{1,2}$)([^ x×*].*)");

    private static final Pattern COUNT_LAST =
            Pattern.compile("(.+?) ?\\(?(?:(?<!\\p{L})[x×*] ?([1-9]\\d{0,3})|(?<=\\()([1-9]\\d?) ?[x×])\\)?");

    /** GPUs alone. */
    public static Hardware named(String gpu) {
        return Setup.UNKNOWN.stated(Setup.GPU, gpu).hardware();
    }

    /** {@code gpu} is as people write it: "H100", "2 x H100", "H100 x2" or "dual 3090". */
    static Hardware of(Fact gpu, boolean mixed, Fact cpu, Fact cores, Fact memory, Fact system) {
        Matcher first = COUNT_FIRST.matcher(gpu.value());
        Matcher last = COUNT_LAST.matcher(gpu.value());
        String device = gpu.value();
        int count = 0;
        if (first.matches()) {
            device = first.group(2);
            count = count(first.group(1));
        } else if (last.matches() && !device.matches(".*[+,].*")) {
            device = last.group(1);
            count = count(requireNonNullElse(last.group(2), last.group(3)));
        }
        return new Hardware(new Fact(device, gpu.basis()), count, mixed, cpu, cores, memory, system);
    }

    private static int count(String word) {
        return IntStream.rangeClosed(1, NUMBERS.size())
                .filter(n -> word.matches("(?i)" + NUMBERS.get(n - 1)))
                .findFirst()
                .orElseGet(() -> Integer.parseInt(word));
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
