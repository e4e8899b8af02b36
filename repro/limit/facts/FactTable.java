package repro.limit.facts;

import com.univocity.parsers.common.record.Record;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.io.StringReader;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import repro.base.Source;

/** Reads the tables in data/limit, and cuts names into the words by which they are looked up. */
final class FactTable {
    private static final Pattern WORD = Pattern.compile("\\p{L}+|\\d+(\\.\\d+)?");

    private FactTable() {}

    /** One line of a table. An empty cell is an empty text, or 0. */
    record Line(Record cells) {
        String text(String column) {
            return cells.getValue(column, "");
        }

        double number(String column) {
            return text(column).isEmpty() ? 0 : Double.parseDouble(text(column));
        }

        /** The parts of a cell that lists several, between vertical bars. */
        List<String> list(String column) {
            return text(column).isEmpty() ? List.of() : List.of(text(column).split("\\|", -1));
        }
    }

    static List<Line> read(String name) {
        CsvParserSettings settings = new CsvParserSettings();
        settings.setHeaderExtractionEnabled(true);
        settings.setReadInputOnSeparateThread(false);
        settings.getFormat().setLineSeparator("\n");
        String text = Source.bundled("data/limit/" + name + ".csv").text();
        return new CsvParser(settings)
                .parseAllRecords(new StringReader(text)).stream().map(Line::new).toList();
    }

    /** Letters and numbers apart, with a space on each side of every word: "RTX4060Ti" gives " rtx 4060 ti ". */
    static String words(String name) {
        return " "
                + String.join(
                        " ",
                        WORD.matcher(name.toLowerCase(Locale.ROOT))
                                .results()
                                .map(MatchResult::group)
                                .toList())
                + " ";
    }
}
