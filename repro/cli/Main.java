package repro.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import repro.base.Env;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Progress;
import repro.base.Secrets;
import repro.base.Version;
import repro.model.Address;
import repro.page.Invocation;
import repro.study.Outcome;

/** The command line. */
@Command(
        name = "repro",
        description = "Checks whether a published inference benchmark holds.",
        mixinStandardHelpOptions = true,
        version = "repro " + Version.PROGRAM,
        footerHeading = "%nExamples:%n",
        footer = {
            "  repro qwen-b70                         recompute and draw the record",
            "  repro qwen-b70 --live --quick          rerun it on the built-in engine",
            "  repro vllm-load --engine vllm --dry-run",
            "  repro vllm-load --url http://localhost:8000 --pattern poisson_5 --window 60",
            "  repro pareton --patch my.diff --repo ../sglang",
            "  repro bench --base-url http://localhost:8000 --max-concurrency 1,4,16",
            "  repro audit results.json",
            "  repro expect --hardware 4090 --model Llama-3.1-8B --precision Q4_K_M",
            "  repro rerun results.json --url http://localhost:8000",
            "  repro compare runs/before runs/after",
            "",
            "Exit codes: 0 done; 1 a mismatch, not reproduced, or a refused patch;",
            "2 bad usage or input; 3 the run failed or is invalid."
        })
public final class Main implements Callable<Outcome> {
    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    private Main() {}

    public static void main(String[] args) {
        // Netty's leak detector takes a stack trace in the middle of a read. A program that uses our library decides
        // for itself.
        System.setProperty("io.netty.leakDetection.level", "disabled");
        WarmStart.begin(args);
        System.exit(execute(args, System.out, System.err));
    }

    /** Runs a command, prints its result, and returns its exit code. */
    public static int execute(String[] args, PrintStream out, PrintStream err) {
        boolean json = Stream.of(args).takeWhile(arg -> !arg.equals("--")).anyMatch("--json"::equals);
        try {
            Outcome outcome = run(args);
            out.print(json ? Json.ascii(outcome.json()) : outcome.text());
            if (out.checkError()) {
                throw Failure.run("the result could not be written to standard output");
            }
            return outcome.exitCode();
        } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
            Failure failure = explain(e);
            Progress.clear();
            err.println("repro: " + failure.getMessage());
            if (json) {
                out.print(Json.ascii(Json.object().put("error", failure.getMessage())));
            }
            if (Env.get("REPRO_DEBUG").isPresent()) {
                e.printStackTrace(err);
            }
            return failure.exitCode();
        } finally {
            out.flush();
        }
    }

    /** Runs a command and prints nothing but progress. */
    public static Outcome run(String... args) {
        List<String> shown = Headers.hidden(List.of(args));
        Secrets.refuseIn(String.join(" ", shown));
        // A page's address may be signed. That of a server is needed whole.
        List<String> words = IntStream.range(0, args.length)
                .mapToObj(i -> i > 0 && args[i - 1].endsWith("url") ? shown.get(i) : Address.shown(shown.get(i)))
                .toList();
        return Invocation.of("repro " + Fmt.shell(words), () -> parseAndCall(args));
    }

    private static Outcome parseAndCall(String... args) {
        CommandLine root = commands(args.length == 0 ? "" : args[0]);
        try {
            CommandLine chosen = root.parseArgs(args).asCommandLineList().getLast();
            if (chosen.isUsageHelpRequested() || chosen.isVersionHelpRequested()) {
                String text =
                        chosen.isUsageHelpRequested() ? chosen.getUsageMessage() : "repro " + Version.PROGRAM + "\n";
                return Outcome.plain(Json.object().put("text", text), text);
            }
            NamedFiles.ofOptions(chosen.getParseResult());
            return (Outcome) chosen.<Callable<?>>getCommand().call();
        } catch (CommandLine.ParameterException e) {
            String name = e.getCommandLine().getCommandSpec().qualifiedName();
            throw Failure.input("%s (see '%s --help')", Fmt.line(requireNonNullElse(e.getMessage(), "")), name);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public Outcome call() {
        Map<String, String> suites = new LinkedHashMap<>();
        Catalog.SUITES.forEach(suite -> suites.put(suite.name(), suite.setup().summary()));
        StringBuilder text = new StringBuilder("Suites:\n");
        suites.forEach((name, summary) -> text.append(Fmt.of("  %-10s %s\n", name, summary)));
        return Outcome.plain(
                Json.object().set("suites", Json.tree(suites)),
                text + "\nTry 'repro qwen-b70', then add --live. 'repro --help' has the rest.\n");
    }

    /** Reading a command's annotations takes time, so where the first word names one, only that one is built. */
    private static CommandLine commands(String first) {
        Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
        Catalog.SUITES.forEach(suite -> commands.put(
                suite.name(),
                () -> SuiteCommand.of(List.of(suite), suite.setup().summary() + ".")));
        commands.put("all", () -> SuiteCommand.of(Catalog.SUITES, "Every suite, each in a folder of its own."));
        commands.put("bench", BenchCommand::new);
        commands.put("audit", Audit::new);
        commands.put("expect", ExpectCommand::new);
        commands.put("rerun", RerunCommand::create);
        commands.put("compare", Compare::new);
        commands.put("resume", Resume::new);
        commands.put("doctor", Doctor::new);
        commands.put("archive", ArchiveCommand::new);
        commands.put("task", Task::new);
        CommandLine root = new CommandLine(new Main());
        commands.forEach((name, command) -> {
            if (name.equals(first) || !commands.containsKey(first)) {
                root.addSubcommand(name, command.get());
            }
        });
        return root.setExpandAtFiles(false)
                .setAllowOptionsAsOptionParameters(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(28);
    }

    static Failure explain(Throwable error) {
        return switch (error) {
            case Failure failure -> failure;
            case CompletionException wrapped when wrapped.getCause() != null -> explain(wrapped.getCause());
            case UncheckedIOException io -> Failure.run("%s", Failure.cause(io));
            case OutOfMemoryError _ ->
                Failure.run(
                        "Java ran out of memory; give it more, as with JAVA_TOOL_OPTIONS=-Xmx16g. 'repro resume' finishes a live run");
            case InvalidPathException path -> Failure.input("%s", Failure.cause(path));
            default ->
                Failure.run(
                        "unexpected %s: %s (REPRO_DEBUG=1 shows where)",
                        error.getClass().getSimpleName(), Failure.cause(error));
        };
    }
}
