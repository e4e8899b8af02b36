package repro.page;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import repro.analysis.Columns;
import repro.base.Node;
import repro.report.Figure;
import repro.report.Finding;
import tech.tablesaw.api.Table;

/**
 * A part of a report, whose contents appear in the order in which they are added. Warnings are the exception: the
 * report moves them to its top, so that they come before any figure. A section with nothing to show is left out.
 */
public final class Section {
    /** Plain text. */
    record Paragraph(String text) {}

    /** A command or a file's text, to copy. */
    record Code(String text) {}

    /** To another report, by its path from this one. */
    record Link(String label, String path, String text) {}

    final String heading;
    /** Each is a Paragraph, Code, Link, Finding, TableView, Figure or Clip. */
    final List<Object> blocks = new ArrayList<>();

    private Section(String heading) {
        this.heading = heading;
    }

    public static Section of(String heading) {
        return new Section(heading);
    }

    public static Section ofFindings(String heading, List<Finding> findings) {
        return of(heading).findings(findings);
    }

    public static Section ofTables(String heading, List<Table> tables) {
        return of(heading).tables(tables);
    }

    public Section text(String paragraph) {
        return paragraph.isEmpty() ? this : add(Stream.of(new Paragraph(paragraph)));
    }

    public Section code(String text) {
        return text.isEmpty() ? this : add(Stream.of(new Code(text)));
    }

    /** A link to the report in a folder beside this one, whose name is plain words, and a sentence about it. */
    public Section link(String label, String folder, String sentence) {
        return add(Stream.of(new Link(label, folder + "/report.html", sentence)));
    }

    public Section findings(List<Finding> findings) {
        return add(findings.stream());
    }

    public Section table(TableView table) {
        return table.isEmpty() ? this : add(Stream.of(table));
    }

    public Section tables(List<Table> tables) {
        tables.forEach(table -> table(TableView.of(table)));
        return this;
    }

    /** A table of what a file says of itself under these keys, as far as it has them. */
    public Section stated(Node object, String... keys) {
        List<String> present =
                Stream.of(keys).filter(key -> object.get(key).present()).toList();
        return table(TableView.of(Columns.of("stated", present)
                        .text("field", key -> key)
                        .text("value", key -> object.get(key).json().asText())
                        .table())
                .caption("What the record says of itself, in its own words."));
    }

    public Section figures(List<Figure> figures) {
        return add(figures.stream().filter(figure -> !figure.isEmpty()));
    }

    public Section clips(List<Clip> clips) {
        return add(clips.stream());
    }

    /** Its first table as text for a terminal; empty if it has none. */
    public String firstTable() {
        return all(TableView.class).findFirst().map(TableView::plain).orElse("");
    }

    <T> Stream<T> all(Class<T> type) {
        return blocks.stream().filter(type::isInstance).map(type::cast);
    }

    private Section add(Stream<?> more) {
        more.forEach(blocks::add);
        return this;
    }
}
