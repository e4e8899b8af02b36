package repro.compare;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import repro.base.Failure;
import repro.report.Figure;
import repro.runner.RunFolder;
import repro.study.Exhibits;
import repro.study.Outcome;
import repro.study.Study;
import repro.verdict.Comparison;
import repro.verdict.Criteria;
import tech.tablesaw.api.Table;

/** Two or more results side by side, each judged against the first. It writes nothing until it is asked to. */
public final class Lineup implements Exhibits {
    /** Beyond this many, colours repeat and a table no longer fits a page. */
    private static final int MOST = 30;

    final List<Side> entries;
    final Criteria rules;
    final boolean namedByUser;

    private Lineup(List<Side> entries, Criteria rules, boolean namedByUser) {
        this.entries = entries;
        this.rules = rules;
        this.namedByUser = namedByUser;
    }

    /** Names the entries by what differs between them. */
    public static Lineup of(List<Side> entries, Criteria rules) {
        checkCount(entries.size());
        List<Side> alike = Side.alike(entries);
        return new Lineup(named(alike, Names.of(alike)), rules, false);
    }

    /** Refuses a number of results that cannot be set side by side, before any is read. */
    public static void checkCount(int count) {
        if (count < 2 || count > MOST) {
            throw Failure.input(
                    "a comparison takes 2 to %d results, not %d; more can be put in one folder and compared as a class",
                    MOST, count);
        }
    }

    public Lineup withNames(String... names) {
        return new Lineup(named(entries, Names.checked(List.of(names), entries.size())), rules, true);
    }

    /** The margin as a fraction, such as 0.05. */
    public Lineup withMargin(double margin) {
        if (!(margin > 0 && margin < 1)) {
            throw Failure.input("a margin is a fraction between 0 and 1, as in 0.05, not %s", margin);
        }
        return new Lineup(entries, rules.withMargin(OptionalDouble.of(margin)), namedByUser);
    }

    /** The metrics that decide, named as in --metrics. */
    public Lineup withMetrics(String... metrics) {
        return new Lineup(entries, rules.withMetrics(List.of(metrics)), namedByUser);
    }

    /** Vouches that the hardware and the model are the same, as --same-setup does. */
    public Lineup withSameSetup() {
        return new Lineup(entries, rules.with(Criteria.Setups.VOUCHED), namedByUser);
    }

    public List<String> names() {
        return entries.stream().map(Side::name).toList();
    }

    /** The verdict on the result of this name against the first, as --json gives it. */
    public String verdict(String name) {
        int index = names().indexOf(name);
        if (index < 1) {
            throw Failure.input(
                    "no verdict on '%s'; there is one on each of %s", name, names().subList(1, entries.size()));
        }
        return against(entries.get(index)).verdict().toString();
    }

    /** Whether the second of two results is worse than the first. A strict gate also fails what it cannot show to pass. */
    public GateReport gate(boolean strict) {
        if (entries.size() != 2) {
            throw Failure.input("a gate takes two results, the baseline and the new one, not %d", entries.size());
        }
        List<Side> sides = namedByUser ? entries : named(entries, Names.byFile(entries));
        return new GateReport(new Lineup(sides, rules.asGate(), namedByUser), strict);
    }

    @Override
    public List<Table> tables() {
        return new LineupReport(this).tables();
    }

    @Override
    public List<Figure> figures() {
        return new LineupReport(this).figures();
    }

    /** Writes the report that {@code repro compare} writes. */
    public Outcome write(Path folder) {
        RunFolder.refuseIfHoldsRun(folder);
        return entries.size() == 2
                ? TwoSides.write(this, folder, Optional.empty())
                : new LineupReport(this).write(folder, Optional.empty());
    }

    /** The report of a run that gave one flag several values. {@code whole} is that run, and each entry one value. */
    public static Outcome writeVaried(List<Side> values, Study whole, Criteria rules, Path folder) {
        List<String> names = values.stream().map(Side::name).toList();
        Lineup lineup = Names.usable(names) ? new Lineup(values, rules, true) : of(values, rules);
        return new LineupReport(lineup).write(folder, Optional.of(whole));
    }

    @Override
    public String toString() {
        return new LineupReport(this).overview().plain();
    }

    Comparison against(Side entry) {
        Side first = entries.getFirst();
        return Comparison.of(first.name(), first.result(), entry.name(), entry.result(), rules);
    }

    private static List<Side> named(List<Side> entries, List<String> names) {
        return IntStream.range(0, entries.size())
                .mapToObj(i -> entries.get(i).named(names.get(i)))
                .toList();
    }
}
