package repro.format.command;

import java.util.ArrayList;
import java.util.List;
import repro.base.Fmt;
import repro.base.Secrets;
import repro.result.Fact.Basis;
import repro.result.Setup;

/** What the command that started a server says of the set-up. */
public final class ServeCommand {
    private static final String MODEL_FLAGS = "--model|--model[-_]path|-m|-hf|--hf-repo";

    /** Where it listened says nothing of its speed, and a key must not be copied into a report. */
    private static final String LEFT_OUT = "--host|--port|-hft|--([\\w-]{0,40}[-_])?(key|token)";

    private ServeCommand() {}

    public static Setup setup(ShownCommand server, Basis basis) {
        return setup(server.words(), basis).with(Setup.ENGINE, server.program().engine(), basis);
    }

    /** The flags among a server's arguments, for a shell. */
    public static String flags(List<String> words) {
        return words.isEmpty()
                ? ""
                : setup(words, Basis.STATED).engine().flags().value();
    }

    private static Setup setup(List<String> words, Basis basis) {
        boolean modelFirst = !words.getFirst().startsWith("-");
        String model = modelFirst ? words.getFirst() : "";
        List<String> flags = new ArrayList<>();
        int at = modelFirst ? 1 : 0;
        while (at < words.size()) {
            String[] parts = words.get(at++).split("=", 2);
            if (!parts[0].matches(MODEL_FLAGS + "|" + LEFT_OUT)) {
                flags.add(String.join("=", parts));
                continue;
            }
            String value = parts.length > 1 ? parts[1] : at < words.size() ? words.get(at++) : "";
            model = parts[0].matches(MODEL_FLAGS) ? value : model;
        }
        return Setup.UNKNOWN
                .with(Setup.MODEL, ShownCommand.isPlaceholder(model) ? "" : Fmt.line(model), basis)
                .with(Setup.ENGINE_FLAGS, Secrets.hide(Fmt.shell(flags).replaceAll("\\p{Cc}", " ")), basis);
    }
}
