package repro.report;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Mustache.Escaper;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import repro.analysis.Claim;
import repro.base.Disk;
import repro.base.Source;
import tech.tablesaw.api.Table;

/**
 * All that goes into a report folder.
 *
 * @param tables the tables to save as CSV, each under its name
 */
public record Report(String title, String answer, List<Section> sections, List<Claim> claims, List<Table> tables) {
    /** Writes the folder's files, several at a time. */
    public void write(Path folder) {
        List<Runnable> jobs = new ArrayList<>();
        for (Section section : sections) {
            for (Figure figure : section.figures()) {
                Path stem = folder.resolve("figures").resolve(figure.name());
                jobs.add(() -> Disk.write(Path.of(stem + ".png"), figure.png()));
                jobs.add(() -> Disk.replace(Path.of(stem + ".svg"), figure::writeSvg));
            }
        }
        jobs.add(() -> Csv.write(Claim.table(claims), folder.resolve("claims.csv")));
        tables.forEach(table ->
                jobs.add(() -> Csv.write(table, folder.resolve("tables").resolve(table.name() + ".csv"))));
        jobs.parallelStream().forEach(Runnable::run);
        Map<String, Object> page = page();
        Disk.write(folder.resolve("report.html"), render("html", Escapers.HTML, page));
        Disk.write(folder.resolve("report.md"), render("markdown", Report::markdown, page));
    }

    private static String render(String template, Escaper escaper, Map<String, Object> page) {
        return Mustache.compiler()
                .withEscaper(escaper)
                .compile(
                        Source.bundled("repro/report/" + template + ".mustache").text())
                .execute(page);
    }

    /** Escapes whatever Markdown could take for mark-up. An underscore inside a word is none. */
    private static String markdown(String text) {
        return text.replaceAll("\\s+", " ")
                .replaceAll("[\\\\`*\\[\\]<>|#~&$]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})", "\\\\$0");
    }

    private Map<String, Object> page() {
        return Map.of(
                "title", title,
                "answer", answer,
                "sections",
                        sections.stream()
                                .filter(section -> !section.isEmpty())
                                .map(Report::view)
                                .toList());
    }

    private static Map<String, Object> view(Section section) {
        Base64.Encoder base64 = Base64.getEncoder();
        return Map.of(
                "heading", section.heading(),
                "findings", section.findings(),
                "tables",
                        section.tables().stream()
                                .map(table -> Grid.of(table).spaced())
                                .toList(),
                "figures",
                        section.figures().stream()
                                .map(f -> Map.of(
                                        "name",
                                        f.name(),
                                        "title",
                                        f.title(),
                                        "caption",
                                        f.caption(),
                                        "data",
                                        base64.encodeToString(f.png())))
                                .toList(),
                "clips",
                        section.clips().stream()
                                .map(c -> Map.of(
                                        "label", c.label(), "file", c.file(), "data", base64.encodeToString(c.wav())))
                                .toList());
    }
}
