package repro.workload;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;

/** Reads a command line that someone published. Nothing in it is run, expanded or opened, and no text makes it fail. */
public final class CommandWords {
    private static final List<String> KNOWN = Stream.of(
                    Arrays.stream(Flag.values()).map(Flag::key),
                    OtherFlags.keys(),
                    Stream.of("model", "host", "port", "base-url", "dataset", "endpoint-type"))
            .flatMap(keys -> keys)
            .toList();

    private CommandWords() {}

    /**
     * The words of the first command in the text, as a POSIX shell would divide them. The command ends at a line break
     * that no backslash continues, a comment, a pipe, a redirection, a semicolon or an ampersand. Variables stay as
     * they are written.
     */
    public static List<String> split(String text) {
        String command = text.replace("\r\n", "\n").strip();
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean begun = false;
        int at = 0;
        while (at < command.length()) {
            char c = command.charAt(at);
            int next = at + 1;
            if ("\n|;&<>".indexOf(c) >= 0 || (c == '#' && !begun)) {
                // The 2 of "2>&1" belongs to the redirection.
                begun &= !(c == '>' && word.toString().matches("[12]"));
                break;
            }
            int continued = c == '\\' ? afterLineEnd(command, next) : -1;
            if (continued >= 0 || Character.isSpaceChar(c) || c == '\t') {
                if (begun) {
                    words.add(word.toString());
                }
                word.setLength(0);
                begun = false;
                at = Math.max(continued, next);
            } else {
                begun = true;
                at = append(command, at, word);
            }
        }
        if (begun) {
            words.add(word.toString());
        }
        return words;
    }

    /**
     * Each {@code --flag} with its value, by its name without the dashes. As in vLLM, underscores count as dashes, a
     * name may be shortened while it stays unique, and the last of two values holds. A flag with no value has "true",
     * and several values are joined by spaces. The values of headers and keys are dropped.
     */
    public static SequencedMap<String, String> flags(List<String> words) {
        SequencedMap<String, String> flags = new LinkedHashMap<>();
        int at = 0;
        while (at < words.size()) {
            String word = words.get(at++);
            if (!word.startsWith("--") || word.length() == 2) {
                continue;
            }
            String[] parts = word.substring(2).split("=", 2);
            String key = fullName(parts[0].replace('_', '-'));
            List<String> values = new ArrayList<>(Arrays.asList(parts).subList(1, parts.length));
            int most = OtherFlags.isSwitch(key) ? 0 : OtherFlags.takesMany(key) ? Integer.MAX_VALUE : 1;
            while (values.size() < most && at < words.size() && !words.get(at).startsWith("--")) {
                values.add(words.get(at++));
            }
            boolean secret = key.matches("headers?|(api|hf)-(key|token)");
            flags.put(key, secret ? "[hidden]" : values.isEmpty() ? "true" : String.join(" ", values));
        }
        return flags;
    }

    private static String fullName(String key) {
        List<String> longer =
                KNOWN.stream().filter(known -> known.startsWith(key)).toList();
        return longer.size() == 1 ? longer.getFirst() : key;
    }

    /** Where the next line starts, if only blanks are left of this one; otherwise -1. */
    private static int afterLineEnd(String command, int from) {
        int at = from;
        while (at < command.length() && (command.charAt(at) == ' ' || command.charAt(at) == '\t')) {
            at++;
        }
        return at == command.length() || command.charAt(at) == '\n' ? at + 1 : -1;
    }

    /** Adds one character, one escaped character or one quoted stretch to the word, and returns what follows it. */
    private static int append(String command, int from, StringBuilder word) {
        char first = command.charAt(from);
        if (first != '\'' && first != '"') {
            int at = first == '\\' ? from + 1 : from;
            word.append(command.charAt(at));
            return at + 1;
        }
        int at = from + 1;
        while (at < command.length() && command.charAt(at) != first) {
            boolean escaped = first == '"'
                    && command.charAt(at) == '\\'
                    && at + 1 < command.length()
                    && "\"\\$`".indexOf(command.charAt(at + 1)) >= 0;
            at += escaped ? 1 : 0;
            word.append(command.charAt(at++));
        }
        return at + 1;
    }
}
