package repro.compare;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import repro.analysis.Columns;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.check.Warning;
import repro.page.FirstScreen;
import repro.page.FirstScreen.Tone;
import repro.page.Report;
import repro.page.Section;
import repro.page.TableView;
import repro.report.Figure;
import repro.report.Finding;
import repro.runner.RunFolder;
import repro.study.Exhibits;
import repro.study.Outcome;
import repro.study.Study;
import repro.view.Printout;
import tech.tablesaw.api.Table;

/** A folder of many people's runs, grouped by workload. It writes nothing until it is asked to. */
public final class Classroom implements Exhibits {
    /** A hand-in that is in no group. {@code kind} is "invalid" or "unreadable". */
    private record Apart(String name, String kind, String reason) {}

    /** Drawing is most of the work, and a class has one or two workloads; any others are mistakes. */
    private static final int MOST_GROUPS_DRAWN = 5;

    private static final int MOST_PRINTED = 12;

    private final List<ClassGroup> groups;
    private final List<Apart> apart;

    private Classroom(List<ClassGroup> groups, List<Apart> apart) {
        this.groups = groups;
        this.apart = apart;
    }

    /** {@code reader} reads one result file or run folder, and {@code metrics} is what --metrics gave. */
    public static Classroom of(Path folder, Function<Path, Study> reader, List<String> metrics) {
        List<Object> read = HandIns.in(folder).parallelStream()
                .map(handIn -> read(handIn, reader))
                .toList();
        List<Side> entries = only(Side.class, read);
        List<Apart> apart = only(Apart.class, read).stream()
                .sorted(Comparator.comparing(Apart::kind))
                .toList();
        if (entries.isEmpty() && apart.stream().noneMatch(one -> one.kind().equals("invalid"))) {
            throw Failure.input(
                    "%s holds no run folder or result that can be read%s",
                    folder,
                    apart.isEmpty()
                            ? ""
                            : "; " + apart.getFirst().name() + ": "
                                    + apart.getFirst().reason());
        }
        return new Classroom(ClassGroup.of(Side.alike(entries), metrics), apart);
    }

    /** {@code workloads} lists the groups, {@code apart} what is in none, and {@code workload-1} and so on their members. */
    @Override
    public List<Table> tables() {
        return Stream.concat(
                        Stream.of(groupTable(), apartTable()), groups.stream().map(ClassGroup::table))
                .toList();
    }

    @Override
    public List<Figure> figures() {
        return groups.stream().flatMap(group -> figures(group).stream()).toList();
    }

    /** Writes the report that {@code repro compare FOLDER} writes. */
    public Outcome write(Path folder) {
        RunFolder.refuseIfHoldsRun(folder);
        List<Section> sections = new ArrayList<>();
        groups.stream().limit(MOST_GROUPS_DRAWN).forEach(group -> sections.add(group.section(figures(group))));
        sections.add(Section.of("All workloads")
                .table(TableView.of(groupTable()).mostRows(groups.size() > 1 ? HandIns.MOST : 1)));
        sections.add(Section.of("Invalid or unreadable")
                .table(TableView.of(apartTable())
                        .mostRows(HandIns.MOST)
                        .caption("These are in no chart and no median.")));
        groups.forEach(group -> sections.add(
                Section.of("Everyone with workload " + group.number).table(group.view())));
        FirstScreen top = top();
        new Report(top, sections, List.of(), tables()).write(folder);
        String text =
                groups.stream().limit(MOST_GROUPS_DRAWN).map(ClassGroup::plain).collect(joining("\n"))
                        + (apart.isEmpty() ? "" : "\n")
                        + apart.stream()
                                .limit(MOST_PRINTED)
                                .map(one ->
                                        Fmt.wrap("- " + one.name() + " is " + one.kind() + ": " + one.reason(), "  "))
                                .collect(joining())
                        + (apart.size() > MOST_PRINTED ? "- and " + (apart.size() - MOST_PRINTED) + " more\n" : "");
        return new Outcome(
                groups.isEmpty() ? 3 : 0,
                json(folder),
                Printout.text(top, text.stripTrailing(), List.of(), List.of(), "", folder),
                groups.stream()
                        .flatMap(group -> group.members.stream())
                        .map(Side::study)
                        .toList(),
                Optional.of(this));
    }

    @Override
    public String toString() {
        return tally() + ". " + answer();
    }

    private static Object read(HandIns.HandIn handIn, Function<Path, Study> reader) {
        try {
            Side entry = Side.of(handIn.name(), handIn.path().toString(), reader.apply(handIn.path()));
            List<String> invalid = entry.result().invalid();
            if (!invalid.isEmpty() || entry.study().fails()) {
                return new Apart(
                        handIn.name(),
                        "invalid",
                        invalid.isEmpty() ? "it fails its own audit" : Fmt.line(invalid.getFirst()));
            }
            Optional<Finding> impossible = entry.study().findings().stream()
                    .filter(finding -> finding.id().equals(Warning.BEYOND_THE_LIMIT.id()))
                    .findFirst();
            if (impossible.isPresent()) {
                return new Apart(
                        handIn.name(), "invalid", Fmt.line(impossible.get().text()));
            }
            return entry.result().points().isEmpty()
                    ? new Apart(handIn.name(), "invalid", "it measured nothing")
                    : entry;
        } catch (RuntimeException e) {
            // Whatever one student hands in, the others must still get their picture.
            String reason = Failure.cause(e)
                    .replace(handIn.path() + ": ", "")
                    .replace(handIn.path().toString(), "it");
            return new Apart(handIn.name(), "unreadable", reason);
        }
    }

    private static <T> List<T> only(Class<T> type, List<Object> items) {
        return items.stream().filter(type::isInstance).map(type::cast).toList();
    }

    private static List<Figure> figures(ClassGroup group) {
        return group.number == 1 || (group.number <= MOST_GROUPS_DRAWN && group.members.size() > 1)
                ? new ClassFigures(group).all()
                : List.of();
    }

    private int counted() {
        return groups.stream().mapToInt(group -> group.members.size()).sum();
    }

    private String tally() {
        return Fmt.count(counted(), "run") + " of " + Fmt.count(groups.size(), "workload")
                + Stream.of("invalid", "unreadable")
                        .flatMap(kind -> Stream.of(apart.stream()
                                        .filter(one -> one.kind().equals(kind))
                                        .count())
                                .filter(count -> count > 0)
                                .map(count -> ", " + count + " " + kind))
                        .collect(joining());
    }

    private String answer() {
        return groups.isEmpty() ? "No run can be used." : groups.getFirst().answer();
    }

    private FirstScreen top() {
        return FirstScreen.titled("How do these " + Fmt.count(counted() + apart.size(), "run") + " compare?")
                .line(
                        groups.size() > 1 ? "Commonest workload" : "Workload",
                        groups.isEmpty() ? "" : groups.getFirst().workload())
                .answer(
                        groups.isEmpty() ? Tone.BAD : Tone.NEUTRAL,
                        answer() + (groups.size() > 1 ? " That is for the commonest workload." : "") + " In all: "
                                + tally() + ".")
                .know(groups.isEmpty() ? "" : groups.getFirst().fairness());
    }

    private Table groupTable() {
        return Columns.of("workloads", groups)
                .integer("number", group -> group.number)
                .integer("runs", group -> group.members.size())
                .text("workload", ClassGroup::workload)
                .table();
    }

    private Table apartTable() {
        return Columns.of("apart", apart)
                .text("name", Apart::name)
                .text("status", Apart::kind)
                .text("reason", Apart::reason)
                .table();
    }

    private ObjectNode json(Path folder) {
        ObjectNode json = Json.object().put("answer", toString());
        json.set("groups", Json.tree(groups.stream().map(ClassGroup::json).toList()));
        ArrayNode left = json.putArray("apart");
        apart.forEach(one -> left.addObject()
                .put("name", one.name())
                .put("status", one.kind())
                .put("reason", one.reason()));
        return json.put("out", folder.toString());
    }
}
