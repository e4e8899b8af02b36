package repro.format.pages;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import repro.format.pages.cut.Sheet;
import repro.format.pages.cut.Sheet.Box;
import repro.format.pages.words.Amount;
import repro.format.pages.words.Dimension;
import repro.format.pages.words.Identity.Range;
import repro.format.pages.words.Lexicon;
import repro.format.pages.words.Mentions;
import repro.format.pages.words.Sense;
import repro.format.pages.words.Tool;
import repro.limit.facts.Devices;
import repro.result.Place;

/** Finds the speeds of one sheet, each with what its row and its head say of it. */
final class SheetReader {
    private static final String OF_WORDS = "hardware|processor|machine|model|precision|engine|note|size";
    private static final String LENGTHS = "input_len|output_len";
    private static final int LONGEST_MEASURE = 60;

    /** One number of a row. */
    private record Figure(SheetColumn column, int line, String head, Amount amount, Sense sense) {}

    final Sheet sheet;
    final List<SheetColumn> columns;
    final Optional<Tool> tool;
    final List<Stated> speeds = new ArrayList<>();
    /** The cells under a head of speeds that hold no number, such as "OOM". */
    final List<Box> empty = new ArrayList<>();

    private final Meanings meanings;
    private final Map<SheetColumn, String> bare;
    /** What holds for every row: what a tool always has, and what the first head names, as "Model (NVFP4)" does. */
    private final Map<String, String> ofAllRows = new HashMap<>();

    /** {@code earlier} has the heads of the table of speeds before it. */
    SheetReader(Sheet sheet, Meanings meanings, Surroundings around, Set<String> earlier) {
        this.sheet = sheet;
        this.meanings = meanings;
        columns = SheetColumn.of(sheet, meanings);
        tool = columns.getFirst().tool();
        bare = SpeedColumns.in(sheet, columns, around, earlier);
        if (sheet.table() && !columns.getFirst().sense().isSpeed()) {
            ofAllRows.putAll(meanings.named(columns.getFirst().head));
            ofAllRows
                    .keySet()
                    .removeAll(List.of(Mentions.ENGINE, Mentions.DEVICES, RowFacts.SPECULATION, RowFacts.OFFLOAD));
            ofAllRows.remove(Mentions.HARDWARE, "none");
        }
        tool.ifPresent(it -> ofAllRows.putAll(it.given()));
        IntStream.range(0, sheet.rows().size()).forEach(this::read);
        List<Stated> unproven = speeds.stream()
                .filter(speed -> SpeedColumns.IF_PROVEN.equals(speed.inferred.get(Place.SPEED)))
                .toList();
        if (Kinds.obeyed(unproven).isEmpty()) {
            speeds.removeAll(Set.copyOf(unproven));
            bare.values().removeIf(SpeedColumns.IF_PROVEN::equals);
        }
    }

    private void read(int row) {
        RowFacts facts = new RowFacts(meanings);
        StringBuilder measure = new StringBuilder();
        List<SheetColumn> numeric = new ArrayList<>();
        for (SheetColumn column : columns) {
            if (isWords(column, row)) {
                measure.append(words(column, column.cells.get(row), facts));
            } else {
                numeric.add(column);
            }
        }
        List<Figure> figures = new ArrayList<>();
        numeric.forEach(column -> column.amounts
                .get(row)
                .forEach(amount -> figures.add(
                        figure(column, row, amount, measure.toString().strip()))));
        for (Figure figure : figures) {
            if (!figure.sense.isSpeed() && figure.sense.isMean()) {
                boolean names = !figure.sense.is("") || (figure.column.index == 0 && sheet.table());
                facts.number(figure.head, figure.sense, figure.amount, names && figure.column.varies);
            }
        }
        Map<String, String> all = new HashMap<>(ofAllRows);
        all.putAll(facts.facts());
        List<Figure> own = speedsAmong(figures);
        boolean oneCase = own.stream()
                .allMatch(one -> one.sense.rest().equals(own.getFirst().sense.rest()));
        for (Figure figure : own) {
            Stated speed = stated(row, figure, all, facts.label());
            if (tool.isEmpty() && Double.isNaN(speed.streams())) {
                seekLoad(speed, figure, figures);
            }
            figures.stream()
                    .filter(other -> belongs(other.sense, figure.sense, oneCase))
                    .forEach(other -> add(other, speed));
            speeds.add(speed);
        }
    }

    /** A speed with no number of streams passes for one stream's only if nothing in its row may be such a number. */
    private void seekLoad(Stated speed, Figure figure, List<Figure> row) {
        for (SheetColumn column : columns) {
            boolean ofAnotherSpeed = !column.equals(figure.column)
                    && row.stream().anyMatch(other -> other.column.equals(column) && other.sense.isSpeed());
            if (ofAnotherSpeed) {
                continue;
            }
            String cell = column.cells.get(speed.row).text();
            if (Amount.isPlain(cell) || column.onlyLabels) {
                speed.batched |= column.hintsAtLoad && column.hasNumbers;
                continue;
            }
            speed.batched |= meanings.hintsAtLoad(cell);
            if (!column.sense().is("note") && column.amounts.get(speed.row).size() == 1) {
                Optional.ofNullable(meanings.named(cell).get(Mentions.CONCURRENCY))
                        .ifPresent(streams -> speed.facts.put(Mentions.CONCURRENCY, streams));
            }
        }
        Set<String> traits = speed.sense.traits();
        if (sheet.table() && traits.contains("decode") && !traits.contains("one-stream")) {
            row.stream()
                    .filter(other -> other.sense.is("") && other.column.index > 0)
                    .filter(other -> other.amount.whole()
                            && other.amount.value() > 1
                            && other.sense.unit().isBare())
                    .findFirst()
                    .ifPresent(other ->
                            speed.inferred.putIfAbsent(Place.SPEED, "unless '" + other.head + "' counts streams"));
        }
    }

    private boolean isWords(SheetColumn column, int row) {
        List<Amount> found = column.amounts.get(row);
        Sense sense = column.sense();
        if (found.isEmpty() || sense.is("note")) {
            return true;
        }
        Dimension unit = found.getFirst().unit();
        if (unit.isSpeed() || sense.role().startsWith("price")) {
            return false;
        }
        // A row may be named by numbers, such as "4090" or "128/512".
        boolean name = column.index == 0
                && sheet.table()
                && !sense.isSpeed()
                && !bare.containsKey(column)
                && ((found.size() > 1 && sense.is(""))
                        || (column.cells.get(row).text().length() == 4
                                && meanings.named(column.cells.get(row).text()).containsKey(Mentions.HARDWARE)));
        return name || unit.equals(Dimension.OTHER) || sense.is(OF_WORDS);
    }

    /** Takes in a cell of words, and returns them if they name the row's measure, as "tg128" or "Decode (tok/s)" do. */
    private String words(SheetColumn column, Box box, RowFacts facts) {
        Sense sense = column.sense();
        String text = box.text();
        if (text.isEmpty() || (column.index > 0 && (sense.isSpeed() || bare.containsKey(column)))) {
            if (!text.isEmpty() && !sense.isSpread()) {
                empty.add(box);
            }
            return "";
        }
        if (column.onlyLabels && sense.is("|note|setting|other") && !Lexicon.has("{speculation}|{offload}", text)) {
            facts.label(sense.is("|setting") ? text : "");
            return "";
        }
        facts.text(
                column.head,
                sense.role(),
                text,
                column.varies
                        && tool.isEmpty()
                        && !sense.is("hardware|model")
                        && (column.index == 0 || !Lexicon.is("[-+~\\d.,]+ ?[%x×]|{blank}", text)));
        return text.length() <= LONGEST_MEASURE && !sense.is(OF_WORDS) && isMeasure(column, text) ? " " + text : "";
    }

    private boolean isMeasure(SheetColumn column, String text) {
        if (column.onlyLabels || text.chars().noneMatch(Character::isLetter)) {
            return false;
        }
        Sense own = meanings.of(text);
        boolean phase = own.is("maybe|length|real_time_factor")
                || own.traits().contains("prefill")
                || own.traits().contains("decode");
        return (!own.unit().isBare() && !own.unit().equals(Dimension.OTHER) && !column.hasNumbers)
                || (phase && Lexicon.is("[\\dk ]*(?:ctx|context)?[\\dk ]*", own.rest()))
                || (!own.is("") && Lexicon.is("(?:metrics?|measure|units?|指标).*", column.head));
    }

    /** A number's sense comes from its head, from the measure that its row names, and from the words in its cell. */
    private Figure figure(SheetColumn column, int row, Amount amount, String ofRow) {
        List<String> parts = amount.part() < 0 ? List.of() : column.parts();
        String own = parts.size() > Math.max(1, amount.part()) ? parts.get(amount.part()) : column.head;
        Sense byHead = column.sense(own, Dimension.NONE);
        // A cell that holds only a unit of time is not that of a column of speeds.
        boolean open = byHead.isSpeed()
                ? !Lexicon.is("(?:{time}| )+", ofRow)
                : bare.containsKey(column) || byHead.is("|maybe");
        String measure = open ? ofRow : "";
        String head = (measure + " " + own).strip();
        String words = ((tool.isEmpty() ? head : own) + " " + amount.words()).strip();
        Sense sense = column.sense(words, amount.unit());
        if (tool.isPresent() && sense.is(Sense.SPEED)) {
            sense = meanings.of(head, amount.unit(), Optional.empty());
        } else if (sense.unit().equals(Dimension.NONE)
                && sense.is(Sense.OPEN)
                && bare.containsKey(column)
                && isAboutSpeed(row)) {
            sense = column.sense(words, Dimension.SPEED);
        }
        boolean another = sense.isSpeed()
                && !amount.unit().isSpeed()
                && !meanings.of(measure).is(Sense.OPEN + "|speed|real_time_factor");
        Box box = column.cells.get(row);
        return new Figure(
                column,
                box.line(),
                head,
                column.inThousands && sense.isSpeed() && !amount.unit().isSpeed() ? amount.thousands() : amount,
                another
                        ? sense.as(Sense.IGNORE)
                        : sense.role().startsWith("price") ? priced(sense, box.text()) : sense);
    }

    /** A cell's own unit outranks its head's. Only dollars are compared. */
    private static Sense priced(Sense sense, String cell) {
        String dollars = "[~≈ ]*(?:us)?\\$? ?[\\d.,]+k? ?(?:\\$|usd)?";
        return Lexicon.is(dollars, cell)
                ? sense
                : sense.as(Lexicon.is(dollars + " ?(?:/|per) ?(?:h|hr|hour)", cell) ? "price" : Sense.IGNORE);
    }

    /** Where only the text around a table gives its unit, a row may still be of something else. */
    private boolean isAboutSpeed(int row) {
        SheetColumn first = columns.getFirst();
        String name = first.cells.get(row).text();
        return !first.sense().is("")
                || name.length() > LONGEST_MEASURE
                || meanings.of(name).is(Sense.OPEN + "|speed|" + OF_WORDS.replace("|size", "|cache"));
    }

    /** A row's speeds, the means first. In a table that has none, a time per token is one. */
    private List<Figure> speedsAmong(List<Figure> row) {
        List<Figure> all = row.stream()
                .filter(figure -> figure.sense.isSpeed() && figure.amount.value() > 0)
                .toList();
        if (all.isEmpty() && sheet.table()) {
            return row.stream()
                    .filter(one -> one.sense.is("tpot")
                            && one.sense.unit().kind().equals("per-token")
                            && one.amount.value() > 0
                            && !one.sense.isSpread())
                    .toList();
        }
        // An extreme or a percentile is no speed of its own where the row has a typical value of the same thing.
        Set<List<Object>> typical = all.stream()
                .filter(figure -> !figure.sense.isSpread())
                .map(figure -> figure.sense.subject())
                .collect(Collectors.toSet());
        return all.stream()
                .filter(figure -> !figure.sense.isSpread() || !typical.contains(figure.sense.subject()))
                .sorted(Comparator.comparing(figure -> !figure.sense.isMean()))
                .toList();
    }

    private Stated stated(int row, Figure figure, Map<String, String> facts, String label) {
        Stated speed = new Stated(row, figure.line, figure.head, figure.amount, figure.sense, facts, label);
        if (tool.isEmpty()) {
            // A corner such as "Engine \ Batch size" says what the numbers in the heads are.
            boolean load = Lexicon.is("\\d{1,4}", figure.head)
                    && Lexicon.has("(?:batch|concurren\\w+|bs|users|并发)\\W*(?:size)?\\W*$", columns.getFirst().head);
            speed.facts.putAll(
                    meanings.named(((load ? "batch " : "") + figure.head + " " + figure.amount.words()).strip()));
        }
        // "CPU" over a machine with unified memory leaves the machine what it is.
        String machine = facts.getOrDefault(Mentions.HARDWARE, "");
        if ("none".equals(speed.facts.get(Mentions.HARDWARE))
                && Devices.find(machine, 1)
                        .filter(found -> found.value().family().matches("apple|cpu"))
                        .isPresent()) {
            speed.facts.put(Mentions.PROCESSOR, machine);
        }
        String words = bare.getOrDefault(figure.column, "");
        if (!words.isEmpty() && !figure.amount.unit().isSpeed()) {
            speed.inferred.put(Place.SPEED, words);
        }
        return speed;
    }

    /** Whether another figure of the row is of the same case as a speed, as "Ours TTFT" is of "Ours tok/s". */
    private static boolean belongs(Sense other, Sense speed, boolean oneCase) {
        return !other.isSpeed()
                && !other.statistic().equals("spread")
                && (other.rest().equals(speed.rest())
                        || other.is(LENGTHS)
                        || (other.rest().isEmpty() && oneCase));
    }

    private static void add(Figure figure, Stated to) {
        Sense sense = figure.sense;
        double scale = sense.unit().seconds();
        boolean exact = figure.amount.whole()
                && sense.unit().isBare()
                && sense.is(LENGTHS + "|max_concurrency|completed|failed|requests");
        to.numbers.putIfAbsent(
                (sense.isMean() ? "" : sense.statistic() + "_") + sense.role(),
                Range.around(scale * figure.amount.value(), exact ? 0 : scale * figure.amount.slack()));
    }

    /** The columns of bare numbers that were not taken for anything. */
    List<SheetColumn> open() {
        return columns.stream()
                .filter(column -> column.sense().is("|maybe") && !bare.containsKey(column) && column.hasBareNumbers())
                .filter(column -> sheet.table() || Lexicon.has("{throughput}|{any-speed}", Lexicon.words(column.head)))
                .toList();
    }

    /** The heads of its speeds, without their units. */
    Set<String> rests() {
        return speeds.stream().map(speed -> speed.sense.rest()).collect(Collectors.toSet());
    }
}
