package repro.view;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.check.Caveat;
import repro.check.LimitChecks;
import repro.check.Severity;
import repro.limit.Placement;
import repro.limit.Placements.Placed;
import repro.limit.Speed;
import repro.limit.Standing;
import repro.page.Section;
import repro.page.TableView;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Setup;
import repro.study.Study;
import tech.tablesaw.api.Table;

/**
 * Many results in one view: first those that cannot be true or need an explanation, and then the rest, each ranked among those
 * of the same model, precision, load and kind of speed.
 */
public final class Ranking {
    private static final int SHOWN_OF_A_GROUP = 5;
    private static final int MOST_SHOWN = 40;
    private static final int MOST_DOUBTS_IN_A_TERMINAL = 10;

    /**
     * One point. Only what the view needs is kept, since a folder's files may hold many requests.
     *
     * @param like the words for what it shares with those that it is ranked among
     * @param order rises with its speed
     * @param cost in the terms of {@code costOf}
     * @param doubt the title of what is to be said against it; empty if nothing is
     */
    private record Entry(
            String file,
            int point,
            int line,
            String like,
            String hardware,
            String label,
            double speed,
            double order,
            double limit,
            double share,
            double cost,
            String costOf,
            String doubt,
            Severity severity) {}

    private record Ranked(Entry entry, int bySpeed, double byShare, double byPrice) {}

    private final List<Entry> entries;
    private final List<Entry> doubted;
    private final List<Ranked> ranked = new ArrayList<>();

    private Ranking(List<Entry> entries) {
        this.entries = entries;
        doubted = entries.stream()
                .filter(entry -> !entry.doubt.isEmpty())
                .sorted(Comparator.comparing(Entry::severity).thenComparing(entry -> -Stats.sum(entry.share)))
                .toList();
        entries.stream()
                .filter(entry -> entry.doubt.isEmpty() && !entry.like.isEmpty())
                .collect(groupingBy(
                        entry -> entry.like.toLowerCase(Locale.ROOT), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(group -> group.size() > 1)
                .forEach(this::rank);
    }

    public static Ranking of(List<Ranking> files) {
        return new Ranking(files.stream().flatMap(file -> file.entries.stream()).toList());
    }

    /** The points of one study. {@code file} is empty if it is the only one. */
    public static Ranking of(String file, Study study) {
        Set<String> mismatched = study.mismatches().stream()
                .map(claim -> claim.claim().replaceFirst("(?s)^(line \\d+):.*|.*", "$1"))
                .collect(Collectors.toSet());
        boolean whole = !file.isEmpty() && mismatched.contains("");
        boolean invalid = !file.isEmpty() && !study.result().invalid().isEmpty();
        List<Entry> entries = new ArrayList<>();
        for (Placed placed : study.limits().points()) {
            Point point = placed.point();
            Optional<Placement> worst =
                    placed.worst().filter(one -> one.standing() == Standing.BEYOND || one.standing() == Standing.ABOVE);
            Optional<Caveat> above =
                    worst.flatMap(LimitChecks::ofSpeed).filter(found -> found.severity() != Severity.NOTE);
            boolean contradicts =
                    whole || mismatched.contains("line " + point.place().line());
            Optional<Metric> metric = point.speed();
            double speed = above.isPresent()
                    ? worst.orElseThrow().speed().value()
                    : metric.map(point::value).orElse(Double.NaN);
            Map.Entry<String, Double> cost = cost(
                    point.setup(),
                    metric.filter(one -> one.faster() == Quantity.Faster.HIGHER)
                            .map(_ -> speed)
                            .orElse(Double.NaN));
            entries.add(new Entry(
                    file,
                    entries.size() + 1,
                    point.place().line(),
                    like(
                            point,
                            above.isPresent() && worst.orElseThrow().speed().kind() == Speed.Kind.PREFILL
                                    ? Optional.of(Metric.PREFILL)
                                    : metric),
                    point.setup().hardware().name(),
                    words(point.setup().engine().build().value(), point.place().label()),
                    speed,
                    metric.filter(one -> one.faster() == Quantity.Faster.LOWER).isPresent() ? -speed : speed,
                    above.isPresent() ? worst.orElseThrow().limit() : placed.limit(),
                    above.isPresent() ? worst.orElseThrow().share() : placed.share(),
                    cost.getValue(),
                    cost.getKey(),
                    contradicts
                            ? "It does not agree with itself"
                            : above.map(Caveat::title).orElse(invalid ? "The run is invalid" : ""),
                    contradicts
                            ? Severity.SERIOUS
                            : above.map(Caveat::severity).orElse(invalid ? Severity.WARNING : Severity.NOTE)));
        }
        return new Ranking(entries);
    }

    /** Empty where the model is not known, since nothing then shows two points to be alike. */
    private static String like(Point point, Optional<Metric> metric) {
        String model = point.setup().model().name().value().replaceFirst("^.*/(?=.)", "");
        return model.isEmpty() || metric.isEmpty()
                ? ""
                : words(
                                model,
                                point.setup().model().precision().value(),
                                point.workload().load(),
                                point.workload().lengths())
                        + ": "
                        + (metric.get() == Metric.UNCLEAR
                                ? "unclear speed"
                                : metric.get().label());
    }

    private static String words(String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).distinct().collect(joining(", "));
    }

    private static Map.Entry<String, Double> cost(Setup setup, double tokensPerS) {
        double million = Stats.known(setup.number(Setup.PRICE_A_MILLION), setup.usdPerMillion(tokensPerS));
        double toBuy = setup.number(Setup.PRICE_TO_BUY) / tokensPerS;
        return million > 0
                ? Map.entry("$ a million tokens", million)
                : Map.entry(toBuy > 0 ? "price for each token/s" : "", toBuy);
    }

    private void rank(List<Entry> group) {
        ToDoubleFunction<Entry> bySpeed = ranks(group, entry -> -entry.order);
        ToDoubleFunction<Entry> byShare = ranks(group, entry -> -entry.share);
        String costOf = group.stream()
                .map(Entry::costOf)
                .filter(words -> !words.isEmpty())
                .findFirst()
                .orElse("");
        ToDoubleFunction<Entry> byPrice = ranks(group, entry -> entry.costOf.equals(costOf) ? entry.cost : Double.NaN);
        group.stream()
                .map(entry -> new Ranked(
                        entry,
                        (int) bySpeed.applyAsDouble(entry),
                        byShare.applyAsDouble(entry),
                        byPrice.applyAsDouble(entry)))
                .sorted(Comparator.comparing(Ranked::bySpeed))
                .forEach(ranked::add);
    }

    /** From 1 for the least. Equal values share a rank, and an absent one has none. */
    private static ToDoubleFunction<Entry> ranks(List<Entry> group, ToDoubleFunction<Entry> value) {
        double[] sorted = Stats.of(group, value);
        Arrays.sort(sorted);
        return entry -> {
            double own = value.applyAsDouble(entry);
            return Double.isFinite(own)
                    ? Math.abs(Arrays.binarySearch(sorted, Math.nextDown(own)) + 1) + 1
                    : Double.NaN;
        };
    }

    private boolean anyImpossible() {
        return doubted.stream().anyMatch(entry -> entry.severity == Severity.SERIOUS);
    }

    /** How near its limit the nearest of the ranked points is, in a sentence; empty if none has a limit. */
    public String nearness() {
        double share = Stats.max(Stats.of(ranked, one -> one.entry().share()));
        return share > 0
                ? Fmt.of(
                        "The %s reach up to %s of the most that their hardware can give without speculation.",
                        doubted.isEmpty() ? "points" : "other points", Units.ofLimit(share))
                : "";
    }

    /** A sentence on what is doubted, with a space before it; empty if nothing is. */
    public String doubts() {
        long impossible = doubted.stream()
                .filter(entry -> entry.severity == Severity.SERIOUS)
                .count();
        long doubtful = doubted.size() - impossible;
        return doubted.isEmpty()
                ? ""
                : Fmt.of(
                        " Of %s, %s.",
                        Fmt.count(entries.size(), "point"),
                        Stream.of(
                                        impossible == 0 ? "" : impossible + " cannot be true",
                                        doubtful == 0 ? "" : doubtful + " would need an explanation")
                                .filter(part -> !part.isEmpty())
                                .collect(joining(", and ")));
    }

    public Section doubted() {
        return doubted.isEmpty()
                ? Section.of("")
                : Section.of(anyImpossible() ? "What cannot be true" : "What needs an explanation")
                        .table(doubtedView(MOST_SHOWN)
                                .caption(doubts().strip() + " They are left out of the ranking."));
    }

    private TableView doubtedView(int rows) {
        return TableView.of(doubtedTable())
                .mostRows(rows)
                .head("share_of_limit", "Share of the limit", "%")
                .head("point", "No.", "");
    }

    public Section ranked() {
        return Section.of("The ranking").table(best());
    }

    private TableView best() {
        List<Ranked> best = ranked.stream()
                .filter(one -> Stats.min(one.bySpeed, one.byShare, one.byPrice)
                                <= (ranked.size() <= MOST_SHOWN ? MOST_SHOWN : 1)
                        || one.bySpeed <= SHOWN_OF_A_GROUP)
                .toList();
        return TableView.of(table(best))
                .named("ranking-best")
                .head("share_of_limit", "Share of the limit", "%")
                .head("point", "No.", "")
                .caption("Each point among those of the same model, precision, load and kind of speed."
                        + (best.size() < ranked.size() ? " These are the best of each; ranking.csv has all." : ""));
    }

    /** For a terminal: what is doubted, and then the table of all, or the ranking where that would be long. */
    public String plain(String next) {
        return (doubted.isEmpty()
                        ? ""
                        : (entries.getFirst().file.isEmpty() ? doubts().strip() + "\n\n" : "")
                                + doubtedView(MOST_DOUBTS_IN_A_TERMINAL)
                                        .only(
                                                "file",
                                                "point",
                                                "line",
                                                "set_up",
                                                "hardware",
                                                "speed",
                                                "limit_tok_s",
                                                "share_of_limit")
                                        .plain()
                                + "\n")
                + (entries.size() > MOST_SHOWN
                                && !ranked.isEmpty()
                                && entries.getFirst().file.isEmpty()
                        ? best().only("set_up", "rank_by_speed", "hardware", "speed", "share_of_limit", "point")
                                .mostRows(2 * MOST_DOUBTS_IN_A_TERMINAL)
                                .plain()
                        : next);
    }

    public List<Table> tables() {
        return Stream.of(doubtedTable(), table(ranked))
                .filter(table -> !table.isEmpty())
                .toList();
    }

    private Table doubtedTable() {
        return Columns.of("doubted", doubted)
                .text("file", Entry::file)
                .integer("point", Entry::point)
                .number("line", entry -> entry.line > 0 ? entry.line : Double.NaN)
                .text("set_up", Entry::like)
                .text("hardware", Entry::hardware)
                .text("label", Entry::label)
                .number("speed", Entry::speed)
                .number("limit_tok_s", Entry::limit)
                .number("share_of_limit", Entry::share)
                .text("finding", Entry::doubt)
                .table();
    }

    private static Table table(List<Ranked> rows) {
        return Columns.of("ranking", rows)
                .text("set_up", row -> row.entry.like)
                .integer("rank_by_speed", Ranked::bySpeed)
                .text("hardware", row -> row.entry.hardware)
                .text("label", row -> row.entry.label)
                .number("speed", row -> row.entry.speed)
                .number("share_of_limit", row -> row.entry.share)
                .number("rank_by_limit", Ranked::byShare)
                .number("cost", row -> row.entry.cost)
                .text("cost_in", row -> row.entry.costOf)
                .number("rank_by_price", Ranked::byPrice)
                .text("file", row -> row.entry.file)
                .integer("point", row -> row.entry.point)
                .table();
    }
}
