package repro.rerun;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.base.Child;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Programs;
import repro.workload.CommandWords;

/**
 * The user's own llama-bench, with their model.
 *
 * @param own the flags that they typed after "--"
 * @param help what it prints for --help, which tells the fork and the age of a build
 */
public record LlamaBenchProgram(List<String> program, String model, List<String> own, String help) {
    private static final double HELP_S = 120;
    /** A large model on a processor can take a day. */
    private static final double MOST_S = 7 * 24 * 3600;

    private static final Pattern REJECTED =
            Pattern.compile("(?:invalid parameter for argument|unknown argument): (\\S+)");

    /** {@code named} is the user's command, which is divided into words and given to no shell; empty for the PATH's. */
    public static LlamaBenchProgram find(String named, String model, List<String> own) {
        if (!new File(model).isFile()) {
            throw Failure.input("--model %s is no file; llama-bench needs your copy of the GGUF", Fmt.line(model));
        }
        if (model.contains(",")) {
            throw Failure.input("llama-bench would take the comma in %s for a list; rename it", Fmt.line(model));
        }
        List<String> program = new ArrayList<>(new File(named).isFile() ? List.of(named) : CommandWords.split(named));
        String name = program.isEmpty() ? "llama-bench" : program.removeFirst();
        File file = Optional.of(new File(name))
                .filter(found -> !named.isBlank() && found.isFile() && found.canExecute())
                .or(() -> Programs.find(name).map(Path::toFile))
                .orElseThrow(() -> Failure.input(
                        "%s was not found; put llama-bench on the PATH, or name it with --engine-cmd", Fmt.line(name)));
        program.addFirst(file.getAbsolutePath());
        List<String> asking = new ArrayList<>(program);
        asking.add("--help");
        return new LlamaBenchProgram(
                program,
                model,
                own,
                Programs.run(HELP_S, new ProcessBuilder(asking)).out());
    }

    boolean fork() {
        return help.contains(" -gp ");
    }

    /** The whole command. The fork and older builds print a JSON list, which reads as well as lines do. */
    List<String> with(List<String> flags) {
        List<String> words = new ArrayList<>(program);
        words.addAll(List.of("-m", model));
        words.addAll(help.contains("--load-mode") && !help.contains("--mmap") ? byLoadMode(flags) : flags);
        words.addAll(own);
        words.addAll(List.of("-o", help.contains("jsonl") ? "jsonl" : "json"));
        return words;
    }

    Programs.Finished run(List<String> flags) {
        Programs.Finished finished = Programs.run(MOST_S, new ProcessBuilder(with(flags)));
        Child.stayIfExiting();
        return finished;
    }

    /** Why an invocation failed. */
    static String fault(Programs.Finished finished) {
        Matcher rejected = REJECTED.matcher(finished.err());
        return rejected.find()
                ? Fmt.of("this build of llama-bench rejects %s or its value", Fmt.line(rejected.group(1)))
                : Fmt.of(
                        "llama-bench ended with exit code %d: %s",
                        finished.exitCode(),
                        finished.err()
                                .lines()
                                .filter(line -> line.matches("(?i).*(error|assert).*"))
                                .map(Fmt::line)
                                .findFirst()
                                .orElse(finished.err().isBlank() ? "it gave no reason" : finished.complaint()));
    }

    /** Newer builds have --load-mode in place of -mmp and -dio. */
    private static List<String> byLoadMode(List<String> flags) {
        List<String> words = new ArrayList<>(flags);
        String mmap = take(words, "-mmp");
        String mode = take(words, "-dio").equals("1") ? "dio" : mmap.equals("0") ? "none" : "mmap";
        if (words.size() < flags.size()) {
            words.addAll(0, List.of("--load-mode", mode));
        }
        return words;
    }

    private static String take(List<String> words, String flag) {
        int at = words.indexOf(flag);
        if (at < 0) {
            return "";
        }
        words.remove(at);
        return words.remove(at);
    }
}
