package repro.format.pages;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.base.Secrets;
import repro.check.Caveat;
import repro.check.Warning;
import repro.format.pages.Leftovers.Leftover;
import repro.format.reading.ToolReading;
import repro.page.Section;
import repro.page.TableView;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Metric;
import repro.result.Place;
import repro.result.Point;
import repro.result.Result;
import repro.study.Gist;
import repro.study.Reading;
import tech.tablesaw.api.Table;

/**
 * All the results of a page, and how they were read.
 *
 * @param all its points, with those of a tool that has its own reader first
 * @param taken each head of speeds and each inferred fact, with what it was taken for
 * @param mixed whether it has more than one such tool's results
 */
record PageReading(ToolReading all, List<Taken> taken, List<Leftover> unread, boolean mixed) implements Reading {
    private static final int MOST_NAMED = 3;

    /** One choice of the reader, with the page's words that it rests on. */
    record Taken(String what, String as, String from) {
        String sentence() {
            return (as.matches(".*(tok_s|put|speed|factor)") ? "'" + what + "'" : "the " + what.replace('_', ' '))
                    + " is " + as;
        }
    }

    /** {@code sheets} are those of the page's own tables. */
    static PageReading of(ToolReading all, List<SheetReader> sheets, List<Leftover> unread, boolean mixed) {
        Set<Taken> taken = new LinkedHashSet<>();
        sheets.forEach(sheet -> sheet.speeds.forEach(
                speed -> taken.add(new Taken(speed.head, speed.key, speed.inferred.getOrDefault(Place.SPEED, "")))));
        all.result()
                .points()
                .forEach(point -> point.place().inferred().forEach((topic, words) -> {
                    if (!topic.equals(Place.SPEED)) {
                        taken.add(new Taken(topic, value(point, topic), words));
                    }
                }));
        return new PageReading(
                all,
                taken.stream()
                        .map(one -> new Taken(safe(one.what), one.as, safe(one.from)))
                        .toList(),
                unread,
                mixed);
    }

    private static String safe(String text) {
        return Secrets.hide(Fmt.line(text));
    }

    private static String value(Point point, String topic) {
        return switch (topic) {
            case "hardware", "devices" -> point.setup().hardware().gpu().value();
            case "processor" -> point.setup().hardware().cpu().value();
            case "max_concurrency" -> Fmt.number(point.workload().maxConcurrency());
            case "input_len" -> Fmt.number(point.workload().inputLen());
            case "output_len" -> Fmt.number(point.workload().outputLen());
            default -> point.setup().value(topic);
        };
    }

    @Override
    public Result result() {
        return all.result();
    }

    @Override
    public List<Claim> claims() {
        return all.claims();
    }

    @Override
    public PageReading only(List<Point> points) {
        return new PageReading(all.only(points), taken, unread, mixed);
    }

    @Override
    public boolean ranked() {
        return mixed || all.ranked();
    }

    @Override
    public String title() {
        return mixed ? "Do the speeds on this page hold?" : all.title();
    }

    @Override
    public Gist gist() {
        if (!mixed) {
            return all.gist();
        }
        List<Point> points = result().points();
        List<String> ranges = Stream.concat(Metric.SPEEDS.stream(), Stream.of(Metric.TPOT))
                .flatMap(metric -> Stream.of(Stats.of(points, point -> point.value(metric.key("mean"))))
                        .filter(values -> values.length > 0
                                && (metric != Metric.TPOT
                                        || points.stream()
                                                .allMatch(point -> point.speed().isEmpty())))
                        .map(values -> Fmt.of(
                                        "the %s is %s %s",
                                        metric == Metric.UNCLEAR
                                                ? "speed, of a kind that it does not give,"
                                                : metric.label(),
                                        Units.range(values, Fmt::number),
                                        metric.unit())
                                .strip()))
                .limit(MOST_NAMED)
                .toList();
        String figures = ranges.isEmpty() ? "there is no speed" : Fmt.list(ranges);
        return Gist.of(
                points.size() == 1
                        ? Fmt.capitalised(figures) + "."
                        : Fmt.of("Over its %d points, %s.", points.size(), figures),
                "");
    }

    @Override
    public String answer() {
        return mixed ? gist().says() : all.answer();
    }

    @Override
    public Map<String, Object> headline() {
        return all.headline();
    }

    @Override
    public List<Caveat> caveats() {
        Map<String, List<String>> bySource = new LinkedHashMap<>();
        taken.stream()
                .filter(one -> !one.from.isEmpty())
                .forEach(one -> bySource.computeIfAbsent(one.from, _ -> new ArrayList<>())
                        .add(one.sentence()));
        List<String> guesses = bySource.entrySet().stream()
                .map(source -> Fmt.list(
                                source.getValue().stream().limit(2 * MOST_NAMED).toList()) + " (" + source.getKey()
                        + ")")
                .toList();
        return Stream.concat(
                        all.caveats().stream(),
                        guesses.stream()
                                .limit(1)
                                .map(_ -> Warning.INFERRED.of(
                                        "It is taken that %s.%s --column, --hardware, --model and --precision correct a reading.",
                                        String.join("; ", guesses.subList(0, Math.min(MOST_NAMED, guesses.size()))),
                                        guesses.size() > MOST_NAMED ? " The table 'reading' has the rest." : "")))
                .toList();
    }

    @Override
    public List<Finding> notes() {
        return mixed ? List.of() : all.notes();
    }

    @Override
    public List<Figure> figures() {
        return mixed ? List.of() : all.figures();
    }

    @Override
    public Section numbers() {
        Section section = mixed
                ? Section.of("The numbers")
                        .table(TableView.of(points())
                                .head("point", "No.", "")
                                .head("decode_tok_s", "Decoding", "tokens/s")
                                .head("unclear_tok_s", "Unclear kind", "tokens/s")
                                .caption("Each point of the page."))
                : all.numbers();
        return section.table(
                        TableView.of(reading())
                                .caption(
                                        "How the page was read. Words in the last column mean that the table itself does not say so."))
                .table(TableView.of(unreadTable()).caption("What looks like a result and was not read."));
    }

    @Override
    public List<Table> tables() {
        return Stream.of(
                        result().kind().equals(PageFormat.NAME) ? List.<Table>of() : all.tables(),
                        mixed ? List.of(points()) : List.<Table>of(),
                        Stream.of(reading(), unreadTable())
                                .filter(table -> !table.isEmpty())
                                .toList())
                .flatMap(Collection::stream)
                .toList();
    }

    private Table points() {
        List<Point> points = result().points();
        Columns<Integer> table = Columns.of(
                        "points", IntStream.range(0, points.size()).boxed().toList())
                .integer("point", i -> i + 1)
                .integer("line", i -> points.get(i).place().line())
                .text("hardware", i -> points.get(i).setup().hardware().name())
                .text("model", i -> points.get(i).setup().model().name().value())
                .text(
                        "precision",
                        i -> points.get(i).setup().model().precision().value())
                .text("engine", i -> points.get(i).setup().engine().build().value())
                .text(
                        "label",
                        i -> (points.get(i).workload().setting("test") + " "
                                        + points.get(i).place().label())
                                .strip());
        Map<String, ToDoubleFunction<Point>> numbers = new LinkedHashMap<>();
        numbers.put("max_concurrency", point -> Stats.max(point.workload().maxConcurrency()));
        numbers.put("input_len", point -> point.workload().inputLen());
        numbers.put("output_len", point -> point.workload().outputLen());
        Metric.SPEEDS.forEach(metric -> numbers.put(metric.id(), point -> point.value(metric)));
        numbers.put("mean_tpot_ms", point -> point.speed().isEmpty() ? point.value("mean_tpot_ms") : Double.NaN);
        numbers.forEach((name, value) -> table.number(name, i -> value.applyAsDouble(points.get(i))));
        return table.table();
    }

    private Table reading() {
        return Columns.of("reading", taken)
                .text("head_or_fact", Taken::what)
                .text("read_as", Taken::as)
                .text("inferred_from", Taken::from)
                .table();
    }

    private Table unreadTable() {
        return Columns.of("unread", unread)
                .integer("line", Leftover::line)
                .text("what", Leftover::what)
                .table();
    }
}
