package repro.format.pages;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import repro.format.pages.cut.Sheet;
import repro.format.pages.cut.Sheet.Box;
import repro.format.pages.words.Amount;
import repro.format.pages.words.Dimension;
import repro.format.pages.words.Lexicon;
import repro.format.pages.words.Sense;
import repro.format.pages.words.Tool;

/** One column of a sheet, with the numbers in its cells and what its head says of them. */
final class SheetColumn {
    private static final int MANY_KINDS = 200;

    final int index;
    final String head;
    final List<Box> cells;
    /** The numbers of each cell. */
    final List<List<Amount>> amounts;

    final boolean hasNumbers;
    final boolean hintsAtLoad;
    final boolean inThousands;
    /** Whether it tells rows apart, and so belongs in their labels. */
    final boolean varies;

    /** Whether it has so many unlike cells, of which the first name nothing, that it is not searched for names. */
    final boolean onlyLabels;

    private final Meanings meanings;
    private final Optional<String> corrected;
    private final boolean fractions;
    private final List<String> parts = new ArrayList<>();
    private @Nullable Sense sense;
    private Optional<Tool> tool = Optional.empty();

    private SheetColumn(Sheet sheet, int index, Meanings meanings, boolean commasBeside) {
        this.index = index;
        this.meanings = meanings;
        head = sheet.heads().get(index);
        corrected = meanings.corrections.role(head);
        cells = sheet.column(index);
        hintsAtLoad = meanings.hintsAtLoad(head) && !meanings.of(head).isSpeed();
        inThousands = Lexicon.has("{thousands}", head);
        boolean commas = hasCommas(cells)
                || (commasBeside
                        && meanings.of(head).isSpeed()
                        && cells.stream().noneMatch(box -> Lexicon.has("\\.(?!\\d{3}(?!\\d))\\d", box.text())));
        Map<String, List<Amount>> read = new HashMap<>();
        amounts = cells.stream()
                .map(box -> read.computeIfAbsent(box.text(), text -> Amount.in(text, commas)))
                .toList();
        fractions = numbers()
                .anyMatch(amount -> amount.unit().isSpeed() || (amount.unit().isBare() && !amount.whole()));
        hasNumbers = numbers().findAny().isPresent();
        varies = cells.size() == 1 || read.size() > 1;
        onlyLabels = read.size() > MANY_KINDS
                && cells.stream()
                        .limit(MANY_KINDS)
                        .allMatch(
                                box -> hasNumbers || meanings.named(box.text()).isEmpty());
    }

    /** The columns of a sheet. If a tool prints these heads, its definitions hold for all of them. */
    static List<SheetColumn> of(Sheet sheet, Meanings meanings) {
        boolean commas = IntStream.range(0, sheet.heads().size())
                .filter(i -> meanings.of(sheet.heads().get(i)).isSpeed())
                .anyMatch(i -> hasCommas(sheet.column(i)));
        List<SheetColumn> columns = IntStream.range(0, sheet.heads().size())
                .mapToObj(i -> new SheetColumn(sheet, i, meanings, commas))
                .toList();
        Optional<Tool> tool =
                meanings.tool(columns.stream().flatMap(SheetColumn::marks).toList());
        columns.forEach(column -> column.tool = tool);
        return columns;
    }

    private static boolean hasCommas(List<Box> cells) {
        return cells.stream().anyMatch(box -> Amount.hasDecimalComma(box.text()));
    }

    /** Its head as the mark of a tool expects it: once for each number of its first cell, with the kind of its unit. */
    private Stream<String> marks() {
        String words = Sense.withoutStatistic(Lexicon.words(head));
        List<Amount> first = amounts.getFirst();
        return (first.isEmpty() ? Stream.of(Dimension.NONE) : first.stream().map(Amount::unit))
                .map(unit -> words + " #"
                        + meanings.of(head, unit, Optional.empty()).unit().kind());
    }

    Optional<Tool> tool() {
        return tool;
    }

    Sense sense() {
        if (sense == null) {
            sense = sense(head, Dimension.NONE);
        }
        return sense;
    }

    /** The sense of a number in it that has these words and this unit. The user's correction outranks them. */
    Sense sense(String words, Dimension unit) {
        Sense read = meanings.of(words, unit, tool);
        // Under "GPU", fractions are what it did, and no names.
        return corrected.map(read::as).orElse(fractions && read.is("hardware|processor") ? read.as("") : read);
    }

    Stream<Amount> numbers() {
        return amounts.stream().flatMap(List::stream);
    }

    boolean hasBareNumbers() {
        return numbers().anyMatch(amount -> amount.unit().equals(Dimension.NONE));
    }

    /** The heads of the figures in a cell such as "67 / 85". They share the unit, and the words before "mean/max" or "(pp / tg)". */
    List<String> parts() {
        if (parts.isEmpty()) {
            Matcher unit = Lexicon.pattern("{speed}|{per-token}").matcher(head);
            String speed = unit.find() ? unit.group() : "";
            // The unit has a slash of its own, so a private character stands in for it.
            String[] split = unit.replaceAll("\ue000").split("/", -1);
            String before = split[0].stripTrailing().replaceFirst("[^ (]*$", "").replace("\ue000", speed);
            for (String part : split) {
                boolean named = !meanings.of(part).is(Sense.OPEN)
                        || (!meanings.of(part).traits().isEmpty()
                                && !meanings.of(before).traits().isEmpty());
                String whole = parts.isEmpty() || named || part.strip().matches(".*\\p{L} \\p{L}.*")
                        ? part
                        : before + part.strip();
                parts.add((whole.contains("\ue000") || !meanings.of(whole).is(Sense.OPEN)
                                ? whole.replace("\ue000", speed)
                                : whole + " " + speed)
                        .strip());
            }
        }
        return parts;
    }
}
