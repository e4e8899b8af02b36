package repro.format.pages.cut;

import java.util.List;

/**
 * A plain grid: a table, a block of labels with values, or like objects of JSON. Each row is as long as the heads.
 *
 * @param from the index of its first line in the {@link Outline}
 * @param to the index after its last
 * @param damaged the numbers of its lines that do not fit its columns
 */
public record Sheet(int from, int to, List<String> heads, List<List<Box>> rows, Shape shape, List<Integer> damaged) {
    /** How it was written. */
    public enum Shape {
        TABLE,
        PAIRS,
        JSON
    }

    /** Whether it was laid out as a table, so that the text around it may give its unit. */
    public boolean table() {
        return shape == Shape.TABLE;
    }

    /** One cell, with the number of its line. */
    public record Box(String text, int line) {}

    public List<Box> column(int index) {
        return rows.stream().map(row -> row.get(index)).toList();
    }

    public int line() {
        return rows.getFirst().getLast().line();
    }
}
