package repro.format.console;

import static java.lang.Double.POSITIVE_INFINITY;
import static java.lang.Double.isNaN;
import static repro.analysis.Stats.known;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import repro.audit.Digits;
import repro.audit.JsonValues;
import repro.base.Fmt;
import repro.check.Caveat;
import repro.check.Warning;
import repro.format.command.BenchFlags;
import repro.format.command.ShownCommand;
import repro.format.reading.Workloads;
import repro.result.Fact.Basis;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;

/**
 * One console table, with what the commands beside it add. A command is believed only if the table could have come
 * from it, because pages often show one command and the output of another.
 *
 * @param failed how many requests failed; NaN if neither the table nor its command shows that
 * @param command the one that gave its workload
 */
record ConsoleRun(
        Workload workload, Setup setup, double failed, List<Caveat> findings, Optional<ShownCommand> command) {
    /** Room for a chat template, and for a tokenizer that counts a prompt anew. */
    private static final double SPARE_TOKENS = 200;

    private static final double SPARE_FRACTION = 0.2;

    /**
     * Reads a table.
     *
     * @param own the benchmark commands beside this table, the likeliest first
     * @param shared the command of an earlier table, which a loop or a page may have used for this one too
     */
    static ConsoleRun of(ConsoleTable table, List<ShownCommand> own, Optional<ShownCommand> shared, Setup server) {
        Optional<BenchFlags> fitting = own.stream()
                .map(BenchFlags::new)
                .filter(flags -> conflict(table, flags).isEmpty())
                .findFirst();
        Optional<BenchFlags> nearest = own.stream().findFirst().or(() -> shared).map(BenchFlags::new);
        Optional<BenchFlags> used =
                fitting.or(() -> nearest.filter(flags -> conflict(table, flags).isEmpty()));
        Basis basis = fitting.isPresent() ? Basis.STATED : Basis.ASSUMED;

        List<Caveat> findings = new ArrayList<>();
        if (used.isEmpty() && !own.isEmpty()) {
            findings.add(Warning.COMMAND_DOES_NOT_FIT.of(
                    "%s, so the workload is taken from the table alone.",
                    conflict(table, new BenchFlags(own.getFirst()))));
        }
        double failed = known(
                table.number(Run.FAILED),
                fitting.map(flags -> failed(table, flags)).orElse(Double.NaN));
        fitting.ifPresent(flags -> findings.addAll(remarks(table, flags, failed)));

        Workload workload = withTable(used.map(flags -> flags.workload(basis)).orElse(Workload.UNKNOWN), table);
        // Another table's command says less of the model than this one's server does.
        boolean named = own.isEmpty() && server.model().name().known();
        Setup setup = server.with(
                Setup.MODEL,
                used.or(() -> nearest)
                        .filter(_ -> !named)
                        .map(BenchFlags::model)
                        .orElse(""),
                basis);
        ConsoleTable.Cell backend = table.cells().get(ConsoleTable.BACKEND);
        if (backend != null && backend.text().matches("sglang(-native)?")) {
            // This backend uses a route that only SGLang's server has.
            setup = setup.with(Setup.ENGINE, "sglang", Basis.INFERRED);
        }
        return new ConsoleRun(workload, setup, failed, findings, used.map(BenchFlags::command));
    }

    /** Why the table cannot have come from this command; empty if it can. */
    private static String conflict(ConsoleTable table, BenchFlags flags) {
        Workload asked = flags.workload(Basis.STATED);
        double completed = table.number(Run.COMPLETED);
        double offered = completed + table.number(Run.FAILED);
        double cap = table.limit(ConsoleTable.CAP);
        double rate = table.limit(ConsoleTable.RATE);
        if (flags.isSglangs() != table.isSglangs() && table.cells().containsKey(Run.DURATION)) {
            return "The command is of one tool and the table of the other";
        }
        if (Math.abs(cap - asked.maxConcurrency()) > 0) {
            return differ("cap on concurrency", asked.maxConcurrency(), cap);
        }
        ConsoleTable.Cell printed = table.cells().get(ConsoleTable.RATE);
        if (printed != null && Math.abs(rate - asked.requestRate()) > 1.002 * Digits.half(printed.text())) {
            return differ("request rate", asked.requestRate(), rate);
        }
        if (flags.dataset().matches("random|sharegpt|sonnet") && completed > asked.count()) {
            return differ("number of requests", asked.count(), completed);
        }
        if (!flags.dataset().equals("random")) {
            return "";
        }
        if (Math.abs(offered - asked.count()) > 0) {
            return differ("number of requests", asked.count(), offered);
        }
        return lengthConflict(table, flags, asked);
    }

    private static String lengthConflict(ConsoleTable table, BenchFlags flags, Workload asked) {
        // Releases read the range ratio in two ways, so the bounds allow for both.
        double ratio = flags.number("random-range-ratio", 0);
        double least = flags.isSglangs() ? ratio : ratio == 0 || ratio == 1 ? 1 : Math.min(ratio, 1 - ratio);
        double most = (flags.isSglangs() || ratio == 1 ? 1 : 1 + ratio) * (1 + SPARE_FRACTION);
        // SGLang has counted the prompts of failed requests too.
        double input = table.number(Run.INPUT_TOKENS);
        double output = table.number(Run.OUTPUT_TOKENS) / table.number(Run.COMPLETED);
        double prefix = flags.number("random-prefix-len", 0);
        if (input / table.number(Run.COMPLETED) < asked.inputLen() * least * (1 - SPARE_FRACTION) - 2
                || input / asked.count() > asked.inputLen() * most + prefix + SPARE_TOKENS) {
            return differ("length of a prompt", asked.inputLen() + prefix, input / table.number(Run.COMPLETED));
        }
        return output > asked.outputLen() * most + 2 ? differ("length of an answer", asked.outputLen(), output) : "";
    }

    private static String differ(String what, double command, double table) {
        return Fmt.of(
                "The %s is %s in the command and %s in the table",
                what,
                Double.isInfinite(command) ? "unlimited" : Fmt.number(command),
                Double.isInfinite(table) ? "unlimited" : Fmt.number(table));
    }

    /** A dataset from a file may hold fewer prompts than were asked for, and a typed command may be another run's. */
    private static double failed(ConsoleTable table, BenchFlags flags) {
        double missing = flags.number("num-prompts", 1000) - table.number(Run.COMPLETED);
        boolean certain = flags.command().logged() && flags.dataset().matches("random|sonnet");
        return missing == 0 || (missing > 0 && certain) ? missing : Double.NaN;
    }

    /** What the table's own command shows that the table does not. */
    private static List<Caveat> remarks(ConsoleTable table, BenchFlags flags, double failed) {
        List<Caveat> findings = new ArrayList<>();
        double asked = flags.number("num-prompts", 1000);
        if (isNaN(failed)
                && asked > table.number(Run.COMPLETED)
                && flags.dataset().matches("random|sharegpt|sonnet")) {
            findings.add(Warning.REQUESTS_MISSING.of(
                    "The command asks for %.0f and the table counts %.0f as successful. Either the rest failed,"
                            + " which this version does not print, or %s.",
                    asked,
                    table.number(Run.COMPLETED),
                    flags.command().logged()
                            ? "its dataset had too few prompts"
                            : "the table is from another command"));
        }
        if (flags.hasIdleLengths()) {
            findings.add(Warning.LENGTHS_HAD_NO_EFFECT.of(
                    "It gives lengths for the random dataset without --dataset-name random, so as it is written it"
                            + " sends ShareGPT's conversations. The table's prompts have %s tokens on average.",
                    Fmt.number(table.number(Run.INPUT_TOKENS) / table.number(Run.COMPLETED))));
        }
        return findings;
    }

    /** Fills in what the command left open from the table's own rows. */
    private static Workload withTable(Workload asked, ConsoleTable table) {
        // Since it began to print these two rows, vLLM prints the rate and the cap whenever they are set.
        boolean printsLimits = !table.isSglangs()
                && (table.cells().containsKey(Run.FAILED) || table.cells().containsKey("max_concurrent_requests"));
        double absent = printsLimits ? POSITIVE_INFINITY : Double.NaN;
        double completed = table.number(Run.COMPLETED);
        boolean someMissing = isNaN(table.number(Run.FAILED)) && asked.count() > completed;
        double offered = someMissing && asked.setting(Workload.DATASET).matches("random|sharegpt|sonnet")
                ? asked.count()
                : completed + known(table.number(Run.FAILED), 0);
        Workload workload = (asked.count() == offered
                        ? asked
                        : asked.with("num-prompts", JsonValues.text(offered), Basis.INFERRED))
                .withLoad(
                        known(asked.requestRate(), table.limit(ConsoleTable.RATE), absent),
                        known(table.limit(ConsoleTable.CAP), asked.maxConcurrency(), absent))
                .withCount(known(offered, asked.count()));
        ConsoleTable.Cell burstiness = table.cells().get(ConsoleTable.BURSTINESS);
        if (burstiness != null && !isNaN(table.limit(ConsoleTable.BURSTINESS))) {
            workload = workload.stated("burstiness", burstiness.text());
        }
        ConsoleTable.Cell backend = table.cells().get(ConsoleTable.BACKEND);
        // vLLM has printed its failures since 0.11.1.
        if (!table.isSglangs() && table.cells().containsKey(Run.COMPLETED) && !printsLimits) {
            workload = Workloads.greedy(workload);
        }
        return table.isSglangs()
                ? workload.stated(Workload.TOOL, "sglang")
                        .stated("sglang-backend", backend == null ? "" : backend.text())
                : workload;
    }
}
