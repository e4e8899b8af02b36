package repro.format.command;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.workload.CommandWords;

/**
 * A command that a text shows, either as it was typed or as the {@code Namespace(...)} that the program logged. It is
 * only ever taken apart, never run.
 *
 * @param logged whether the program itself printed it, in which case it is complete and belongs to the run below it
 * @param words what follows the program's name; for a logged one, nothing
 * @param flags each flag without its dashes, with its value; a flag that takes none has "true"
 * @param start where it begins in the text
 */
public record ShownCommand(Program program, boolean logged, List<String> words, Map<String, String> flags, int start) {
    /** The longest command that is read. A real Namespace has about 4,000 characters. */
    private static final int LONGEST = 32_000;

    private static final Pattern START = Pattern.compile(
            "(?=[vbsNTlta])(?:(?<vllm>vllm[ \\t]{1,9}bench[ \\t]{1,9}serve\\b|vllm-bench(?= +[-\\\\]))|(?<script>benchmark_serving\\.py)"
                    + "|(?<sglang>sglang\\.bench_serving|sglang\\.benchmark\\.(?:serving|server_traffic)|bench_serving\\.py)"
                    + "|(?<vllmServer>vllm[ \\t]{1,9}serve\\b|vllm\\.entrypoints\\.openai\\.api_server)"
                    + "|(?<sglangServer>sglang\\.launch_server|sglang serve\\b)|(?<llamaServer>llama-server(?= +[-\\\\]))"
                    + "|(?<trtServer>trtllm-serve(?: serve)?\\b)|(?<listed>args:(?=\\s{1,80}- [\"']?--))|(?<logged>Namespace\\(|TrafficArgs\\())");

    /** A line goes on after a backslash, and also where the next one starts with a flag, as in a YAML block. */
    private static final Pattern CONTINUATION =
            Pattern.compile("\\\\[ \\t]{0,80}\\n[ \\t>]{0,80}|\\n[ \\t]{0,80}(?:(?=--[a-z])|- (?=[\"']?--))");

    /** The programs whose commands are understood. */
    enum Program {
        VLLM_BENCH("vllm", ""),
        /** vLLM's earlier script and its forks, whose default dataset is ShareGPT. */
        VLLM_SCRIPT("script", ""),
        SGLANG_BENCH("sglang", ""),
        VLLM_SERVER("vllmServer", "vllm"),
        SGLANG_SERVER("sglangServer", "sglang"),
        LLAMA_SERVER("llamaServer", "llama.cpp"),
        TRT_SERVER("trtServer", "TensorRT-LLM");

        private final String group;
        private final String engine;

        Program(String group, String engine) {
            this.group = group;
            this.engine = engine;
        }

        /** The engine that it starts; empty for a benchmark. */
        String engine() {
            return engine;
        }
    }

    /** Every command in the text that has a flag or an argument, in order. */
    public static List<ShownCommand> in(String text) {
        List<ShownCommand> found = new ArrayList<>();
        Matcher start = START.matcher(text);
        for (int from = 0; start.find(from); ) {
            int limit = Math.min(text.length(), start.end() + LONGEST);
            if (start.group("logged") != null) {
                List<String> parts = new ArrayList<>();
                from = splitArguments(text, start.end(), limit, parts);
                Map<String, String> flags = loggedFlags(parts);
                if (flags.containsKey("num-prompts") && flags.containsKey("dataset-name")) {
                    Program program =
                            flags.containsKey("disable-ignore-eos") ? Program.SGLANG_BENCH : Program.VLLM_BENCH;
                    found.add(new ShownCommand(program, true, List.of(), flags, start.start()));
                }
                continue;
            }
            StringBuilder command = new StringBuilder();
            from = joinLines(text, start.end(), limit, command);
            // A page's <MODEL> is for the reader to fill in, and no redirection.
            List<String> words = CommandWords.split(command.toString().replaceAll("<([\\w /-]{1,60})>", "\\$BLANK"));
            // A container's arguments do not name their program, but only a benchmark takes this flag.
            if (start.group("listed") != null && CommandWords.flags(words).containsKey("num-prompts")) {
                found.add(
                        new ShownCommand(Program.VLLM_SCRIPT, false, words, CommandWords.flags(words), start.start()));
            }
            for (Program program : Program.values()) {
                if (start.group(program.group) != null && isCommand(program, words)) {
                    found.add(new ShownCommand(program, false, words, CommandWords.flags(words), start.start()));
                }
            }
        }
        return found;
    }

    /** Tells a command from a sentence that mentions the program. Only a server takes a word before its flags. */
    private static boolean isCommand(Program program, List<String> words) {
        return !words.isEmpty()
                && (words.getFirst().startsWith("-")
                        || (!program.engine.isEmpty()
                                && (words.size() == 1
                                        ? words.getFirst().contains("/")
                                        : words.get(1).startsWith("-"))));
    }

    public boolean isBenchmark() {
        return program.engine.isEmpty();
    }

    /** Whether a value is left for the shell or the reader to fill in, as in $RATE or {model}. */
    static boolean isPlaceholder(String value) {
        return value.contains("$") || value.matches("<.*|\\{+\\w+\\}+|\\.\\.\\.");
    }

    /** Joins the lines of a command, and returns where it ends. */
    private static int joinLines(String text, int from, int limit, StringBuilder command) {
        Matcher continuation = CONTINUATION.matcher(text);
        int at = from;
        for (; at < limit; at++) {
            char c = text.charAt(at);
            if ((c == '\\' || c == '\n') && continuation.region(at, limit).lookingAt()) {
                at = continuation.end() - 1;
                command.append(' ');
            } else if ("\n\r`;&|".indexOf(c) >= 0) {
                break;
            } else {
                command.append(c);
            }
        }
        return at;
    }

    /** Splits Python's {@code a=1, b='x', c=[1, 2])} at its outer commas, and returns where it ends. */
    private static int splitArguments(String text, int from, int limit, List<String> arguments) {
        StringBuilder argument = new StringBuilder();
        char quote = 0;
        int depth = 0;
        int at = from;
        // A terminal may have wrapped the line, but an empty line means that the rest was cut off.
        for (; at < limit && depth >= 0 && !text.startsWith("\n\n", at); at++) {
            char c = text.charAt(at);
            if (quote != 0) {
                quote = c == quote ? 0 : quote;
            } else if (c == '\'' || c == '"') {
                quote = c;
            } else {
                depth += "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
            }
            if (depth < 0 || (c == ',' && depth == 0 && quote == 0)) {
                arguments.add(argument.toString().strip());
                argument.setLength(0);
            } else if (c != '\n') {
                argument.append(c);
            }
        }
        return at;
    }

    private static Map<String, String> loggedFlags(List<String> arguments) {
        Map<String, String> flags = new LinkedHashMap<>();
        for (String argument : arguments) {
            String[] halves = argument.split("=", 2);
            if (halves.length == 2 && !halves[1].equals("None")) {
                // SGLang logs each KEY:VALUE as a tuple.
                String value = halves[1].startsWith("[")
                        ? halves[1]
                                .replaceAll("\\('(\\w+)', ?([^()]*)\\)", "$1:$2")
                                .replaceAll("[\\[\\]',]", "")
                        : halves[1].replaceAll("^['\"]|['\"]$", "");
                flags.put(
                        halves[0].replace('_', '-'),
                        value.replaceFirst("^True$", "true").replaceFirst("^False$", "false"));
            }
        }
        return flags;
    }
}
