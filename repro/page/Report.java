package repro.page;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.base.Disk;
import repro.base.Progress;
import repro.report.Drawing.Size;
import repro.report.Figure;
import repro.report.Finding;
import repro.report.ImageWriter;
import repro.report.Scene;
import tech.tablesaw.api.Table;

/**
 * All that goes into a report folder. The page has the first screen, every section's warnings, the sections, and a
 * glossary of the terms that they use. Beside it go the figures as PNG, SVG and PDF, and the tables as CSV and LaTeX.
 *
 * @param tables the tables to save as CSV, each under its name
 */
public record Report(FirstScreen top, List<Section> sections, List<Claim> claims, List<Table> tables) {
    /** Writes the folder's files, several at a time. */
    public void write(Path folder) {
        try (var _ = Progress.stage("Writing the report")) {
            writeFiles(folder);
        }
    }

    /** Writes its page alone, as the index of other reports. */
    public void writePage(Path file) {
        Disk.write(file, Page.html(this, new Portable(Map.of())));
    }

    private void writeFiles(Path folder) {
        // This file comes first, because it marks the folder as ours even if the rest is interrupted.
        Csv.write(Claim.table(claims), folder.resolve("claims.csv"));
        Portable portable = new Portable(Invocation.inputs().copyInto(folder));
        Invocation.inputs().tellOfOthersIn(folder);
        List<Figure> figures = figures();
        Path figureFolder = folder.resolve("figures");
        Path tableFolder = folder.resolve("tables");
        List<Runnable> jobs = new ArrayList<>();
        tables.forEach(table -> jobs.add(() -> Csv.write(table, tableFolder.resolve(table.name() + ".csv"))));
        forPapers()
                .forEach((name, table) ->
                        jobs.add(() -> Disk.write(tableFolder.resolve(name + ".tex"), Latex.of(table))));
        jobs.add(() -> Disk.write(folder.resolve("report.html"), Page.html(this, portable)));
        jobs.add(() -> Disk.write(folder.resolve("report.md"), Page.markdown(this, portable)));
        for (Figure figure : figures) {
            jobs.add(() -> {
                Scene scene = figure.scene(Size.FILE);
                Disk.write(figureFolder.resolve(figure.name() + ".png"), ImageWriter.png(scene));
                Disk.write(figureFolder.resolve(figure.name() + ".svg"), ImageWriter.svg(scene, figure.title()));
                Disk.replace(figureFolder.resolve(figure.name() + ".pdf"), file -> ImageWriter.pdf(scene, file));
            });
        }
        jobs.parallelStream().forEach(Runnable::run);
    }

    /** Every section's warnings that the first screen has not given, the worst first. */
    List<Finding> warnings() {
        return Finding.worstFirst(all(Finding.class)
                .filter(finding -> finding.warns() && !top.says(finding))
                .toList());
    }

    List<Figure> figures() {
        Map<String, Figure> byName = new LinkedHashMap<>();
        all(Figure.class).forEach(figure -> {
            if (byName.put(figure.name(), figure) != null) {
                throw new IllegalStateException("two figures are named " + figure.name());
            }
        });
        return Figure.colouredAlike(List.copyOf(byName.values()));
    }

    /** The tables that the page shows, as it shows them, and any others that are short enough to print. */
    private Map<String, TableView> forPapers() {
        Map<String, TableView> byName = new LinkedHashMap<>();
        Stream.concat(
                        all(TableView.class),
                        tables.stream()
                                .filter(table -> table.rowCount() <= Latex.MOST_ROWS)
                                .map(TableView::of))
                .filter(table -> !table.isEmpty())
                .forEach(table -> byName.putIfAbsent(table.name(), table));
        return byName;
    }

    private <T> Stream<T> all(Class<T> type) {
        return sections.stream().flatMap(section -> section.all(type));
    }
}
