package repro.rerun;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.result.Point;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Outcome;
import repro.study.Study;
import repro.verdict.Looks;
import repro.workload.CommandWords;

/** llama-bench times the library with no server, so repro cannot replay it. This prints the commands that do. */
public final class LlamaBenchCommands {
    private static final String OUTPUT = "rerun.jsonl";

    private LlamaBenchCommands() {}

    public static boolean areFor(Study study) {
        return !study.result().points().isEmpty()
                && study.result().points().stream()
                        .noneMatch(
                                point -> point.workload().setting(Workload.TEST).isEmpty());
    }

    /** {@code model} is the user's file; empty to show the name that the result gives. */
    public static Outcome of(Study study, Wishes wishes, String file, String model, OptionalInt repeat) {
        int repeats = repeat.orElse(Looks.USUAL_ROUNDS);
        List<String> commands = wishes.choose(study).stream()
                .map(number -> study.result().points().get(number - 1))
                .collect(groupingBy(point -> shared(point, model), LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(same -> Fmt.shell(same.getKey()) + tests(same.getValue()) + " -o jsonl >> " + OUTPUT)
                .toList();
        String compare = "repro compare " + Fmt.shell(file) + " " + OUTPUT;
        Setup setup = study.result().setup();
        String text = Fmt.wrap(
                        Fmt.of(
                                "llama-bench times llama.cpp with no server, so repro does not run it. Its samples share one process, so"
                                        + " run %s %s for fresh repeats. The flags are the file's: read them first.",
                                commands.size() > 1 ? "these commands" : "this command", Fmt.count(repeats, "time")),
                        "")
                + commands.stream().collect(joining("\n  ", "\n  ", "\n\n"))
                + "Then get the verdict:\n\n  " + compare + "\n\n"
                + Fmt.wrap(
                        List.of(Setup.MODEL, Setup.ENGINE, Setup.GPU, Setup.CPU).stream()
                                .map(setup::value)
                                .filter(value -> !value.isEmpty())
                                .collect(joining("; ", "The file's set-up: ", ".")),
                        "");
        return Outcome.plain(
                Json.object()
                        .put("suite", study.kind())
                        .put("repeats", repeats)
                        .put("compare", compare)
                        .set("commands", Json.tree(commands)),
                text);
    }

    /** The words that tests must share to go into one command. */
    private static List<String> shared(Point point, String model) {
        String theirs = point.setup().value("model file");
        String described = point.setup().model().name().value().replaceAll("[^\\w.]+", "-");
        List<String> words = new ArrayList<>(List.of(
                "llama-bench",
                "-m",
                !model.isEmpty()
                        ? model
                        : !theirs.isEmpty() ? theirs : (described.isEmpty() ? "MODEL" : described) + ".gguf"));
        words.addAll(CommandWords.split(point.setup().engine().flags().value()));
        String depth = test(point).group("depth");
        words.addAll(depth == null ? List.of() : List.of("-d", depth));
        return words;
    }

    private static String tests(List<Point> points) {
        List<String> prompts = new ArrayList<>();
        List<String> generated = new ArrayList<>();
        StringBuilder both = new StringBuilder();
        points.stream()
                .map(point -> point.workload().setting(Workload.TEST))
                .distinct()
                .map(LlamaBenchCommands::test)
                .forEach(test -> {
                    if (test.group("prompt") != null && test.group("generated") != null) {
                        both.append(" -pg ")
                                .append(test.group("prompt"))
                                .append(',')
                                .append(test.group("generated"));
                    } else if (test.group("prompt") != null) {
                        prompts.add(test.group("prompt"));
                    } else {
                        generated.add(test.group("generated"));
                    }
                });
        return " -p " + (prompts.isEmpty() ? "0" : String.join(",", prompts)) + " -n "
                + (generated.isEmpty() ? "0" : String.join(",", generated)) + both;
    }

    private static Matcher test(Point point) {
        return test(point.workload().setting(Workload.TEST));
    }

    private static Matcher test(String name) {
        Matcher test = Workload.LLAMA_BENCH_TEST.matcher(name);
        if (!test.matches() || (test.group("prompt") == null && test.group("generated") == null)) {
            throw Failure.input(
                    "'%s' is no test of llama-bench, such as pp512, tg128 or 'tg128 @ d4096'", Fmt.line(name));
        }
        return test;
    }
}
