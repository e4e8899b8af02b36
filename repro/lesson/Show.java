package repro.lesson;

import com.samskivert.mustache.Mustache;
import java.util.Base64;
import repro.base.Source;
import repro.report.Grid;
import repro.study.Outcome;
import tech.tablesaw.api.Table;

/** How things look in a notebook. */
public final class Show {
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

    /** A player for one job's audio in a live run of the speech pilot. */
    public static Html audio(Outcome run, int trial, int job) {
        byte[] wav = Source.of(run.folder().resolve("audio/trial-" + trial + "-job-" + job + ".wav"))
                .bytes();
        return new Html("<audio controls src=\"data:audio/wav;base64,"
                + Base64.getEncoder().encodeToString(wav) + "\"></audio>");
    }
}
