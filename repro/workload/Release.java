package repro.workload;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A release of vLLM, and the rules by which its benchmark made requests. Each was read from that release's source. */
record Release(int number) {
    private static final Pattern VERSION = Pattern.compile("v?(\\d{1,3})\\.(\\d{1,3})(?:\\.(\\d{1,3}))?.*");

    static Release of(FlagValues values) {
        Matcher version = VERSION.matcher(values.text(Flag.VLLM_RELEASE));
        if (!version.matches()) {
            throw values.wrong(Flag.VLLM_RELEASE, "a version such as 0.10.1");
        }
        return new Release(1_000_000 * Integer.parseInt(version.group(1))
                + 1000 * Integer.parseInt(version.group(2))
                + (version.group(3) == null ? 0 : Integer.parseInt(version.group(3))));
    }

    /** Whether random lengths lay between ratio times the length and the length, as they still do in SGLang. */
    boolean ratioIsLowerBound() {
        return !since(8, 4);
    }

    /** Whether a random prompt leaves room for special tokens, and is encoded again and cut to its length. */
    boolean cutsPrompts() {
        return since(9, 1);
    }

    /** Whether the cut allows for the prefix, and a prompt's length is counted and not taken to be what was asked. */
    boolean countsPrompts() {
        return since(9, 2);
    }

    /** Whether a gap comes before each request, not after it, and the schedule ends at count / rate. */
    boolean stretchesSchedule() {
        return since(10, 0);
    }

    /** Whether random prompts come from a PCG64 of their own, with their longest lengths rounded up. */
    boolean usesPcg() {
        return since(10, 2);
    }

    /** Whether random prompts avoid special tokens, and are padded and cut until their length fits. */
    boolean fitsPrompts() {
        return since(11, 1);
    }

    boolean randomIgnoresEos() {
        return since(11, 1);
    }

    boolean greedyByDefault() {
        return !since(15, 0);
    }

    boolean fitsPrefix() {
        return since(17, 0);
    }

    /** Whether it installs with transformers 5, and not with 4, which reads some tokenizers differently. */
    boolean usesTransformers5() {
        return since(19, 1);
    }

    private boolean since(int minor, int patch) {
        return number >= 1000 * minor + patch;
    }
}
