package repro.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.text.PDFTextStripper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.analysis.Columns;
import repro.base.Programs;
import repro.testing.Cli;
import repro.testing.Given;

class LatexTest {
    @TempDir
    Path folder;

    @Test
    void aTableHasRulesUnitsAndNoActiveCharacter() {
        assertThat(Latex.of(
                        TableView.of(Samples.table("--slots 4_a & 5% \\x é")).only("name", "output_throughput")))
                .isEqualTo("""
                        % Needs \\usepackage{booktabs}.
                        \\begin{tabular}{lr}
                        \\toprule
                        Name & \\begin{tabular}[b]{@{}r@{}}Output throughput \\\\ (tokens/s)\\end{tabular} \\\\
                        \\midrule
                        -{}-slots 4\\_a \\& 5\\% \\textbackslash{}x \\'{e} & $-$1235 \\\\
                        -{}-slots 4\\_a \\& 5\\% \\textbackslash{}x \\'{e} & $-$2469 \\\\
                        \\bottomrule
                        \\end{tabular}
                        """);
    }

    @Test
    @Tag("slow")
    void aPaperWithOurTablesAndFiguresCompiles() throws IOException {
        assumeTrue(Programs.find("pdflatex").isPresent(), "pdflatex is not installed");
        Samples.report(Samples.AWKWARD).write(folder.resolve("awkward"));
        Cli.run("vllm-load", "--out", folder.resolve("load")).exits(0);
        Given.file(
                folder.resolve("starts.tex"),
                Latex.of(TableView.of(
                        Columns.of("starts", List.of("[1] a", "(b)", "* c", "'d' ?` !` ,, << ± µs ®", "x".repeat(90)))
                                .text("[head] (with) *marks*", text -> text)
                                .table())));
        StringBuilder paper =
                new StringBuilder("\\documentclass{article}\\usepackage{booktabs,graphicx}\\begin{document}\n");
        try (Stream<Path> files = Files.walk(folder)) {
            files.map(file -> folder.relativize(file).toString().replace('\\', '/'))
                    .sorted()
                    .forEach(name -> {
                        if (name.endsWith(".tex")) {
                            paper.append("\\noindent\\resizebox{\\linewidth}{!}{\\input{" + name + "}}\\par\n");
                        } else if (name.endsWith(".pdf")) {
                            paper.append("\\noindent\\includegraphics[width=\\linewidth]{" + name + "}\\par\n");
                        }
                    });
        }
        Given.file(folder.resolve("paper.tex"), paper + "\\end{document}\n");
        Programs.Finished latex = Programs.run(
                120,
                new ProcessBuilder(
                                "pdflatex",
                                "-interaction=nonstopmode",
                                "-halt-on-error",
                                "-no-shell-escape",
                                "paper.tex")
                        .directory(folder.toFile()));
        assertThat(latex.ok()).as(latex.out()).isTrue();
        try (PDDocument pdf = Loader.loadPDF(folder.resolve("paper.pdf").toFile())) {
            assertThat(new PDFTextStripper().getText(pdf))
                    .contains("1 request a second, at random", "84.01", "[1] a", "(b)", "[U+65E5]");
            // A figure's text is outlines, so it shows only as an object of its page.
            assertThat(pdf.getPages())
                    .anyMatch(page ->
                            page.getResources().getXObjectNames().iterator().hasNext());
        }
    }
}
