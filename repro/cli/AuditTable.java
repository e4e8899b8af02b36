package repro.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import repro.analysis.Columns;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.check.Severity;
import repro.model.Address;
import repro.page.FirstScreen;
import repro.page.FirstScreen.Tone;
import repro.page.Report;
import repro.page.Section;
import repro.page.TableView;
import repro.report.Finding;
import repro.runner.RunFolder;
import repro.study.Outcome;
import repro.view.Ranking;
import tech.tablesaw.api.Table;

/** The audit of several files: a row for each, and each one's own report in a folder beside the table. */
final class AuditTable {
    private static final int NAME_LENGTH = 60;

    /**
     * @param json what an audit of the file alone gives with --json
     * @param worst the title of its worst finding, or why it could not be read
     */
    private record Row(
            String file, int exitCode, ObjectNode json, String worst, Ranking ranking, Optional<AfterAudit> next) {
        boolean read() {
            return !json.has("error");
        }

        double number(String pointer) {
            JsonNode value = json.at(pointer);
            return value.isNumber() ? value.doubleValue() : Double.NaN;
        }
    }

    private AuditTable() {}

    /** The exit code is the highest of the files'. */
    static Outcome of(List<String> files, List<String> options, Path folder, BiFunction<String, Path, Outcome> audit) {
        List<Row> rows = new ArrayList<>();
        Section links = Section.of("Each file's own report");
        for (String file : files) {
            String name = Address.fileName(file).replaceAll("[^\\w-]+", "-");
            Path own = folder.resolve(rows.size() + 1 + "-" + name.substring(0, Math.min(NAME_LENGTH, name.length())));
            rows.add(row(file, options, own, audit));
            if (rows.getLast().read()) {
                links.link(rows.getLast().file(), String.valueOf(own.getFileName()), "");
            }
        }
        Table table = Columns.of("files", rows)
                .text("file", Row::file)
                .text("format", row -> row.json().path("suite").asText())
                .number("completed", row -> row.number("/completed"))
                .number("failed", row -> row.number("/failed"))
                .number("tokens_per_s", row -> row.number("/tokens_per_s"))
                .number("ttft_ms", row -> row.number("/ttft_ms"))
                .number("tpot_ms", row -> row.number("/tpot_ms"))
                .number("mismatches", row -> row.number("/claims/mismatch"))
                .text("worst_finding", Row::worst)
                .table();
        List<Finding> unread = rows.stream()
                .filter(row -> !row.read())
                .map(row -> Finding.of(
                        "not-read",
                        Severity.WARNING,
                        "Not read",
                        "%s.",
                        row.json().path("error").asText()))
                .toList();
        Ranking ranking = Ranking.of(rows.stream().map(Row::ranking).toList());
        String answer = Fmt.of(
                "Of %s, %d could be read, and %d of those %s a mismatch.%s The figures are those of each file's first benchmark.",
                Fmt.count(rows.size(), "file"),
                rows.size() - unread.size(),
                mismatched(rows),
                mismatched(rows) == 1 ? "has" : "have",
                ranking.doubts());
        TableView view = TableView.of(table).mostRows(rows.size());

        FirstScreen top = top(rows, ranking);
        new Report(
                        top,
                        List.of(
                                ranking.doubted(),
                                Section.of("The files")
                                        .table(view.caption("The figures are those of each file's first benchmark."))
                                        .findings(unread),
                                ranking.ranked(),
                                links),
                        List.of(),
                        Stream.concat(Stream.of(table), ranking.tables().stream())
                                .toList())
                .write(folder);
        ObjectNode json = Json.object().put("answer", answer).put("out", folder.toString());
        json.set("files", Json.tree(rows.stream().map(Row::json).toList()));
        StringBuilder text = new StringBuilder(top.plain() + "\n" + ranking.plain(view.plain()) + "\n");
        unread.forEach(finding -> text.append(Fmt.line(finding.text())).append('\n'));
        return new Outcome(
                rows.stream().mapToInt(Row::exitCode).max().orElse(0),
                json,
                text + "Report: " + folder.resolve("report.html") + ", with each file's own in a folder beside it\n",
                List.of(),
                Optional.empty());
    }

    /** The first of these faults that the files have is the finding. The next step is that of the worst file. */
    private static FirstScreen top(List<Row> rows, Ranking ranking) {
        long unread = rows.stream().filter(row -> !row.read()).count();
        long invalid = rows.stream()
                .filter(row -> !row.json().path("invalid").isEmpty())
                .count();
        long warned = rows.stream()
                .filter(row -> row.read() && !row.worst().isEmpty())
                .count();
        long wrong = rows.stream().filter(row -> row.exitCode() == 1).count();
        String faults = Stream.of(
                        wrong == 0 ? "" : wrong + " of them " + (wrong == 1 ? "does" : "do") + " not hold.",
                        ranking.doubts().strip(),
                        mismatched(rows) == 0
                                ? ""
                                : "In " + Fmt.count(mismatched(rows), "file")
                                        + ", a number is contradicted by the data beside it.",
                        invalid == 0 ? "" : "The run is invalid in " + Fmt.count(invalid, "file") + ".",
                        unread == 0 ? "" : Fmt.count(unread, "file") + " could not be read.")
                .filter(part -> !part.isEmpty())
                .collect(joining(" "));
        FirstScreen top = FirstScreen.titled("Do these " + rows.size() + " result files hold?")
                .answer(
                        wrong > 0 ? Tone.BAD : warned > 0 || !faults.isEmpty() ? Tone.UNSURE : Tone.NEUTRAL,
                        faults.isEmpty() ? "Nothing in them is contradicted." : faults)
                .line("Limit", ranking.nearness())
                .know(
                        warned == 0
                                ? ""
                                : warned + " of them " + (warned == 1 ? "has" : "have")
                                        + " a warning, which the table names.");
        rows.stream()
                .filter(row -> row.next().isPresent())
                .max(Comparator.comparing((Row row) -> !row.ranking().doubts().isEmpty())
                        .thenComparing(Row::exitCode)
                        .thenComparing(row -> !row.worst().isEmpty()))
                .flatMap(Row::next)
                .ifPresent(step -> step.addTo(top));
        return top;
    }

    private static long mismatched(List<Row> rows) {
        return rows.stream().filter(row -> row.number("/claims/mismatch") > 0).count();
    }

    private static Row row(String typed, List<String> options, Path folder, BiFunction<String, Path, Outcome> audit) {
        String file = Address.shown(typed);
        ObjectNode json = Json.object().put("file", file);
        try {
            RunFolder.refuseIfHoldsRun(folder);
            Outcome outcome = audit.apply(typed, folder);
            String worst = outcome.studies().stream()
                    .flatMap(study -> study.findings().stream())
                    .filter(Finding::warns)
                    .min(Comparator.comparing(Finding::severity))
                    .map(Finding::title)
                    .orElse("");
            return new Row(
                    file,
                    outcome.exitCode(),
                    json.setAll(outcome.json()),
                    worst,
                    Ranking.of(Address.fileName(typed), outcome.study()),
                    AfterAudit.of(outcome.study(), file, options).filter(_ -> !file.equals("-")));
        } catch (RuntimeException e) {
            Failure failure = Main.explain(e);
            return new Row(
                    file,
                    failure.exitCode(),
                    json.put("error", failure.getMessage()),
                    "Not read",
                    Ranking.of(List.of()),
                    Optional.empty());
        }
    }
}
