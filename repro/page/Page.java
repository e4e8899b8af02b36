package repro.page;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import repro.base.Env;
import repro.base.Fmt;
import repro.base.Source;
import repro.base.Version;
import repro.report.Drawing.Size;
import repro.report.Figure;
import repro.report.Finding;

/** Fills the template of report.html or report.md. It goes from top to bottom, so that a term is linked at its first use. */
final class Page {
    private static final Pattern RANGE = Pattern.compile("[\\d.]+ to [\\d.]+");
    private static final int LONGEST_UNWRAPPED_CELL = 22;

    private final Report report;
    private final Portable portable;
    private final boolean html;
    private final Glossary glossary = new Glossary();
    private final Map<String, Figure> figures = new HashMap<>();

    private Page(Report report, Portable portable, boolean html) {
        this.portable = portable;
        this.report = report;
        this.html = html;
        report.figures().forEach(figure -> figures.put(figure.name(), figure));
    }

    static String html(Report report, Portable portable) {
        return new Page(report, portable, true).render("html");
    }

    static String markdown(Report report, Portable portable) {
        return new Page(report, portable, false).render("markdown");
    }

    private String render(String template) {
        Map<String, Object> page = firstScreen(report.top());
        page.put("warnings", report.warnings().stream().map(this::finding).toList());
        page.put("warned", !report.warnings().isEmpty());
        page.put(
                "warningSummary",
                summary(report.warnings().stream()
                        .filter(warning -> !report.top().know.startsWith(warning.sentence()))
                        .toList()));
        List<Object> sections = new ArrayList<>();
        for (Section section : report.sections()) {
            List<Map<String, Object>> blocks = section.blocks.stream()
                    .filter(block -> !(block instanceof Finding finding
                            && (finding.warns() || report.top().says(finding))))
                    .map(this::block)
                    .toList();
            if (!blocks.isEmpty()) {
                sections.add(Map.of("heading", section.heading, "blocks", blocks));
            }
        }
        page.put("sections", sections);
        page.put(
                "terms",
                glossary.used().stream()
                        .map(term -> Map.of("anchor", term.anchor(), "name", term.name(), "meaning", term.meaning()))
                        .toList());
        page.put("explained", !glossary.used().isEmpty());
        page.put("version", Version.PROGRAM);
        page.put(
                "home",
                Env.get("REPRO_HOME_URL")
                        .filter(FirstScreen.WEB_ADDRESS.asMatchPredicate())
                        .orElse(""));
        return Mustache.compiler()
                .withEscaper(this::escape)
                .emptyStringIsFalse(true)
                .compile(Source.bundled("repro/page/" + template + ".mustache").text())
                .execute(page);
    }

    private Map<String, Object> firstScreen(FirstScreen top) {
        Map<String, Object> page = new HashMap<>();
        page.put("title", top.title);
        // A term is linked where it first stands, so the parts are made in the order in which they are shown.
        List<Object> parts = new ArrayList<>();
        if (top.claimFirst) {
            parts.add(facts(top));
        }
        if (!(top.verdict + top.reason).isEmpty()) {
            parts.add(Map.of(
                    "answer",
                    Map.of("tone", top.tone.toString(), "verdict", prose(top.verdict), "reason", prose(top.reason))));
        }
        if (!top.claimFirst && !top.lines.isEmpty()) {
            parts.add(facts(top));
        }
        page.put("parts", parts);
        page.put("know", prose(top.know));
        page.put("command", code(top.command));
        page.put("advice", prose(top.advice));
        page.put("step", code(top.step));
        page.put("inFolder", !top.command.isEmpty() && portable.hasCopies());
        page.put("needs", Fmt.list(portable.needs(top.command)));
        return page;
    }

    private Map<String, Object> facts(FirstScreen top) {
        return Map.of(
                "facts",
                Map.of(
                        "lines",
                        top.lines.stream()
                                .map(line -> Map.of(
                                        "label",
                                        prose(line.label()),
                                        "text",
                                        line.url().isEmpty() ? prose(line.text()) : escape(line.text()),
                                        "url",
                                        line.url()))
                                .toList()));
    }

    /** The first screen has room for the worst warning's title. */
    private static String summary(List<Finding> warnings) {
        return warnings.isEmpty()
                ? ""
                : warnings.getFirst().heading()
                        + (warnings.size() == 1
                                ? "."
                                : " (and " + Fmt.count(warnings.size() - 1, "more warning") + ").");
    }

    private Map<String, Object> block(Object block) {
        return switch (block) {
            case Section.Paragraph paragraph -> Map.of("paragraph", prose(paragraph.text()));
            case Section.Link link ->
                Map.of("link", Map.of("label", link.label(), "href", link.path(), "text", prose(link.text())));
            case Section.Code code -> Map.of("code", code(code.text()));
            case Finding finding -> Map.of("finding", finding(finding));
            case TableView table -> Map.of("table", table(table));
            case Figure figure -> Map.of("figure", figure(figures.getOrDefault(figure.name(), figure)));
            case Clip clip ->
                Map.of(
                        "clip",
                        Map.of(
                                "label", clip.label(),
                                "file", clip.file(),
                                "data", html ? Base64.getEncoder().encodeToString(clip.wav()) : ""));
            default -> throw new IllegalArgumentException(block.getClass().getName());
        };
    }

    private Map<String, Object> finding(Finding finding) {
        return Map.of(
                "severity", finding.severity().toString(),
                "title", prose(finding.heading()),
                "text", prose(finding.text()));
    }

    private Map<String, Object> table(TableView table) {
        Grid grid = table.grid();
        String caption = prose(table.caption());
        List<Map<String, Object>> header = grid.header().stream()
                .map(head -> Map.<String, Object>of(
                        "text", prose(head.text()), "unit", head.unit(), "numeric", head.numeric()))
                .toList();
        List<List<Map<String, Object>>> rows = new ArrayList<>();
        for (List<Grid.Cell> row : grid.rows()) {
            rows.add(row.stream()
                    .map(cell -> Map.<String, Object>of(
                            "text", cell.numeric() ? escape(cell.text()) : prose(cell.text()),
                            "style",
                                    cell.numeric() || RANGE.matcher(cell.text()).matches()
                                            ? "n"
                                            : cell.text().length() > LONGEST_UNWRAPPED_CELL ? "long" : ""))
                    .toList());
        }
        return Map.of(
                "caption", caption,
                "header", header,
                "rows", rows,
                "omitted", grid.cut() ? Fmt.count(grid.omitted(), "more row") : "");
    }

    private Map<String, Object> figure(Figure figure) {
        glossary.mention(String.join("\n", figure.plot.words().toList()));
        return Map.of(
                "name",
                figure.name(),
                "plainTitle",
                figure.title(),
                "title",
                html ? prose(figure.title()) : "",
                "wide",
                html ? figure.svg(Size.WIDE) : "",
                "narrow",
                html ? figure.svg(Size.NARROW) : "",
                "caption",
                prose(figure.caption()));
    }

    /** In Markdown, the fence is longer than any run of backticks in the text, which so cannot end it. */
    private String code(String text) {
        String clean = (text.startsWith("repro ") ? portable.command(text) : portable.text(text))
                .replaceAll("[\\p{Cc}&&[^\\n]]", " ")
                .strip();
        if (html || clean.isEmpty()) {
            return Escapers.HTML.escape(clean);
        }
        String fence = "```"
                + Pattern.compile("`{3,}")
                        .matcher(clean)
                        .results()
                        .map(MatchResult::group)
                        .reduce("", String::concat);
        return fence + "\n" + clean + "\n" + fence;
    }

    private String prose(String text) {
        return glossary.link(
                portable.text(text),
                this::escape,
                (words, term) -> html
                        ? "<a class=\"term\" href=\"#" + term.anchor() + "\" title=\"" + escape(term.meaning()) + "\">"
                                + words + "</a>"
                        : "[" + words + "](#glossary)");
    }

    private String escape(String text) {
        String flat = portable.text(text).replaceAll("[\\p{Cc}\\s]+", " ");
        return html ? Escapers.HTML.escape(flat) : Markdown.escape(flat);
    }
}
