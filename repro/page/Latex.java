package repro.page;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import repro.base.Fmt;
import repro.page.Grid.Cell;

/** Writes a table as a LaTeX tabular that needs no package but booktabs, whatever its cells hold. */
public final class Latex {
    /** A tabular cannot break across pages, so a longer table is of no use in a paper. */
    static final int MOST_ROWS = 250;

    private static final int LONGEST_UNWRAPPED = 40;
    private static final String HEAD_LINE = "(?<=\\G.{8,40}) ";

    private static final Map<Character, String> COMMANDS = Map.ofEntries(
            entry('\\', "\\textbackslash{}"),
            entry('~', "\\textasciitilde{}"),
            entry('^', "\\textasciicircum{}"),
            entry('<', "\\textless{}"),
            entry('>', "\\textgreater{}"),
            entry('|', "\\textbar{}"),
            entry('"', "\\texttt{\"}"),
            // After a row's end LaTeX would take these for an option, and it joins the others into dashes and quotes.
            entry('[', "{[}"),
            entry('*', "{*}"),
            entry('-', "-{}"),
            entry('`', "{}`"),
            entry('×', "$\\times$"),
            entry('±', "$\\pm$"),
            entry('≤', "$\\le$"),
            entry('≥', "$\\ge$"),
            entry('∞', "$\\infty$"),
            entry('−', "$-$"),
            entry('µ', "$\\mu$"),
            entry('μ', "$\\mu$"),
            entry('–', "--"),
            entry('—', "---"),
            entry('…', "\\ldots{}"),
            entry('’', "'"),
            entry('ß', "\\ss{}"),
            entry('®', "\\textregistered{}"),
            entry('™', "\\texttrademark{}"));

    private static final Map<Character, String> ACCENTS =
            Map.of('\u0300', "`", '\u0301', "'", '\u0302', "^", '\u0303', "~", '\u0308', "\"", '\u0327', "c");

    private Latex() {}

    public static String of(TableView table) {
        Grid grid = table.grid(MOST_ROWS);
        String columns = IntStream.range(0, grid.header().size())
                .mapToObj(i -> grid.header().get(i).numeric()
                        ? "r"
                        : grid.widest(i) > LONGEST_UNWRAPPED ? "p{0.35\\linewidth}" : "l")
                .collect(joining());
        return "% Needs \\usepackage{booktabs}.\n"
                + (grid.cut() ? "% The CSV file has " + Fmt.count(grid.omitted(), "more row") + ".\n" : "")
                + "\\begin{tabular}{" + columns + "}\n\\toprule\n"
                + grid.header().stream().map(Latex::head).collect(joining(" & ", "", " \\\\\n\\midrule\n"))
                + grid.rows().stream()
                        .map(row -> row.stream().map(Latex::cell).collect(joining(" & ", "", " \\\\\n")))
                        .collect(joining())
                + "\\bottomrule\n\\end{tabular}\n";
    }

    /** A long head is stacked, so that its column stays narrow. */
    private static String head(Cell cell) {
        List<String> lines = new ArrayList<>(List.of(Fmt.line(cell.text()).split(HEAD_LINE)));
        if (!cell.unit().isEmpty()) {
            lines.add("(" + cell.unit() + ")");
        }
        String text = lines.stream().map(Latex::escape).collect(joining(" \\\\ "));
        return lines.size() == 1
                ? text
                : "\\begin{tabular}[b]{@{}" + (cell.numeric() ? "r" : "l") + "@{}}" + text + "\\end{tabular}";
    }

    private static String cell(Cell cell) {
        String text = escape(Fmt.line(cell.text()));
        // A row that began with a bracket would be read as an option of the rule above it.
        return cell.numeric() && text.startsWith("-")
                ? "$-$" + text.substring(1)
                : text.startsWith("(") ? "{}" + text : text;
    }

    private static String escape(String text) {
        return text.codePoints().mapToObj(Latex::escape).collect(joining()).replaceAll("-\\{}(?!-)", "-");
    }

    /** A character that plain LaTeX has no letter for would stop it, so that one is written as its code. */
    private static String escape(int character) {
        String text = Character.toString(character);
        if (text.length() == 1 && COMMANDS.containsKey(text.charAt(0))) {
            return COMMANDS.getOrDefault(text.charAt(0), text);
        }
        if (character < 127) {
            return "#$%&_{}".contains(text) ? "\\" + text : text;
        }
        String parts = Normalizer.normalize(text, Normalizer.Form.NFD);
        return parts.matches("[A-Za-z].") && ACCENTS.containsKey(parts.charAt(1))
                ? "\\" + ACCENTS.get(parts.charAt(1)) + "{" + parts.charAt(0) + "}"
                : Fmt.of("{[}U+%04X]", character);
    }
}
