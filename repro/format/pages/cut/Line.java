package repro.format.pages.cut;

/**
 * One line of a page.
 *
 * @param number where it stands in the file, from 1
 * @param raw as it is written, without the marks of a quotation
 * @param level that of a heading, from 1; 0 for any other line
 * @param block tells each block of code from the others; 0 outside them
 * @param marked whether it may hold Markdown
 */
public record Line(int number, String raw, int level, int block, boolean marked) {
    /** Its words, without markup. */
    public String text() {
        return plain(raw);
    }

    /** A part of it, without markup. */
    String plain(String part) {
        return marked ? MarkdownText.plain(part) : part.strip();
    }
}
