package repro.lesson;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Version;
import repro.engine.Engine;
import repro.engine.EngineSpec;
import repro.engine.Recipe;
import repro.model.Models;
import repro.workload.Tokenizer;
import repro.workload.TokenizerFiles;

/** The {@code notebooks} command. */
@Command(
        name = "notebooks",
        mixinStandardHelpOptions = true,
        version = "repro " + Version.PROGRAM,
        description =
                "Sets up JupyterLab in repro's cache and opens the lessons. A lesson that is already in the folder is never replaced.")
public final class Notebooks implements Callable<Integer> {
    @Option(names = "--prepare", description = "Fetch all that a class needs, engines and models too, and stop.")
    private boolean prepare;

    @Option(
            names = "--check",
            description =
                    "Without a browser, run every lesson and solution, and stop, rerun and change its cells. Fail on an error, a stale number or an engine left running.")
    private boolean check;

    @Option(
            names = "--refresh",
            description = "For authors: run the lessons in the folder, and save them with their new outputs.")
    private boolean refresh;

    @Option(names = "--dir", paramLabel = "DIR", description = "The lessons' folder (default: notebooks).")
    private Path folder = Path.of("notebooks");

    @Option(names = "--no-browser", description = "Print the address instead of opening it.")
    private boolean noBrowser;

    @Parameters(paramLabel = "N", description = "With --check or --refresh: only the lessons with these numbers.")
    private List<Integer> numbers = new ArrayList<>();

    private Notebooks() {}

    public static int execute(String... args) {
        return new CommandLine(new Notebooks())
                .setParameterExceptionHandler(
                        (error, _) -> complain(Failure.input("%s (see 'notebooks --help')", error.getMessage())))
                .setExecutionExceptionHandler((error, _, _) ->
                        complain(error instanceof Failure failure ? failure : Failure.run("%s", Failure.cause(error))))
                .execute(args);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<String> names = chosen();
        Jupyter jupyter = Jupyter.install();
        if (prepare || check || refresh) {
            Stream.of("builtin", "builtin-speech")
                    .forEach(name -> Engine.prepare(
                            EngineSpec.recipe(name, Recipe.named(name).smallModel(), List.of())));
            // It is fetched and built on first use, which must not be in a cell that may be stopped or have no network.
            try (Tokenizer tokenizer = Tokenizer.open(TokenizerFiles.find("", Models.small()))) {
                tokenizer.addedToPrompt();
            }
        }
        if (check || refresh) {
            LessonCheck lessons = new LessonCheck(jupyter);
            List<String> faults = names.stream()
                    .filter(name -> !refresh || Files.exists(folder.resolve(name)))
                    .flatMap(name -> (refresh ? lessons.refresh(folder.resolve(name)) : lessons.check(name)).stream())
                    .toList();
            faults.forEach(System.out::println);
            System.out.println(
                    faults.isEmpty() ? "The lessons ran without a fault." : Fmt.count(faults.size(), "fault") + ".");
            return faults.isEmpty() ? 0 : 1;
        }
        Handouts.copyTo(folder);
        if (prepare) {
            System.out.println("Ready. The lessons in " + folder + " now run with no network.");
            return 0;
        }
        return jupyter.open(folder, !noBrowser);
    }

    private List<String> chosen() {
        numbers.stream()
                .filter(number -> !(check || refresh) || number < 1 || number > Handouts.LESSONS.size())
                .findFirst()
                .ifPresent(number -> {
                    throw Failure.input(
                            "lessons are numbered 1 to %d, and only --check and --refresh take their numbers",
                            Handouts.LESSONS.size());
                });
        return numbers.isEmpty()
                ? Handouts.LESSONS
                : numbers.stream()
                        .map(number -> Handouts.LESSONS.get(number - 1))
                        .toList();
    }

    private static int complain(Failure failure) {
        System.err.println("notebooks: " + failure.getMessage());
        return failure.exitCode();
    }
}
