package repro.cli;

import java.util.ArrayList;
import java.util.List;

/** Keeps the values of --header, which may be keys, out of all that is saved or shown. */
final class Headers {
    private Headers() {}

    /** The words of a command line with each header's value hidden. */
    static List<String> hidden(List<String> words) {
        List<String> shown = new ArrayList<>();
        boolean inHeaders = false;
        for (String word : words) {
            inHeaders = word.startsWith("--") ? word.matches("(?s)--header(=.*)?") : inHeaders;
            shown.add(inHeaders ? word.replaceFirst("(?s)^((?:--header=)?+[^=]*=).*", "$1[hidden]") : word);
        }
        return shown;
    }
}
