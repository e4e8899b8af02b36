package repro.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import repro.base.Fmt;
import repro.base.Secrets;

/** The command that is running, so that every report can show how to repeat it. */
public final class Invocation {
    private static final ScopedValue<List<String>> ARGUMENTS = ScopedValue.newInstance();

    private Invocation() {}

    /** Does the work of the command that has these arguments. */
    public static <T> T of(List<String> arguments, Supplier<T> work) {
        return ScopedValue.where(ARGUMENTS, arguments).call(work::get);
    }

    /** The command without the options that only say where its output goes; empty if none is running. */
    public static String command() {
        if (!ARGUMENTS.isBound()) {
            return "";
        }
        List<String> all = ARGUMENTS.get();
        int end = all.contains("--") ? all.indexOf("--") : all.size();
        List<String> words = new ArrayList<>(List.of("repro"));
        for (int i = 0; i < all.size(); i++) {
            boolean output = i < end
                    && (all.get(i).matches("--json|--out(=.*)?")
                            || (i > 0 && all.get(i - 1).equals("--out")));
            if (!output) {
                words.add(all.get(i));
            }
        }
        return Secrets.hide(Fmt.shell(words));
    }
}
