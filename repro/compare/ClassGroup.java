package repro.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.base.Json;
import repro.compare.FairSets.FairSet;
import repro.page.Section;
import repro.page.TableView;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Point;
import repro.result.Result;
import repro.result.Run;
import repro.result.Workload;
import repro.verdict.Difference;
import repro.verdict.WorkloadDifferences;
import tech.tablesaw.api.Table;

/** The runs of a class that have one workload. */
final class ClassGroup {
    private static final int MOST_MEASURES = 3;
    private static final int MOST_POINTS_NAMED = 4;
    private static final int MOST_SETS_PRINTED = 8;

    private static final int MOST_NAMES_PRINTED = 4;

    final int number;
    final List<Side> members;
    final List<Measure> measures;
    final List<FairSet> sets;
    /** For each name, its points in the order of the first member's. */
    private final Map<String, List<Point>> points;

    private final Map<String, String> setOf = new HashMap<>();

    private ClassGroup(int number, List<Side> members, Map<String, List<Point>> points, List<String> metrics) {
        this.number = number;
        this.members = members;
        this.points = points;
        List<Measure> all = Measure.of(members.stream().map(Side::result).toList(), metrics);
        measures = metrics.isEmpty() ? all.stream().limit(MOST_MEASURES).toList() : all;
        sets = FairSets.of(members);
        sets.forEach(set -> set.members().forEach(member -> setOf.put(member.name(), set.label())));
    }

    /** The largest group first. */
    static List<ClassGroup> of(List<Side> entries, List<String> metrics) {
        List<List<Side>> groups = new ArrayList<>();
        Map<String, List<Point>> points = new HashMap<>();
        for (Side entry : entries) {
            for (List<Side> group : groups) {
                Optional<List<Point>> matched = matched(group.getFirst().result(), entry.result());
                if (matched.isPresent()) {
                    points.put(entry.name(), matched.get());
                    group.add(entry);
                    break;
                }
            }
            if (points.putIfAbsent(entry.name(), entry.result().points()) == null) {
                groups.add(new ArrayList<>(List.of(entry)));
            }
        }
        groups.sort(Comparator.comparingInt(group -> -group.size()));
        return IntStream.range(0, groups.size())
                .mapToObj(i -> new ClassGroup(i + 1, groups.get(i), points, metrics))
                .toList();
    }

    /** A result's points in the model's order, if each of the model's has the same workload as one of them. */
    private static Optional<List<Point>> matched(Result model, Result result) {
        List<Point> left = new ArrayList<>(result.points());
        boolean suite = Stream.of(model, result)
                .anyMatch(one -> !one.points().getFirst().headlines().isEmpty());
        if (left.size() != model.points().size() || (suite && !model.kind().equals(result.kind()))) {
            return Optional.empty();
        }
        List<Point> ordered = new ArrayList<>();
        for (Point wanted : model.points()) {
            IntStream.range(0, left.size())
                    .filter(i -> same(wanted.workload(), left.get(i).workload()))
                    .findFirst()
                    .ifPresent(i -> ordered.add(left.remove(i)));
        }
        return left.isEmpty() ? Optional.of(ordered) : Optional.empty();
    }

    /** A verdict lets an unknown load pass. Here it would draw unlike loads into one group. */
    private static boolean same(Workload first, Workload second) {
        return first.equals(second)
                || (first.load().isEmpty() == second.load().isEmpty()
                        && WorkloadDifferences.of(first, second).stream().noneMatch(Difference::blocks));
    }

    List<Point> points(Side member) {
        return requireNonNull(points.get(member.name()));
    }

    /** A sweep is ranked at the last point that has the measure, which is usually its heaviest load. */
    int place(Measure measure) {
        return IntStream.range(0, members.getFirst().result().points().size())
                .filter(i -> members.stream()
                        .anyMatch(member -> measure.at(points(member).get(i)).isPresent()))
                .max()
                .orElse(0);
    }

    /** Each member's value, in the order of the members. NaN where one lacks it. */
    double[] values(Measure measure, List<Side> some) {
        int place = place(measure);
        return some.stream()
                .mapToDouble(member -> measure.value(points(member).get(place)))
                .toArray();
    }

    /** The measure's name, with the point at which a sweep is ranked. */
    String label(Measure measure) {
        Result model = members.getFirst().result();
        // A class is ranked by its median, so a run's own mean over its prompts is not named as well.
        return (measure.headline() ? measure.label().replaceFirst("^mean ", "") : measure.label())
                + (model.points().size() > 1 && !measure.headline()
                        ? " with " + model.pointNames().get(place(measure))
                        : "");
    }

    String setOf(Side member) {
        return setOf.getOrDefault(member.name(), "");
    }

    String workload() {
        Result model = members.getFirst().result();
        Workload first = model.points().getFirst().workload();
        List<String> names = model.pointNames();
        boolean oneLength = model.points().stream()
                        .map(point -> point.workload().lengths())
                        .distinct()
                        .count()
                == 1;
        String loads = names.size() == 1 ? first.load() : Words.some(names, MOST_POINTS_NAMED, " | ");
        String dataset = first.setting(Workload.DATASET);
        return model.kind()
                + (first.setting(Workload.SCALE).equals("quick") ? " --quick" : "")
                + ": "
                + Stream.of(
                                dataset.isEmpty() ? "" : dataset + " prompts",
                                first.setting("jobs"),
                                oneLength ? first.lengths() : "",
                                loads)
                        .filter(part -> !part.isEmpty())
                        .reduce((a, b) -> a + "; " + b)
                        .orElse(first.setting("prompts"));
    }

    String answer() {
        if (measures.isEmpty()) {
            return "These runs have none of the metrics.";
        }
        Measure measure = measures.getFirst();
        double[] values = values(measure, members);
        return Fmt.of(
                "The median %s is %s%s.",
                label(measure),
                Units.with(Stats.median(values), measure.unit()),
                members.size() == 1
                        ? ""
                        : Fmt.of(
                                ", and the %d runs range from %s to %s",
                                members.size(), Fmt.number(Stats.min(values)), Fmt.number(Stats.max(values))));
    }

    String fairness() {
        int alone = members.size() - setOf.size();
        if (sets.isEmpty()) {
            return members.size() == 1
                    ? ""
                    : "No two of these runs are known to share their hardware and model, so the charts compare machines, and not people's work.";
        }
        if (sets.size() == 1 && alone == 0) {
            return "All of these runs have the same hardware and model, so any two can fairly be compared.";
        }
        return Fmt.of(
                "Only runs with the same hardware and model can fairly be compared. %d runs fall into %s of that kind%s.",
                setOf.size(),
                Fmt.count(sets.size(), "set"),
                alone == 0 ? "" : ", and " + alone + (alone == 1 ? " has" : " have") + " no known match");
    }

    Section section(List<Figure> figures) {
        boolean oneModel = sets.stream()
                        .map(set -> set.setup().model().name().value())
                        .distinct()
                        .count()
                == 1;
        return Section.of("Workload " + number + ": " + Fmt.count(members.size(), "run"))
                // The first screen has already described the first workload.
                .text(number == 1 ? "" : workload() + ". " + answer())
                .figures(figures)
                .text(number == 1 ? "" : fairness())
                .table(TableView.of(Columns.of("fair-sets-" + number, sets)
                                .text("set", FairSet::label)
                                .text("hardware", set -> FairSets.hardware(set.setup()))
                                .text(
                                        "model",
                                        set -> oneModel
                                                ? ""
                                                : set.setup().model().name().value())
                                .text("who", set -> String.join(", ", set.names()))
                                .table())
                        .mostRows(HandIns.MOST)
                        .caption("Who can fairly be compared with whom."))
                .table(warned());
    }

    /** Each warning once, with those who got it. */
    private TableView warned() {
        Map<String, List<String>> who = new TreeMap<>();
        members.forEach(member -> warnings(member)
                .forEach(title ->
                        who.computeIfAbsent(title, _ -> new ArrayList<>()).add(member.name())));
        return TableView.of(Columns.of("warnings-" + number, who.entrySet())
                        .text("warning", Map.Entry::getKey)
                        .text(
                                "who",
                                one -> one.getValue().size() == members.size()
                                        ? "everyone"
                                        : String.join(", ", one.getValue()))
                        .table())
                .caption("These runs are counted, but their own reports have warnings.");
    }

    /** One row for each member, the fastest first. */
    Table table() {
        List<Side> ranked = ranked();
        List<Integer> rows = IntStream.range(0, ranked.size()).boxed().toList();
        Columns<Integer> columns = Columns.of("workload-" + number, rows)
                .text("name", row -> ranked.get(row).name());
        for (Measure measure : measures) {
            double[] values = values(measure, ranked);
            columns.number(measure.column(), row -> values[row]);
        }
        return columns.number("failed", row -> failed(ranked.get(row)))
                .text("fair_set", row -> setOf(ranked.get(row)))
                .text(
                        "hardware",
                        row -> FairSets.hardware(ranked.get(row).result().setup()))
                .text(
                        "model",
                        row -> ranked.get(row).result().setup().model().name().value())
                .text(
                        "engine",
                        row -> ranked.get(row).result().setup().engine().build().value())
                .text(
                        "engine_flags",
                        row -> ranked.get(row).result().setup().engine().flags().value())
                .text("warnings", row -> String.join("; ", warnings(ranked.get(row))))
                .table();
    }

    /** The same without the warnings, which have a table of their own, or the columns that say the same of everyone. */
    TableView view() {
        Table table = table();
        TableView view = TableView.of(table)
                .only(table.columnNames().stream()
                        .filter(name -> !name.equals("warnings"))
                        .filter(name -> !name.matches("model|engine|engine_flags|failed")
                                || table.column(name).countUnique() > 1)
                        .toArray(String[]::new))
                .mostRows(HandIns.MOST);
        measures.forEach(measure -> view.head(measure.column(), Fmt.capitalised(label(measure)), measure.unit()));
        return view;
    }

    List<Side> ranked() {
        if (measures.isEmpty()) {
            return members;
        }
        Measure first = measures.getFirst();
        double[] values = values(first, members);
        return IntStream.range(0, values.length)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -first.speed(values[i])))
                .map(members::get)
                .toList();
    }

    String plain() {
        return Fmt.wrap(
                        Fmt.of(
                                "Workload %d, %s (%s). %s",
                                number, Fmt.count(members.size(), "run"), workload(), number == 1 ? "" : answer()),
                        "  ")
                + sets.stream()
                        .limit(MOST_SETS_PRINTED)
                        .map(set -> "  "
                                + Fmt.wrap(
                                        Fmt.of(
                                                "%s, %s: %s",
                                                set.label(),
                                                FairSets.hardware(set.setup()),
                                                Words.some(set.names(), MOST_NAMES_PRINTED, ", ")),
                                        "    "))
                        .collect(joining())
                + (sets.size() > MOST_SETS_PRINTED
                        ? "  and " + Fmt.count(sets.size() - MOST_SETS_PRINTED, "more set") + "\n"
                        : "");
    }

    ObjectNode json() {
        ObjectNode json = Json.object().put("workload", workload());
        ObjectNode medians = json.putObject("median");
        ArrayNode runs = json.putArray("runs");
        for (Side member : members) {
            runs.addObject()
                    .put("name", member.name())
                    .put("file", member.file())
                    .put("fair_set", setOf.get(member.name()))
                    .set("warnings", Json.tree(warnings(member)));
        }
        for (Measure measure : measures) {
            double[] values = values(measure, members);
            medians.set(measure.column(), Json.tree(Stats.median(values)));
            IntStream.range(0, values.length)
                    .forEach(i -> ((ObjectNode) runs.get(i)).set(measure.column(), Json.tree(values[i])));
        }
        return json.set("fair_sets", Json.tree(sets.stream().map(FairSet::names).toList()));
    }

    private static double failed(Side member) {
        return member.result().points().stream()
                .mapToDouble(point -> Stats.sum(point.values(Run.FAILED)))
                .sum();
    }

    private static List<String> warnings(Side member) {
        return member.study().findings().stream()
                .filter(Finding::warns)
                .map(finding -> finding.title().replaceFirst("^Warning: ", ""))
                .distinct()
                .toList();
    }
}
