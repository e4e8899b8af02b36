package repro.lesson;

import com.samskivert.mustache.Mustache;
import java.util.Base64;
import repro.analysis.Columns;
import repro.base.Source;
import repro.page.Grid;
import repro.report.Figure;
import repro.report.Finding;
import repro.study.Outcome;
import repro.study.Study;
import tech.tablesaw.api.Table;

/** How things look in a notebook. */
public final class Show {
    /** How a line of progress begins, which is how a saved lesson comes to leave them out. */
    static final String PROGRESS = "<pre class=\"repro-progress\"";

    private static final int ROWS = 15;

    /** Mark-up that the notebook shows as it is. */
    public record Html(String markup) {
        @Override
        public String toString() {
            return "(shown as HTML)";
        }
    }

    private Show() {}

    public static String text(Table table) {
        return Grid.of(table, ROWS).plain();
    }

    public static String html(Table table) {
        return Mustache.compiler().compile("""
                <table><thead><tr>{{#header}}<th>{{text}}</th>{{/header}}</tr></thead><tbody>
                {{#rows}}<tr>{{#this}}<td{{^numeric}} style="text-align:left"{{/numeric}}>{{text}}</td>{{/this}}</tr>{{/rows}}
                </tbody></table>{{#cut}}<p>and {{omitted}} more rows</p>{{/cut}}""").execute(Grid.of(table, ROWS));
    }

    public static String caption(Figure figure) {
        return Mustache.compiler().compile("<p><em>{{this}}</em></p>").execute(figure.caption());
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
        return new Html("<audio controls src=\"data:audio/wav;base64,"
                + Base64.getEncoder().encodeToString(wav) + "\"></audio>");
    }
}
