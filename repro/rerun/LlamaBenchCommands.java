package repro.rerun;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.check.Severity;
import repro.format.llamabench.LlamaBenchSettings;
import repro.report.Finding;
import repro.result.Point;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Outcome;
import repro.study.Study;
import repro.verdict.Looks;

/**
 * The tests of llama-bench that are to be rerun, and the commands that make them.
 *
 * @param file where the study was read from, as the user gave it
 * @param leftOut why some of the points that the user asked for are not among them
 */
public record LlamaBenchCommands(Study study, String file, List<Point> points, List<Finding> leftOut) {
    static final String OUTPUT = "rerun.jsonl";

    /** What follows the model in one invocation, and how many results that gives. */
    record Command(List<String> words, int tests) {}

    /** Empty if the points to rerun are a server's. Without --point, the first point decides. */
    public static Optional<LlamaBenchCommands> of(Study study, Wishes wishes, String file) {
        List<Point> all = study.result().points();
        if (all.stream().noneMatch(LlamaBenchCommands::isTest)) {
            return Optional.empty();
        }
        List<Point> chosen =
                wishes.choose(study).stream().map(number -> all.get(number - 1)).toList();
        if (!wishes.points().isEmpty()
                && chosen.stream().map(LlamaBenchCommands::isTest).distinct().count() > 1) {
            throw Failure.input("--point mixes tests of llama-bench with other points; rerun each kind by itself");
        }
        return Optional.of(new LlamaBenchCommands(study, file, chosen, List.of()))
                .filter(_ -> isTest(chosen.getFirst()))
                .map(tests -> tests.only(LlamaBenchCommands::isTest, "that are no tests of llama-bench"));
    }

    /** Leaves the other points out, and notes why. */
    LlamaBenchCommands only(Predicate<Point> kept, String others) {
        List<Point> all = study.result().points();
        List<String> numbers = IntStream.range(0, all.size())
                .filter(i -> !kept.test(all.get(i)) && points.contains(all.get(i)))
                .mapToObj(i -> String.valueOf(i + 1))
                .toList();
        List<Finding> notes = new ArrayList<>(leftOut);
        if (!numbers.isEmpty()) {
            notes.add(Finding.of(
                    "points-left-out",
                    Severity.WARNING,
                    "Not all of the file is rerun",
                    "The rerun leaves out the points %s: %s. --point chooses them.",
                    others,
                    Fmt.line(Fmt.list(numbers))));
        }
        return new LlamaBenchCommands(study, file, points.stream().filter(kept).toList(), notes);
    }

    /** The commands as the user would type them. {@code model} may be empty, and {@code own} are the user's flags. */
    public Outcome printed(String model, List<String> own, OptionalInt repeat) {
        int repeats = repeat.orElse(Looks.USUAL_ROUNDS);
        boolean fork = !values(LlamaBenchSettings.FORK).isEmpty();
        List<String> commands = commands(fork).stream()
                .map(command -> Stream.of(
                                List.of("llama-bench", "-m", model.isEmpty() ? "MODEL.gguf" : model),
                                command.words(),
                                own,
                                List.of("-o", fork ? "json" : "jsonl"))
                        .flatMap(List::stream)
                        .toList())
                .map(words -> Fmt.shell(words) + " >> " + OUTPUT)
                .toList();
        List<String> lost = lost(points);
        List<Finding> findings = warnings(lost);
        // With a setting lost, all that a comparison can say is which side is faster.
        String compare = "repro compare " + Fmt.shell(file) + " " + OUTPUT + (lost.isEmpty() ? "" : " --differ engine");
        String text = Fmt.wrap(
                        Fmt.of(
                                "With --model FILE.gguf and no --dry-run, repro runs your llama-bench and gives the verdict. To do it"
                                        + " yourself, run %s %s%s, since the samples of one process are no repeats.",
                                commands.size() > 1 ? "these commands" : "this command",
                                Fmt.count(repeats, "time"),
                                values(Setup.MODEL).size() > 1 ? " with each model" : ""),
                        "")
                + commands.stream().collect(joining("\n  ", "\n  ", "\n"))
                + (lost.isEmpty() ? "" : "  # lost: " + Fmt.line(String.join("; ", lost)) + "\n")
                + "\nThen compare:\n\n  " + compare + "\n\n"
                + Fmt.wrap(
                        Stream.of(
                                        Setup.MODEL,
                                        "model file",
                                        Setup.ENGINE,
                                        LlamaBenchSettings.FORK,
                                        Setup.GPU,
                                        Setup.CPU)
                                .map(fact -> Fmt.line(String.join(", ", values(fact))))
                                .filter(value -> !value.isEmpty())
                                .collect(joining("; ", "The file's set-up: ", ".")),
                        "")
                + Reference.lines(findings);
        ObjectNode json = Json.object()
                .put("suite", study.kind())
                .put("repeats", repeats)
                .put("compare", compare)
                .set("commands", Json.tree(commands));
        return Outcome.plain(findings.isEmpty() ? json : json.set("findings", Json.tree(findings)), text);
    }

    /** What is left out, and the settings that are lost. */
    List<Finding> warnings(List<String> lost) {
        List<Finding> findings = new ArrayList<>(leftOut);
        if (!lost.isEmpty()) {
            findings.add(Finding.of(
                    "lost-settings",
                    Severity.WARNING,
                    "Some settings are lost",
                    "repro passes only the settings that it knows, with plain values that name no host or path, so a test"
                            + " with one of these gets no verdict: %s. If a column changes nothing, delete it from the file.",
                    Fmt.line(String.join("; ", lost))));
        }
        return findings;
    }

    /** The settings of these points that no command passes. */
    static List<String> lost(List<Point> points) {
        return points.stream()
                .flatMap(point -> LlamaBenchSettings.flags(point.setup()).lost().stream())
                .distinct()
                .toList();
    }

    /** The values that a fact of the set-up has among the points. */
    List<String> values(String fact) {
        return points.stream()
                .map(point -> point.setup().value(fact))
                .filter(value -> !value.isEmpty())
                .distinct()
                .toList();
    }

    /** Tests with the same flags and depth share a command. The fork has no -d, and gives each test its depth by -gp. */
    List<Command> commands(boolean fork) {
        return points.stream()
                .collect(groupingBy(point -> shared(point, fork), LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(same -> command(same.getKey(), same.getValue(), fork))
                .toList();
    }

    private static boolean isTest(Point point) {
        return !point.workload().setting(Workload.TEST).isEmpty();
    }

    private static List<String> shared(Point point, boolean fork) {
        List<String> words =
                new ArrayList<>(LlamaBenchSettings.flags(point.setup()).words());
        Matcher test = test(point.workload().setting(Workload.TEST));
        if (test.group("depth") != null && !(fork && test.group("prompt") == null)) {
            words.addAll(List.of("-d", test.group("depth")));
        }
        return words;
    }

    private static Command command(List<String> shared, List<Point> points, boolean fork) {
        List<String> prompts = new ArrayList<>();
        List<String> generated = new ArrayList<>();
        List<String> pairs = new ArrayList<>();
        List<Matcher> tests = points.stream()
                .map(point -> point.workload().setting(Workload.TEST))
                .distinct()
                .map(LlamaBenchCommands::test)
                .toList();
        for (Matcher test : tests) {
            if (test.group("generated") == null) {
                prompts.add(test.group("prompt"));
            } else if (test.group("prompt") != null) {
                pairs.addAll(List.of("-pg", test.group("prompt") + "," + test.group("generated")));
            } else if (fork && test.group("depth") != null) {
                pairs.addAll(List.of("-gp", test.group("depth") + "," + test.group("generated")));
            } else {
                generated.add(test.group("generated"));
            }
        }
        List<String> words = new ArrayList<>(shared);
        words.addAll(List.of("-p", prompts.isEmpty() ? "0" : String.join(",", prompts)));
        words.addAll(List.of("-n", generated.isEmpty() ? "0" : String.join(",", generated)));
        words.addAll(pairs);
        return new Command(words, tests.size());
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
