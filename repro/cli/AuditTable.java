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
    private static final int MOST_NAMED = 3;

    /**
     * @param json what an audit of the file alone gives with --json
     * @param worst the title of its worst finding, or why it could not be read
     */
    private record Row(
            String file,
            int exitCode,
            ObjectNode json,
            String worst,
            boolean serious,
            Ranking ranking,
            Optional<AfterAudit> next) {
        boolean read() {
            return !json.has("error");
        }

        /** Why its figures should not be cited; empty if nothing says so. */
        String fault() {
            return !json.path("invalid").isEmpty()
                    ? "The run is invalid"
                    : number("/claims/mismatch") > 0 ? "It does not agree with itself" : serious ? worst : "";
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
        TableView view = TableView.of(table)
                .mostRows(rows.size())
                .text(
                        "worst_finding",
                        i -> (rows.get(i).serious() ? "Serious: " : "")
                                + rows.get(i).worst());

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

    /** The next step is that of the worst file. */
    private static FirstScreen top(List<Row> rows, Ranking ranking) {
        List<Row> faulty = rows.stream()
                .filter(row -> !row.fault().isEmpty())
                .sorted(Comparator.comparing(row -> row.exitCode() != 1))
                .toList();
        long unread = rows.stream().filter(row -> !row.read()).count();
        long warned = rows.stream()
                .filter(row ->
                        row.read() && row.fault().isEmpty() && !row.worst().isEmpty())
                .count();
        String faults = Stream.of(
                        faulty.isEmpty()
                                ? ""
                                : Fmt.of(
                                        "%d of them %s a serious fault. %s",
                                        faulty.size(),
                                        faulty.size() == 1 ? "has" : "have",
                                        faulty.stream()
                                                .limit(MOST_NAMED)
                                                .map(row -> Address.fileName(row.file()) + ": " + row.fault() + ".")
                                                .collect(joining(" "))),
                        faulty.isEmpty()
                                        || rows.stream()
                                                .anyMatch(row -> row.fault().isEmpty()
                                                        && !row.ranking()
                                                                .doubts()
                                                                .isEmpty())
                                ? ranking.doubts().strip()
                                : "",
                        unread == 0 ? "" : Fmt.count(unread, "file") + " could not be read.")
                .filter(part -> !part.isEmpty())
                .collect(joining(" "));
        FirstScreen top = FirstScreen.titled("Do these " + rows.size() + " result files hold?")
                .answer(
                        !faulty.isEmpty() ? Tone.BAD : warned > 0 || !faults.isEmpty() ? Tone.UNSURE : Tone.NEUTRAL,
                        faults.isEmpty() ? "Nothing in them is contradicted." : faults)
                .line("Limit", ranking.nearness())
                .know(
                        warned == 0
                                ? ""
                                : Fmt.count(warned, faulty.isEmpty() ? "file" : "further file")
                                        + (warned == 1 ? " has" : " have") + " a warning, which the table names.");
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
            Optional<Finding> worst = outcome.studies().stream()
                    .flatMap(study -> study.findings().stream())
                    .filter(Finding::warns)
                    .min(Comparator.comparing(Finding::severity));
            return new Row(
                    file,
                    outcome.exitCode(),
                    json.setAll(outcome.json()),
                    worst.map(Finding::title).orElse(""),
                    worst.filter(finding -> finding.severity() == Severity.SERIOUS)
                            .isPresent(),
                    Ranking.of(Address.fileName(typed), outcome.study()),
                    AfterAudit.of(outcome.study(), file, options).filter(_ -> !file.equals("-")));
        } catch (RuntimeException e) {
            Failure failure = Main.explain(e);
            return new Row(
                    file,
                    failure.exitCode(),
                    json.put("error", failure.getMessage()),
                    "Not read",
                    false,
                    Ranking.of(List.of()),
                    Optional.empty());
        }
    }
}
