package repro.format.pages;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import repro.format.pages.cut.Sheet;
import repro.format.pages.words.Amount;
import repro.format.pages.words.Dimension;
import repro.format.pages.words.Lexicon;
import repro.format.pages.words.Mentions;
import repro.format.pages.words.Sense;

/**
 * Decides which columns of bare numbers are speeds although their heads have no unit. A size or a score that is taken for a
 * speed is worse than a speed that is missed, so each way needs words that name the unit, and none that name another.
 */
final class SpeedColumns {
    /** In place of the words for a column that is a speed only if its row's arithmetic shows it to be one. */
    static final String IF_PROVEN = "its row";

    private static final String SPEED_WORD = "{throughput}|{any-speed}";
    private static final int LONGEST_CAPTION = 160;

    /** What the nearest text says that the table holds. */
    private enum Says {
        TOKENS_A_SECOND,
        A_SPEED,
        ANOTHER_MEASURE,
        NOTHING
    }

    private record Said(Says what, String words) {}

    private final Sheet sheet;
    private final List<SheetColumn> columns;
    private final Surroundings around;
    /** The columns that name their unit. */
    private final List<SheetColumn> plain;

    private final Said near;

    private SpeedColumns(Sheet sheet, List<SheetColumn> columns, Surroundings around) {
        this.sheet = sheet;
        this.columns = columns;
        this.around = around;
        plain = columns.stream().filter(SpeedColumns::hasUnit).toList();
        near = said(sheet.table() ? around.beside(sheet.from(), sheet.to()) : List.of());
    }

    /**
     * For each such column, the words that make it one; empty words if its own table does.
     *
     * @param earlier the heads of the table of speeds before it, as {@link Sense#rest} gives them
     */
    static Map<SheetColumn, String> in(
            Sheet sheet, List<SheetColumn> columns, Surroundings around, Set<String> earlier) {
        Map<SheetColumn, String> found = new HashMap<>();
        // In a log, a word such as "prompt" or "tg" mostly names a setting.
        List<SheetColumn> open = columns.stream()
                .filter(column ->
                        sheet.shape() != Sheet.Shape.PAIRS && column.tool().isEmpty() && isOpen(column))
                .toList();
        if (!open.isEmpty()) {
            SpeedColumns table = new SpeedColumns(sheet, columns, around);
            boolean repeats = open.stream()
                    .map(column -> column.sense().rest())
                    .anyMatch(rest -> !rest.isEmpty() && earlier.contains(rest));
            boolean worded = open.stream().anyMatch(column -> column.sense().is("maybe"));
            open.forEach(column -> table.words(column, repeats, worded).ifPresent(words -> found.put(column, words)));
        }
        return found;
    }

    private Optional<String> words(SheetColumn column, boolean repeats, boolean besideWorded) {
        boolean named = isSetUp(column);
        boolean cornered = columns.getFirst().sense().is(Sense.SPEED) && !columns.getFirst().hasNumbers;
        if (hasUnit(column)
                || plain.stream().anyMatch(other -> areAlike(column, other))
                || (cornered && (named || !isWhole(column)))) {
            return Optional.of("");
        }
        if (column.sense().is("maybe|length")) {
            return byItsWords(column);
        }
        boolean pivoted = column.index > 0
                && sheet.table()
                && plain.isEmpty()
                && isMostlyNumbers(column)
                && !(isRound(column) && column.cells.size() > 1);
        return pivoted && (named || (!besideWorded && !isWhole(column)))
                ? byTheTextAround(named, repeats)
                : Optional.empty();
    }

    /** A head such as "Decode" or "Prompt" may as well stand over lengths, which are round, or over times. */
    private Optional<String> byItsWords(SheetColumn column) {
        Sense sense = column.sense();
        boolean saysSpeed =
                sense.traits().contains("throughput") || sense.traits().contains("any-speed");
        boolean twin = plain.stream()
                .map(SheetColumn::sense)
                .anyMatch(other -> other.traits().containsAll(sense.traits())
                        && other.rest().equals(sense.rest()));
        if ((!saysSpeed && (isRound(column) || !sheet.table()))
                || twin
                || (near.what == Says.ANOTHER_MEASURE && plain.isEmpty())) {
            return Optional.empty();
        }
        if (near.what == Says.TOKENS_A_SECOND) {
            return Optional.of(near.words);
        }
        if (Lexicon.has("(?:pp|tg) ?\\d{2,}", column.head)) {
            return Optional.of("its head, which names a test of llama-bench");
        }
        // Whole numbers may count anything, so their own section must speak of speeds or results.
        boolean likely = !isWhole(column)
                || !plain.isEmpty()
                || near.what == Says.A_SPEED
                || around.beside(sheet.from(), sheet.to()).stream()
                        .anyMatch(at -> Lexicon.has("{results}", around.text(at)));
        return Optional.of(around.hasUnit && likely ? "its head, on a page that speaks of tokens a second" : IF_PROVEN)
                .filter(_ -> sense.is("maybe"));
    }

    private Optional<String> byTheTextAround(boolean named, boolean repeats) {
        if (near.what == Says.TOKENS_A_SECOND || (named && near.what == Says.A_SPEED && around.hasUnit)) {
            return Optional.of(near.words);
        }
        if (repeats && near.what != Says.ANOTHER_MEASURE) {
            return Optional.of("the same heads in the table of speeds before it");
        }
        return Optional.of(said(named && near.what == Says.NOTHING ? around.above(sheet.from()) : List.of()))
                .filter(far -> far.what == Says.TOKENS_A_SECOND)
                .map(Said::words);
    }

    /** The first of these lines that names a unit or a measure decides. One that only speaks of speed lets the next be heard. */
    private Said said(List<Integer> lines) {
        Said weak = new Said(Says.NOTHING, "");
        for (int at : lines) {
            String text = around.text(at);
            Optional<String> unit = Lexicon.first("{declared}", text);
            Optional<String> speed = Lexicon.first(SPEED_WORD, text);
            boolean other = Lexicon.has("{declared-other}", text)
                    || (unit.isEmpty()
                            && Lexicon.has("{told-other}", text)
                            && (text.length() < LONGEST_CAPTION || speed.isEmpty()));
            // Text below a table discusses it, and may speak of anything.
            if (other && (unit.isPresent() || at < sheet.from())) {
                return new Said(
                        unit.isPresent() || weak.what == Says.A_SPEED ? Says.NOTHING : Says.ANOTHER_MEASURE, "");
            }
            if (unit.isPresent()) {
                return new Said(Says.TOKENS_A_SECOND, around.quote(at, unit.get()));
            }
            weak = weak.what == Says.NOTHING && speed.isPresent() && !Lexicon.has("{told-other}|batch sizes", text)
                    ? new Said(Says.A_SPEED, around.quote(at, speed.get()))
                    : weak;
        }
        return weak;
    }

    /** Whether it has bare numbers, under a head that does not say what else they are. */
    private static boolean isOpen(SheetColumn column) {
        return column.sense().is(Sense.OPEN)
                && column.hasBareNumbers()
                && (!column.sense().is("setting") || isSetUp(column))
                && (hasUnit(column)
                        || 3
                                        * column.numbers()
                                                .filter(amount -> amount.unit().equals(Dimension.NONE)
                                                        || !amount.words().isEmpty())
                                                .count()
                                >= 2 * column.numbers().count());
    }

    private static boolean hasUnit(SheetColumn column) {
        return column.sense().isSpeed()
                ? column.hasNumbers
                : !column.sense().is(Sense.IGNORE)
                        && column.numbers()
                                .anyMatch(amount -> amount.unit().isSpeed()
                                        && amount.words().isEmpty());
    }

    /** Whether its head names a set-up or a load, as the heads of a pivoted table do. */
    private static boolean isSetUp(SheetColumn column) {
        return !topics(column).isEmpty() || Lexicon.is("{pivot}", Lexicon.words(column.head));
    }

    private static List<String> topics(SheetColumn column) {
        return Mentions.TOPICS.stream()
                .filter(topic ->
                        !Mentions.in(Lexicon.ordinary(column.head), topic).isEmpty())
                .toList();
    }

    /** As "conc 4" is like "conc 1", and "Ours (CPU)" like "llama.cpp (CPU) tok/s". */
    private static boolean areAlike(SheetColumn column, SheetColumn other) {
        List<String> shapes = Stream.of(column, other)
                .map(one -> one.sense().rest().replaceAll("[\\d ]+k?", ""))
                .toList();
        return column.sense().traits().equals(other.sense().traits())
                && ((!shapes.getFirst().isEmpty() && shapes.getFirst().equals(shapes.getLast()))
                        || topics(column).stream().anyMatch(topics(other)::contains));
    }

    /** A list of settings has a number here and there among its words. */
    private static boolean isMostlyNumbers(SheetColumn column) {
        long figures = column.amounts.stream().filter(found -> !found.isEmpty()).count();
        long blanks = column.cells.stream()
                .filter(box -> Lexicon.is("{blank}", box.text()))
                .count();
        return 4 * (figures + blanks) >= 3L * column.cells.size();
    }

    private static boolean isWhole(SheetColumn column) {
        return column.numbers().allMatch(Amount::whole);
    }

    private static boolean isRound(SheetColumn column) {
        return isWhole(column)
                && 2
                                * column.numbers()
                                        .filter(amount -> amount.value() % 32 == 0
                                                || amount.value() % 100 == 0
                                                || amount.value() == 1)
                                        .count()
                        > column.numbers().count();
    }
}
