package repro.base;

import java.util.List;
import java.util.regex.Pattern;

/** Keeps the user's keys out of files, logs and messages. */
public final class Secrets {
    private static final List<String> VALUES = System.getenv().entrySet().stream()
            .filter(e -> e.getKey().matches(".*(API_KEY|HF_TOKEN|HUB_TOKEN)"))
            .map(e -> e.getValue().strip())
            // Placeholders such as "EMPTY" are no secret, and hiding them would garble ordinary text.
            .filter(value -> value.length() >= 8)
            .toList();
    private static final Pattern LITERAL =
            Pattern.compile("(--(api|hf)[-_](key|token)[= ]+|(API_KEY|HF_TOKEN|HUB_TOKEN)=)[\"']?[^\\s$%\"']");

    private Secrets() {}

    public static String hide(String text) {
        String hidden = text;
        for (String value : VALUES) {
            hidden = hidden.replace(value, "[hidden]");
        }
        return hidden;
    }

    /** Commands are saved in the run folder, so one that spells out a key is refused. */
    public static void refuseIn(String command) {
        if (LITERAL.matcher(command).find() || !hide(command).equals(command)) {
            throw Failure.input("a key on the command line would be saved with the run; pass it in the environment");
        }
    }
}
