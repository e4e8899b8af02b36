package repro.format.console;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.audit.Claims;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Source;
import repro.check.Caveat;
import repro.check.Warning;
import repro.format.command.ServeCommand;
import repro.format.command.ShownCommand;
import repro.format.reading.Benchmark;
import repro.format.reading.Embedded;
import repro.format.reading.LogText;
import repro.format.reading.RepeatGroups;
import repro.format.reading.StatedFigures;
import repro.format.reading.ToolReading;
import repro.format.reading.Workloads;
import repro.format.serving.SgLangBench;
import repro.result.Fact.Basis;
import repro.result.Metric;
import repro.result.Place;
import repro.result.Run;
import repro.result.Setup;

/** A paste, a log or a page that holds the tables which vLLM's and SGLang's benchmarks print. */
public final class ConsoleLog implements Embedded {
    /** How many of the commands beside a table are tried on it. */
    private static final int MOST_CANDIDATES = 20;

    private static final Pattern HEADING = Pattern.compile("(?m)^#{1,6} |<h[1-6]");

    @Override
    public String name() {
        return "console";
    }

    @Override
    public Fit fit(Source source) {
        return Fit.GOOD.when(!source.isJson()
                && ConsoleTable.in(LogText.of(source)).stream()
                        .anyMatch(table -> table.cells().values().stream()
                                .anyMatch(cell -> !cell.text().isEmpty())));
    }

    @Override
    public ToolReading read(Source source) {
        String text = LogText.of(source);
        List<ConsoleTable> tables = ConsoleTable.in(text);
        List<List<ShownCommand>> gaps = commandsBetween(tables, ShownCommand.in(text));
        // A page that shows each command below its table has one after the last table and none before the first.
        boolean below = benchmarks(gaps.getFirst()).isEmpty()
                && !tables.isEmpty()
                && benchmarks(under(tables.getFirst(), gaps.get(1), text)).stream()
                        .anyMatch(command -> !command.logged());
        int[] breaks = breaks(text);
        RepeatGroups runs = new RepeatGroups(source);
        Claims claims = new Claims();
        Optional<ShownCommand> shared = Optional.empty();
        Setup server = Setup.UNKNOWN;
        int section = 0;
        int skipped = 0;
        boolean remark = false;
        for (int i = 0; i < tables.size(); i++) {
            ConsoleTable table = tables.get(i);
            List<ShownCommand> own =
                    candidates(gaps.get(i), below ? under(table, gaps.get(i + 1), text) : List.of(), below);
            server = server(gaps.get(i)).orElse(server);
            if (table.hasSeveralColumns()) {
                skipped++;
                continue;
            }
            refuseDecimalCommas(source, table);
            ConsoleRun run = ConsoleRun.of(table, own, shared, server);
            shared = own.isEmpty() ? shared : Optional.of(own.getFirst());
            String before =
                    text.substring(i == 0 ? 0 : Math.min(tables.get(i - 1).end(), table.start()), table.start());
            // Two bare tables under one remark are more often "before and after" than repeats.
            remark = LogText.holdsRemark(i == 0 ? "\n" + before : before)
                    || (remark && before.chars().noneMatch(Character::isLetter));
            // Tables that do not state their load look alike even when they are the steps of a sweep.
            section += remark || Double.isNaN(run.workload().requestRate()) ? 1 : 0;
            // A load that comes from another section's command is a guess.
            Map<String, String> inferred = run.command().stream()
                    .filter(command -> Double.isNaN(table.limit(ConsoleTable.CAP))
                            && command.start() < table.start()
                            && !command.logged())
                    .filter(command -> HEADING.matcher(text)
                            .region(command.start(), table.start())
                            .find())
                    .collect(Collectors.toMap(
                            _ -> Place.CONCURRENCY, command -> "the command in line " + line(breaks, command.start())));
            Place place = new Place(line(breaks, table.start()), "", inferred, false);
            runs.add(entry(table, run, place, "table " + (i + 1), claims), section);
        }
        if (runs.isEmpty()) {
            throw Failure.input(
                    skipped > 0
                            ? "%s: its table has several runs side by side; put one below the other, or type them into a claim file (docs/formats.md)"
                            : "%s: no \"Serving Benchmark Result\" table is in it; its figures can be typed into a claim file (docs/formats.md)",
                    source.name());
        }
        boolean sglang = tables.stream().allMatch(ConsoleTable::isSglangs);
        return runs.reading(sglang ? "SGLang bench_serving" : "vllm bench serve", claims.list(), remarks(skipped));
    }

    @Override
    public BitSet lines(Source source) {
        String text = LogText.of(source);
        int[] breaks = breaks(text);
        BitSet lines = new BitSet();
        ConsoleTable.in(text).stream()
                .filter(table -> !table.hasSeveralColumns())
                .forEach(table -> lines.set(line(breaks, table.start()), line(breaks, table.end()) + 1));
        return lines;
    }

    private static int[] breaks(String text) {
        return IntStream.range(0, text.length())
                .filter(at -> text.charAt(at) == '\n' || text.charAt(at) == '\r')
                .toArray();
    }

    private static int line(int[] breaks, int offset) {
        int at = Arrays.binarySearch(breaks, offset);
        return at < 0 ? -at : at + 1;
    }

    /** Of the commands below a table, those before the next heading. */
    private static List<ShownCommand> under(ConsoleTable table, List<ShownCommand> commands, String text) {
        return commands.stream()
                .takeWhile(command -> !HEADING.matcher(text)
                        .region(table.end(), command.start())
                        .useAnchoringBounds(false)
                        .find())
                .toList();
    }

    private static void refuseDecimalCommas(Source source, ConsoleTable table) {
        for (ConsoleTable.Cell cell : table.cells().values()) {
            if (cell.text().matches("-?[\\d.]+,\\d{1,2}")) {
                throw Failure.input(
                        "%s: %s is %s; write its figures with a decimal point, as the tool does",
                        source.name(), cell.label(), cell.text());
            }
        }
    }

    /** The commands before the first table, between each two, and after the last. */
    private static List<List<ShownCommand>> commandsBetween(List<ConsoleTable> tables, List<ShownCommand> commands) {
        List<List<ShownCommand>> gaps = Stream.<List<ShownCommand>>generate(ArrayList::new)
                .limit(tables.size() + 1)
                .toList();
        int next = 0;
        for (ShownCommand command : commands) {
            while (next < tables.size() && tables.get(next).end() <= command.start()) {
                next++;
            }
            gaps.get(next).add(command);
        }
        return gaps;
    }

    private static List<ShownCommand> benchmarks(List<ShownCommand> commands) {
        return commands.stream().filter(ShownCommand::isBenchmark).toList();
    }

    /** The commands that may be a table's own: a logged one first, and then the nearest. */
    private static List<ShownCommand> candidates(List<ShownCommand> before, List<ShownCommand> after, boolean below) {
        return Stream.concat(
                        benchmarks(before).reversed().stream().filter(command -> command.logged() || !below),
                        benchmarks(after).stream().filter(command -> !command.logged()))
                .sorted(Comparator.comparing(command -> !command.logged()))
                .limit(MOST_CANDIDATES)
                .toList();
    }

    /** A page that shows several ways to start a server seldom says which was measured, so the last is a guess. */
    private static Optional<Setup> server(List<ShownCommand> commands) {
        List<ShownCommand> servers =
                commands.stream().filter(command -> !command.isBenchmark()).toList();
        return servers.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        ServeCommand.setup(servers.getLast(), servers.size() == 1 ? Basis.INFERRED : Basis.ASSUMED));
    }

    private static Benchmark entry(ConsoleTable table, ConsoleRun run, Place where, String place, Claims claims) {
        StatedFigures stated = new StatedFigures(table.rounding());
        table.cells().forEach((key, cell) -> {
            if (!ConsoleTable.LOAD.contains(key)) {
                stated.put(key, place + ": " + cell.label(), cell.number(), cell.text());
            }
        });
        stated.check(claims);
        List<Caveat> findings = new ArrayList<>(run.findings());
        findings.addAll(
                SgLangBench.uncountedTokens(table.number(Run.OUTPUT_TOKENS), table.number(ConsoleTable.RETOKENIZED)));
        blanks(table).ifPresent(findings::add);
        if (table.isCutOff()) {
            findings.add(Warning.TABLE_CUT_OFF.of(
                    "The text ends inside it. A last figure that may have lost digits is left out."));
        }
        // The count of failures is given, so that requests which are only missing are not taken to have failed.
        Run figures = stated.run(table.number(Run.COMPLETED) + run.failed());
        findings.addAll(stated.findings());
        return new Benchmark(
                Workloads.filledFrom(run.workload(), figures),
                run.setup(),
                figures.at(where),
                stated.highestPercentile(),
                findings);
    }

    /** Guides often print a table with "xxx" where the reader's own figures will be. */
    private static Optional<Caveat> blanks(ConsoleTable table) {
        List<ConsoleTable.Cell> blank = table.cells().keySet().stream()
                .filter(key -> !ConsoleTable.LOAD.contains(key))
                .map(table.cells()::get)
                .filter(cell -> Double.isNaN(cell.number()))
                .toList();
        boolean none = table.cells().keySet().stream()
                .noneMatch(key -> Metric.ofKey(key).isPresent() && !Double.isNaN(table.number(key)));
        if (blank.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of((none ? Warning.NO_FIGURES : Warning.UNREADABLE_ROWS)
                .of(
                        "It has a placeholder or other text in %s, such as \"%s\" for %s.",
                        Fmt.count(blank.size(), "row"),
                        blank.getFirst().text(),
                        blank.getFirst().label()));
    }

    private static List<Caveat> remarks(int skipped) {
        Caveat glossary = ToolReading.glossary(
                "The table's TPOT is our time per output token, and its ITL the gap between chunks. Each"
                        + " check allows half of a figure's last digit. Its peak rows count whole seconds, and may exceed the cap.");
        return skipped == 0
                ? List.of(glossary)
                : List.of(
                        Warning.SKIPPED_TABLES.of(
                                "It has %s with several runs side by side. Put one below the other to have them read.",
                                Fmt.count(skipped, "table")),
                        glossary);
    }
}
