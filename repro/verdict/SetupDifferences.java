package repro.verdict;

import static repro.result.Setup.ENGINE;
import static repro.result.Setup.GPU;
import static repro.result.Setup.MODEL;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.result.Fact;
import repro.result.Hardware;
import repro.result.Setup;
import repro.verdict.Criteria.Setups;
import repro.verdict.Difference.Status;

/** Sets two set-ups side by side. */
public final class SetupDifferences {
    private static final List<String> MAIN = List.of(GPU, MODEL, ENGINE);
    private static final List<String> MUST_AGREE = List.of(GPU, MODEL, Setup.PRECISION);
    /** These make the hardware where no GPU does the work. */
    private static final Set<String> HOST = Set.of(Setup.CPU, Setup.CORES, Setup.MEMORY, Setup.SYSTEM);

    private static final Set<String> VENDOR_WORDS =
            Set.of("nvidia", "amd", "intel", "geforce", "tesla", "instinct", "r", "tm");

    private static final Pattern HUB_CACHE = Pattern.compile("models--.+?--([^/]+)");

    private SetupDifferences() {}

    public static List<Difference> of(Setup reference, Setup rerun, Criteria rules) {
        Set<String> facts = new LinkedHashSet<>(MAIN);
        Map<String, Fact> before = reference.facts();
        Map<String, Fact> after = rerun.facts();
        facts.addAll(before.keySet());
        facts.addAll(after.keySet());
        boolean mixed = facts.remove(Setup.GPU_MIX);
        boolean onCpu = reference.hardware().onCpu() || rerun.hardware().onCpu();
        List<Difference> differences = new ArrayList<>();
        for (String fact : facts) {
            String a = before.getOrDefault(fact, Fact.UNKNOWN).value();
            String b = after.getOrDefault(fact, Fact.UNKNOWN).value();
            Status status = a.isEmpty() || b.isEmpty()
                    ? Status.UNKNOWN
                    : fact.equals(GPU)
                            ? gpu(reference.hardware(), rerun.hardware(), rules.gpuPattern())
                            : status(fact, a, b);
            if (status == Status.DIFFERS && rules.differing().contains(fact)) {
                status = Status.ON_PURPOSE;
            }
            boolean needed =
                    rules.setups() != Setups.AS_STATED && mustBeKnown(fact, before.getOrDefault(fact, Fact.UNKNOWN));
            boolean matters = MUST_AGREE.contains(fact) || (onCpu && HOST.contains(fact));
            boolean blocks = status == Status.DIFFERS ? needed || matters : status == Status.UNKNOWN && needed;
            if (blocks && rules.setups() == Setups.VOUCHED) {
                status = status == Status.DIFFERS ? Status.DIFFERS_VOUCHED : Status.UNKNOWN_VOUCHED;
            }
            differences.add(new Difference(fact, a, b, status, blocks && !status.vouched()));
        }
        if (mixed) {
            differences.add(
                    new Difference(Setup.GPU_MIX, reference.value(GPU), rerun.value(GPU), Status.DIFFERS, true));
        }
        return differences;
    }

    /** Few files state a precision, so it is asked of a rerun only where the reference states one. */
    private static boolean mustBeKnown(String fact, Fact ofReference) {
        return MAIN.contains(fact)
                || (fact.equals(Setup.PRECISION) && ofReference.known() && ofReference.basis() != Fact.Basis.INFERRED);
    }

    private static Status status(String fact, String a, String b) {
        return switch (fact) {
            case MODEL -> same(modelName(a).equals(modelName(b)) && !otherPublishers(a, b));
            case ENGINE -> byWords(a, b);
            default -> same(a.equalsIgnoreCase(b));
        };
    }

    /** Unlike cards that served together are listed with a plus sign, and a pattern that fits one of them is not enough. */
    private static Status gpu(Hardware a, Hardware b, String pattern) {
        String device = b.device().value();
        if (a.devices() != b.devices()) {
            return Status.DIFFERS;
        }
        return pattern.isEmpty()
                ? byWords(a.device().value(), device)
                : same(device.matches(pattern) && !device.contains(" + ") && !b.mixed());
    }

    /** "H100" may or may not be an "NVIDIA H100 PCIe", and "vllm" may or may not be "vllm 0.24.0". */
    private static Status byWords(String a, String b) {
        Set<String> first = words(a);
        Set<String> second = words(b);
        if (first.equals(second)) {
            return Status.SAME;
        }
        return first.containsAll(second) || second.containsAll(first) ? Status.UNKNOWN : Status.DIFFERS;
    }

    private static Set<String> words(String name) {
        return Stream.of(name.toLowerCase(Locale.ROOT).split("[^\\p{L}\\p{N}.]+", -1))
                .map(word -> word.replaceFirst("^v(?=\\d+\\.)", ""))
                .filter(word -> !word.isEmpty() && !VENDOR_WORDS.contains(word))
                .collect(Collectors.toSet());
    }

    /** The last part of a hub name or a path, so that a model on disk is the same as its name on the hub. */
    private static String modelName(String model) {
        String path = model.toLowerCase(Locale.ROOT).replace('\\', '/').replaceFirst("/$", "");
        Matcher cached = HUB_CACHE.matcher(path);
        return cached.find()
                ? cached.group(1)
                : path.substring(path.lastIndexOf('/') + 1).replaceFirst("^.*--", "");
    }

    /** Two publishers on the hub may give different weights the same name. */
    private static boolean otherPublishers(String a, String b) {
        String hubName = "(?i)(?!(models?|weights|checkpoints|data)/)\\w[\\w.-]*/[\\w.-]+";
        return a.matches(hubName) && b.matches(hubName) && !a.equalsIgnoreCase(b);
    }

    private static Status same(boolean same) {
        return same ? Status.SAME : Status.DIFFERS;
    }
}
