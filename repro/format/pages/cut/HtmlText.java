package repro.format.pages.cut;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.Parser;
import org.jsoup.select.NodeFilter;
import repro.format.pages.cut.Outline.TooMuch;
import repro.format.pages.cut.Sheet.Box;

/** HTML as lines and tables. jsoup only parses the text here: it fetches nothing and runs nothing. */
final class HtmlText implements NodeFilter {
    /** The level of the summary of a part that folds away, which is below every heading. */
    static final int FOLDED = 7;

    private final List<Line> lines = new ArrayList<>();
    private final List<Sheet> tables = new ArrayList<>();
    private final StringBuilder words = new StringBuilder();
    private int start;

    private HtmlText() {}

    static Outline outline(String html) {
        HtmlText page = new HtmlText();
        parse(html).body().filter(page);
        return new Outline(page.lines, page.tables);
    }

    /** The tables that stand as HTML among the lines of Markdown. */
    static List<Sheet> tables(List<Line> lines) {
        if (lines.stream()
                .noneMatch(line ->
                        line.block() == 0 && line.raw().toLowerCase(Locale.ROOT).contains("<table"))) {
            return List.of();
        }
        List<Sheet> sheets = new ArrayList<>();
        // Prose may hold a bare tag, such as <think>, that would otherwise swallow all after it.
        String html = lines.stream()
                .map(line -> line.block() > 0
                        ? ""
                        : line.raw()
                                .replaceAll(
                                        "(?i)<(?!/?(t[abdfhr]|br|caption|sup)(ble|ody|oot|ead)?\\b)[^<>]{0,400}>", ""))
                .collect(joining("\n"));
        for (Element table : parse(html).select("table:not(:has(table))")) {
            int from = line(table) - 1;
            int to = Math.min(
                    lines.size(),
                    Math.max(from + 1, table.endSourceRange().end().lineNumber()));
            sheets.addAll(Layout.sheets(from, to, rows(table), headRows(table), List.of()));
        }
        return sheets;
    }

    private static Document parse(String html) {
        Document page = Parser.htmlParser().setTrackPosition(true).parseInput(html, "");
        page.traverse((_, depth) -> TooMuch.unlessShallow(depth));
        page.select("script, style, svg, nav, template, sup, del, s").remove();
        return page;
    }

    @Override
    public FilterResult head(Node node, int depth) {
        if (node instanceof TextNode text && (!text.isBlank() || !words.isEmpty())) {
            start = words.isEmpty() ? line(text) : start;
            words.append(text.text());
        } else if (node instanceof Element element && (element.isBlock() || element.nameIs("br"))) {
            endLine(0);
            if (element.nameIs("pre")) {
                List<String> code = element.wholeText().lines().toList();
                int first = element.endSourceRange().start().lineNumber()
                        - (int) element.wholeText()
                                .chars()
                                .filter(c -> c == '\n')
                                .count();
                int block = lines.size() + 1;
                for (int i = 0; i < code.size(); i++) {
                    lines.add(new Line(Math.max(line(element), first) + i, code.get(i), 0, block, false));
                }
                return FilterResult.SKIP_ENTIRELY;
            }
            if (element.nameIs("table") && element.select("table, pre").size() == 1) {
                add(element);
                return FilterResult.SKIP_ENTIRELY;
            }
        }
        return FilterResult.CONTINUE;
    }

    @Override
    public FilterResult tail(Node node, int depth) {
        if (node instanceof Element element && (element.isBlock() || element.nameIs("summary"))) {
            String name = element.normalName();
            endLine(name.matches("h[1-6]") ? name.charAt(1) - '0' : name.equals("summary") ? FOLDED : 0);
        }
        return FilterResult.CONTINUE;
    }

    private void endLine(int level) {
        if (!words.isEmpty()) {
            lines.add(new Line(start, words.toString().strip(), level, 0, false));
            words.setLength(0);
        }
    }

    /** A table with no speed in it may still describe the set-up, so its rows are lines too. */
    private void add(Element table) {
        table.select("caption").forEach(caption -> lines.add(new Line(line(caption), caption.text(), 0, 0, false)));
        int from = lines.size();
        List<List<Box>> rows = rows(table);
        rows.forEach(row -> lines.add(
                new Line(row.getFirst().line(), row.stream().map(Box::text).collect(joining(": ")), 0, 0, false)));
        tables.addAll(Layout.sheets(from, lines.size(), rows, headRows(table), List.of()));
    }

    private static int headRows(Element table) {
        return (int) table.select("tr").stream()
                .takeWhile(row -> row.select("td").isEmpty() || row.closest("thead") != null)
                .count();
    }

    /** A merged cell stands in each place that it covers. */
    private static List<List<Box>> rows(Element table) {
        List<Element> written = table.select("tr");
        List<Map<Integer, Box>> grid =
                written.stream().<Map<Integer, Box>>map(_ -> new TreeMap<>()).toList();
        long cells = 0;
        for (int row = 0; row < written.size(); row++) {
            int column = 0;
            for (Element cell : written.get(row).select("> td, > th")) {
                while (grid.get(row).containsKey(column)) {
                    column++;
                }
                cell.select("br").after("\ue000");
                Box box = new Box(
                        MarkdownText.plain(cell.text().replace("<", "\\<").replace("\ue000", "<br>")), line(cell));
                int across = span(cell, "colspan");
                int down = Math.min(span(cell, "rowspan"), written.size() - row);
                cells += (long) across * down;
                TooMuch.unlessSmall(column + across, cells);
                for (int i = 0; i < across * down; i++) {
                    grid.get(row + i / across).put(column + i % across, box);
                }
                column += across;
            }
        }
        return grid.stream()
                .filter(row -> !row.isEmpty())
                .map(row -> List.copyOf(row.values()))
                .toList();
    }

    private static int span(Element cell, String name) {
        return cell.attr(name).matches("[1-9]\\d{0,5}") ? Integer.parseInt(cell.attr(name)) : 1;
    }

    private static int line(Node node) {
        return node.sourceRange().start().lineNumber();
    }
}
