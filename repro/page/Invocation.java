package repro.page;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.base.Fmt;
import repro.base.Secrets;

/** The command that is running, so that every report can show how to repeat it. */
public final class Invocation {
    private static final ScopedValue<String> COMMAND = ScopedValue.newInstance();
    private static final ScopedValue<Inputs> INPUTS = ScopedValue.newInstance();
    /** One word as {@code Fmt.shell} quotes it. */
    static final Pattern WORD = Pattern.compile("(?:'[^']*+'|\\\\.|[^\\s'\\\\]++)++");

    private Invocation() {}

    /** Does some work on behalf of a command, which is given as a shell would take it. */
    public static <T> T of(String command, Supplier<T> work) {
        return ScopedValue.where(COMMAND, command).where(INPUTS, new Inputs()).call(work::get);
    }

    /** The files that the running command has read. */
    public static Inputs inputs() {
        return INPUTS.isBound() ? INPUTS.get() : new Inputs();
    }

    /** The command with one file in place of all these. */
    public static String about(String file, List<String> files) {
        Set<String> quoted = files.stream().map(Fmt::shell).collect(Collectors.toSet());
        List<String> words = words(command())
                .filter(word -> !quoted.contains(word))
                .collect(Collectors.toCollection(ArrayList::new));
        words.add(Math.min(2, words.size()), Fmt.shell(file));
        return String.join(" ", words);
    }

    /** The command without the options that only say where its output goes; empty if none is running. */
    public static String command() {
        return without("--out", List.of());
    }

    /** The same with this option in place of any that it has, and without the others; only the option if no command is running. */
    public static String with(String option, String value, String... dropped) {
        return without(
                Stream.concat(Stream.of("--out", option), Stream.of(dropped)).collect(joining("|")),
                List.of(option, value));
    }

    /** A command's words, each with its quotes. */
    static Stream<String> words(String command) {
        return WORD.matcher(command).results().map(MatchResult::group);
    }

    /** {@code options} matches those to leave out, with their values. What follows "--" is the engine's, and stays last. */
    private static String without(String options, List<String> added) {
        List<String> all = words(COMMAND.orElse("")).toList();
        int end = all.contains("--") ? all.indexOf("--") : all.size();
        List<String> words = new ArrayList<>();
        for (int i = 0; i < end; i++) {
            if (!all.get(i).matches("--json|" + options + "|'?(" + options + ")=.*")
                    && !(i > 0 && all.get(i - 1).matches(options))) {
                words.add(all.get(i));
            }
        }
        words.addAll(added);
        words.addAll(all.subList(end, all.size()));
        return Secrets.hide(String.join(" ", words));
    }
}
