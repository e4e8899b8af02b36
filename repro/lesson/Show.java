package repro.lesson;

import com.fasterxml.jackson.databind.JsonNode;
import com.samskivert.mustache.Mustache;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Base64;
import java.util.stream.Stream;
import repro.analysis.Columns;
import repro.base.Fmt;
import repro.base.Source;
import repro.page.Grid;
import repro.report.Figure;
import repro.report.Finding;
import repro.study.Outcome;
import repro.study.Study;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

/** How things look in a notebook. */
public final class Show {
    /** How a line of progress begins, which is how a saved lesson comes to leave them out. */
    static final String PROGRESS = "<pre class=\"repro-progress\"";

    private static final int ROWS = 15;
    private static final String DOLLAR = "<span>$</span>";

    /** Mark-up that the notebook shows as it is. */
    public record Html(String markup, String description) {
        @Override
        public String toString() {
            return description;
        }
    }

    private Show() {}

    /** A sentence with each {@code %s} filled in, and each number rounded as in a table. */
    public static String say(String format, Object... values) {
        return Fmt.of(
                format,
                Stream.of(values)
                        .map(value -> value instanceof Double number ? Fmt.number(number) : value)
                        .toArray());
    }

    /** A list of objects in a command's JSON, with a column for each of these keys. */
    public static Table table(JsonNode rows, String... keys) {
        Columns<JsonNode> columns = Columns.of("rows", rows.valueStream().toList());
        Stream.of(keys).forEach(key -> columns.text(key, row -> row.path(key).asText("")));
        return columns.table();
    }

    public static String text(Table table) {
        return grid(table).plain();
    }

    /** A line is a paragraph, since Jupyter breaks plain text in the middle of a word. Dollars begin no formula in it. */
    public static String html(String text) {
        return Mustache.compiler()
                .compile(text.strip().contains("\n") ? "<pre>{{this}}</pre>" : "<p>{{this}}</p>")
                .execute(text)
                .replace("$", DOLLAR);
    }

    public static String html(Table table) {
        return Mustache.compiler().compile("""
                <table><thead><tr>{{#header}}<th{{^numeric}} style="text-align:left"{{/numeric}}>{{text}}</th>{{/header}}</tr></thead><tbody>
                {{#rows}}<tr>{{#this}}<td{{^numeric}} style="text-align:left"{{/numeric}}>{{text}}</td>{{/this}}</tr>{{/rows}}
                </tbody></table>{{#cut}}<p>and {{omitted}} more rows</p>{{/cut}}""").execute(grid(table)).replace("$", DOLLAR);
    }

    public static String caption(Figure figure) {
        return Mustache.compiler()
                .compile("<p><em>{{this}}</em></p>")
                .execute(figure.caption())
                .replace("$", DOLLAR);
    }

    /** Small and faint, so that it is not taken for a result or an error. */
    public static String progress(String line) {
        return Mustache.compiler()
                .compile(PROGRESS
                        + " style=\"margin:0;opacity:0.65;font-size:smaller;white-space:pre-wrap\">{{this}}</pre>")
                .execute(line);
    }

    /** What a careful reader should know of a study, the worst first. */
    public static Table findings(Study study) {
        return Columns.of("findings", Finding.worstFirst(study.findings()))
                .text("finding", Finding::heading)
                .text("text", Finding::text)
                .table();
    }

    /** A player for one job's audio in a live run of the speech pilot. */
    public static Html audio(Outcome run, int trial, int job) {
        byte[] wav = Source.of(run.folder().resolve("audio/trial-" + trial + "-job-" + job + ".wav"))
                .bytes();
        return new Html(
                "<audio controls src=\"data:audio/wav;base64,"
                        + Base64.getEncoder().encodeToString(wav) + "\"></audio>",
                "The audio of job " + job + " in trial " + trial);
    }

    /** Seven digits keep any figure that a person would print, and drop the tail of one that was computed. */
    static String rounded(double number) {
        return new BigDecimal(number, MathContext.DECIMAL32)
                .stripTrailingZeros()
                .toPlainString();
    }

    /** A column of text may hold numbers too, as that of a claim's recomputed value does. */
    private static Grid grid(Table table) {
        Table shown = table.copy();
        for (StringColumn column : shown.stringColumns()) {
            for (int row = 0; row < Math.min(ROWS, column.size()); row++) {
                if (column.get(row).matches("-?\\d+\\.\\d{7,}(E-?\\d{1,2})?")) {
                    column.set(row, rounded(Double.parseDouble(column.get(row))));
                }
            }
        }
        return Grid.of(shown, ROWS);
    }
}
