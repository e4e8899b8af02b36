package repro.workload;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A release of vLLM, and the rules by which its benchmark made requests. */
record Release(int major, int minor, int patch) {
    private static final Pattern VERSION = Pattern.compile("v?(\\d{1,3})\\.(\\d{1,3})(?:\\.(\\d{1,3}))?.*");

    static Release of(FlagValues values) {
        Matcher version = VERSION.matcher(values.text(Flag.VLLM_RELEASE));
        if (!version.matches()) {
            throw values.wrong(Flag.VLLM_RELEASE, "a version such as 0.10.1");
        }
        return new Release(
                Integer.parseInt(version.group(1)),
                Integer.parseInt(version.group(2)),
                version.group(3) == null ? 0 : Integer.parseInt(version.group(3)));
    }
}
