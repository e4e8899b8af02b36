package repro.format.serving;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import repro.audit.JsonValues;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Secrets;
import repro.result.Fact.Basis;
import repro.result.Hardware;
import repro.result.Setup;

/** What a publisher added to a result with --metadata, a sweep or a script. Runs that differ in it are not repeats. */
final class Metadata {
    private static final Map<String, Set<String>> SETUP_NAMES = Map.of(
            Setup.GPU, Set.of("gpu", "gpu_name", "gpu_type", "gpu_model", "hardware", "accelerator"),
            Setup.ENGINE, Set.of("engine", "framework", "inference_engine"));

    /** Names of things that differ between true repeats: when a run was made, which it was, and where it was saved. */
    private static final Pattern OF_ONE_RUN = Pattern.compile(
            "(.*_)?(date|datetime|time|timestamp|at|uuid|file|filename|dir|log)|(run|repeat|rep|iteration|iter|trial|round|job)(_(number|num|id|index|idx|name))?|id");

    /** Names of things that were measured, and not set. */
    private static final Pattern MEASURED = Pattern.compile(
            "(mean|median|std|avg|min|peak|total|p\\d+|spec_decode|diffusion)_.*|max_(concurrent_requests|output_tokens_per_s)|rtfx|good_completed"
                    + "|.*(throughput|latency|ttft|tpot|_ms|_s|_seconds|_per_s|_joules|_watts)");

    /** A key that its publisher left in a file is not copied into our reports. */
    private static final Pattern SECRET = Pattern.compile("(.*_)?(key|apikey|token|secret|password|authorization)");

    private Metadata() {}

    /** The set-up that these members of a result state. */
    static Setup of(Map<String, Node> members) {
        Setup setup = Setup.UNKNOWN;
        for (Map.Entry<String, Node> member : members.entrySet()) {
            String name = member.getKey().toLowerCase(Locale.ROOT).replace('-', '_');
            if (isSetting(member.getValue())
                    && !OF_ONE_RUN.matcher(name).matches()
                    && !SECRET.matcher(name).matches()
                    && !MEASURED.matcher(name).matches()) {
                String ours = SETUP_NAMES.entrySet().stream()
                        .filter(names ->
                                names.getValue().contains(name) && Double.isNaN(JsonValues.number(member.getValue())))
                        .map(Map.Entry::getKey)
                        .findFirst()
                        .orElse(Fmt.line(member.getKey()));
                String value = Secrets.hide(Fmt.line(JsonValues.text(member.getValue())));
                // "H100" names a kind of card, of which the server may have had several.
                boolean kindOnly =
                        ours.equals(Setup.GPU) && Hardware.named(value).count() == 0;
                setup = setup.with(ours, value, kindOnly ? Basis.INFERRED : Basis.STATED);
            }
        }
        return setup;
    }

    /** A number with more than two decimals was measured, and not typed. */
    private static boolean isSetting(Node value) {
        double number = JsonValues.number(value);
        return value.json().isValueNode()
                && (!Double.isFinite(number)
                        || BigDecimal.valueOf(number).stripTrailingZeros().scale() <= 2);
    }
}
