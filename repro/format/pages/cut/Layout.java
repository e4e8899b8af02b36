package repro.format.pages.cut;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.format.pages.cut.Sheet.Box;
import repro.format.pages.words.Amount;
import repro.format.pages.words.Dimension;
import repro.format.pages.words.Lexicon;
import repro.format.pages.words.Sense;

/** Turns a table as it is laid out into sheets that have one head over each column, and one case in each row. */
final class Layout {
    /** A table of more rows than this does not list a measure in each. */
    private static final int MOST_MEASURES = 80;

    private Layout() {}

    /** {@code headRows} is how many rows the markup shows to be heads; 0 if it does not say. */
    static List<Sheet> sheets(int from, int to, List<List<Box>> written, int headRows, List<Integer> damaged) {
        int width = written.stream().mapToInt(List::size).max().orElse(0);
        List<List<Box>> rows = new ArrayList<>(written.stream()
                .map(row -> row.size() == width
                        ? row
                        : IntStream.range(0, width)
                                .mapToObj(i -> i < row.size()
                                        ? row.get(i)
                                        : new Box("", row.getFirst().line()))
                                .toList())
                .toList());
        while (headRows == 0 && rows.size() > 2 && isTitle(rows.getFirst())) {
            rows.removeFirst();
        }
        if (rows.size() < 2 || width < 2) {
            return List.of();
        }
        int heads = Math.max(1, headRows);
        boolean headsLast = headRows == 0 && isHeads(rows.getLast(), rows.getFirst());
        if (headsLast || !beginsWithHeads(rows, headRows > 0)) {
            rows.addFirst(
                    headsLast
                            ? rows.removeLast()
                            : rows.getFirst().stream()
                                    .map(box -> new Box("", box.line()))
                                    .toList());
            heads = 1;
        }
        List<Sheet> sheets = new ArrayList<>();
        for (int start = 0; start < rows.size(); heads = 1) {
            int body = start + heads;
            while (body - start < 3 && isMoreHeads(rows, body)) {
                body++;
            }
            int end = Math.min(rows.size(), body + 1);
            while (end < rows.size() && !startsAfresh(rows, end)) {
                end++;
            }
            if (body < end) {
                sheets.add(turned(grouped(new Sheet(
                        from,
                        to,
                        heads(rows.subList(start, body)),
                        rows.subList(body, end),
                        Sheet.Shape.TABLE,
                        start == 0 ? damaged : List.of()))));
            }
            start = end;
        }
        return sheets;
    }

    /** A spreadsheet may have a title and empty rows above its heads. */
    private static boolean isTitle(List<Box> row) {
        return row.size() > 2 && row.stream().skip(1).allMatch(box -> box.text().isEmpty());
    }

    /** Over a bare number, a marked head such as "Prefill 4k tok/s" is no figure. */
    private static boolean beginsWithHeads(List<List<Box>> rows, boolean marked) {
        return IntStream.range(0, rows.getFirst().size()).allMatch(i -> {
            String top = rows.getFirst().get(i).text();
            return marked ? !hasUnit(top) || Amount.isPlain(rows.get(1).get(i).text()) : isHead(top);
        });
    }

    /** Whether a row is a further one of heads. A table from pandas has a row with the names of its index below them. */
    private static boolean isMoreHeads(List<List<Box>> rows, int at) {
        int body = at + 2 < rows.size() && rows.get(at + 1).getLast().text().isEmpty() ? at + 2 : at + 1;
        return body < rows.size() && isHeads(rows.get(at), rows.get(body));
    }

    /** Whether a row has new heads, between two rows of figures. */
    private static boolean startsAfresh(List<List<Box>> rows, int at) {
        return at + 1 < rows.size()
                && rows.get(at).stream().skip(1).noneMatch(box -> Amount.isPlain(box.text()))
                && isHeads(rows.get(at), rows.get(at - 1))
                && isHeads(rows.get(at), rows.get(at + 1))
                && names(rows.get(at));
    }

    /** Whether a cell could be a head. A whole number can, as a batch size or a card's name. */
    static boolean isHead(String cell) {
        return !hasUnit(cell)
                && Amount.in(cell, false).stream()
                        .noneMatch(amount -> amount.unit().isBare() && !amount.whole());
    }

    private static boolean hasUnit(String cell) {
        return Amount.in(cell, false).stream()
                .findFirst()
                .filter(amount ->
                        amount.unit().isSpeed() || amount.unit().kind().equals("time"))
                .isPresent();
    }

    /** Whether a row has words wherever another has numbers. */
    private static boolean isHeads(List<Box> row, List<Box> other) {
        int over = 0;
        for (int i = 1; i < row.size(); i++) {
            String text = row.get(i).text();
            if (isFigure(text)) {
                return false;
            }
            over += isFigure(other.get(i).text())
                            && !Lexicon.is("{blank}", text)
                            && !text.equals(row.getFirst().text())
                    ? 1
                    : 0;
        }
        long figures =
                other.stream().skip(1).filter(box -> isFigure(box.text())).count();
        return over > 0
                && 2L * over > figures
                && (names(row) || row.getFirst().text().isEmpty());
    }

    /** Whether a row names a measure, which a row of words such as "too slow" does not. */
    private static boolean names(List<Box> row) {
        return row.stream()
                .skip(1)
                .anyMatch(box -> Lexicon.has(
                        "{speed}|{other-measure}|{throughput}|{any-speed}|{prefill}|{decode}|{head-other}|{derived}",
                        Lexicon.words(box.text())));
    }

    private static boolean isFigure(String cell) {
        return Amount.in(cell, false).stream()
                .anyMatch(amount -> !amount.unit().equals(Dimension.OTHER) || cell.matches(".*(%|[GM]i?B)"));
    }

    /** In an upper row of heads, an empty cell is covered by the one to its left. */
    private static List<String> heads(List<List<Box>> rows) {
        List<String> heads = new ArrayList<>();
        String[] above = new String[rows.size()];
        for (int column = 0; column < rows.getFirst().size(); column++) {
            for (int row = 0; row < rows.size(); row++) {
                String text = rows.get(row).get(column).text();
                above[row] = text.isEmpty() && row < rows.size() - 1 && column > 1 ? above[row] : text;
            }
            heads.add(Stream.of(above)
                    .filter(text -> !text.isEmpty())
                    .distinct()
                    .collect(joining(" "))
                    .replace('\n', ' '));
        }
        return heads;
    }

    /** Fills the empty cells that begin a row from the row above, and gives a row with only a title to the rows below it. */
    private static Sheet grouped(Sheet sheet) {
        List<List<Box>> rows = new ArrayList<>();
        List<Box> titles = new ArrayList<>();
        Box title = new Box("", 0);
        for (List<Box> row : sheet.rows()) {
            String first = row.getFirst().text();
            if (row.stream().allMatch(box -> box.text().isEmpty() || (box.text().equals(first) && !isFigure(first)))) {
                // A lone name may as well be a case that has no figures, unless the table begins with one.
                title = first.isEmpty() || (title.text().isEmpty() && !rows.isEmpty()) ? title : row.getFirst();
                continue;
            }
            List<Box> filled = new ArrayList<>(row);
            for (int i = 0;
                    !rows.isEmpty()
                            && i < row.size() - 1
                            && row.get(i).text().matches("|[\"〃↑^]|''|同上")
                            && !isMeasured(
                                    sheet.heads().get(i), rows.getLast().get(i).text());
                    i++) {
                filled.set(i, new Box(rows.getLast().get(i).text(), row.get(i).line()));
            }
            rows.add(filled);
            titles.add(title);
        }
        if (title.text().isEmpty() || title.text().startsWith("─") || rows.isEmpty()) {
            return new Sheet(
                    sheet.from(),
                    sheet.to(),
                    sheet.heads(),
                    rows.isEmpty() ? sheet.rows() : rows,
                    Sheet.Shape.TABLE,
                    sheet.damaged());
        }
        IntStream.range(0, rows.size())
                .forEach(i -> rows.get(i)
                        .add(new Box(titles.get(i).text(), rows.get(i).getLast().line())));
        return new Sheet(
                sheet.from(),
                sheet.to(),
                Stream.concat(sheet.heads().stream(), Stream.of("")).toList(),
                rows,
                Sheet.Shape.TABLE,
                sheet.damaged());
    }

    private static boolean isMeasured(String head, String above) {
        return isFigure(above) && (!isHead(above) || isMeasure(head));
    }

    private static boolean isMeasure(String label) {
        Sense sense = Sense.of(label, Dimension.NONE, Optional.empty());
        return sense.isSpeed() || sense.role().matches("maybe|ttft|tpot|itl");
    }

    /** Puts the measures across the top, and joins rows that are statistics of one run into one. */
    private static Sheet turned(Sheet sheet) {
        if (sheet.rows().size() > MOST_MEASURES) {
            return sheet;
        }
        List<String> labels = sheet.column(0).stream().map(Box::text).toList();
        boolean mixedUnits = sheet.rows().stream()
                        .map(row -> row.stream()
                                .skip(1)
                                .flatMap(box -> Amount.in(box.text(), false).stream())
                                .toList())
                        .filter(found -> !found.isEmpty())
                        .map(found ->
                                found.stream().anyMatch(amount -> amount.unit().isSpeed()))
                        .distinct()
                        .count()
                > 1;
        boolean sideways = sheet.heads().stream().skip(1).noneMatch(Layout::isMeasure)
                && labels.stream().distinct().count() == labels.size()
                && (labels.stream()
                                .anyMatch(label -> isMeasure(label)
                                        && Sense.of(label, Dimension.NONE, Optional.empty())
                                                .role()
                                                .matches("speed|real.*|ttft|tpot"))
                        || labels.stream().filter(Layout::isMeasure).count() * 2 > labels.size()
                        || (mixedUnits
                                && Lexicon.has("metrics?|指标|^$", sheet.heads().getFirst())));
        Sheet upright = sheet;
        if (sideways) {
            List<List<Box>> rows = IntStream.range(1, sheet.heads().size())
                    .mapToObj(i -> Stream.concat(
                                    Stream.of(new Box(sheet.heads().get(i), sheet.line())), sheet.column(i).stream())
                            .toList())
                    .toList();
            upright = new Sheet(
                    sheet.from(),
                    sheet.to(),
                    Stream.concat(Stream.of(sheet.heads().getFirst()), labels.stream())
                            .toList(),
                    rows,
                    Sheet.Shape.TABLE,
                    sheet.damaged());
        }
        return upright.column(0).stream().allMatch(box -> Lexicon.is("{statistic-row}", box.text()))
                ? joined(upright)
                : upright;
    }

    private static Sheet joined(Sheet sheet) {
        List<String> heads = new ArrayList<>();
        List<Box> cells = new ArrayList<>();
        for (List<Box> row : sheet.rows()) {
            sheet.heads().stream()
                    .skip(1)
                    .forEach(head -> heads.add(head + " " + row.getFirst().text()));
            cells.addAll(row.subList(1, row.size()));
        }
        return new Sheet(sheet.from(), sheet.to(), heads, List.of(cells), Sheet.Shape.TABLE, sheet.damaged());
    }
}
