package repro.format.llamabench;

import static java.util.Map.entry;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import repro.format.reading.LogText;

/** Finds llama-bench's Markdown and CSV tables in a text, with the build and the GPUs that its log names. */
final class LlamaBenchTables {
    /** The Markdown table's short headings, with the names of the same fields in JSON and CSV. */
    private static final Map<String, String> HEADINGS = Map.ofEntries(
            entry("model", "model_type"),
            entry("backend", "backends"),
            entry("ngl", "n_gpu_layers"),
            entry("threads", "n_threads"),
            entry("sm", "split_mode"),
            entry("nkvo", "no_kv_offload"),
            entry("fa", "flash_attn"),
            entry("mmap", "use_mmap"),
            entry("lm", "load_mode"),
            entry("embd", "embeddings"),
            entry("nopo", "no_op_offload"),
            entry("noh", "no_host"),
            entry("dev", "devices"),
            entry("ts", "tensor_split"),
            entry("ot", "tensor_buft_overrides"),
            entry("dio", "use_direct_io"),
            entry("fitt", "fit_target"),
            entry("fitc", "fit_min_ctx"));

    /** A mean and its deviation. Windows consoles turn the plus-minus sign into one or two other characters. */
    private static final Pattern RATE = Pattern.compile(
            "(\\d{1,12}(?:\\.\\d{1,9})?)(?: {0,9}(?:[^\\d\\s.,]{1,8}) {0,9}(\\d{1,12}(?:\\.\\d{1,9})?))?");

    private static final Pattern BUILD = Pattern.compile("\\bbuild: \\w{4,40} \\((\\d{1,9})\\)");
    private static final Pattern DEVICE = Pattern.compile(
            "Device (\\d{1,2}): ([^,]{1,80}), (?:compute capability|gfx)|ggml_vulkan: (\\d{1,2}) = (.{1,120}?) \\([^()]{1,60}\\) \\| uma");

    /** A longer line is no row of these tables. */
    private static final int LONGEST_LINE = 16_000;

    private final List<LlamaBenchRow> rows = new ArrayList<>();
    private final Map<String, String> gpus = new LinkedHashMap<>();
    private final Map<Character, CsvParser> parsers = new HashMap<>();
    private final StringBuilder sinceLastRow = new StringBuilder();
    private List<String> headings = List.of();
    private char separator;
    private int invocation;
    private int section;
    private int firstWithoutBuild;
    private String gpu = "";
    private String command = "";

    private LlamaBenchTables() {}

    static List<LlamaBenchRow> rows(String text) {
        LlamaBenchTables tables = new LlamaBenchTables();
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).length() <= LONGEST_LINE) {
                tables.read(lines.get(i), i + 1);
            }
        }
        return tables.rows;
    }

    private void read(String line, int number) {
        if (readHeadings(line) || readRow(line, number)) {
            return;
        }
        sinceLastRow.append(line).append('\n');
        // The table does not show every flag, nor the environment, so another command means another set-up.
        if (line.contains("llama-bench ") && !line.strip().equals(command)) {
            command = line.strip();
            section++;
        }
        Matcher device = DEVICE.matcher(line);
        if (device.find()) {
            int first = device.group(1) != null ? 1 : 3;
            gpus.put(device.group(first), device.group(first + 1));
        }
        Matcher build = BUILD.matcher(line);
        if (build.find()) {
            rows.subList(firstWithoutBuild, rows.size())
                    .forEach(row -> row.fields().putIfAbsent("build_number", build.group(1)));
            firstWithoutBuild = rows.size();
        }
    }

    private boolean readHeadings(String line) {
        char found = line.contains("avg_ts")
                ? Stream.of(',', ';', '\t')
                        .filter(c -> line.indexOf(c) >= 0)
                        .findFirst()
                        .orElse(',')
                : line.contains("|") ? '|' : '\t';
        if (!line.contains("avg_ts") && !line.contains("t/s")) {
            return false;
        }
        List<String> cells = cells(line, found);
        if (!cells.containsAll(List.of("test", "t/s")) && !cells.containsAll(List.of("n_gen", "avg_ts"))) {
            return false;
        }
        // llama-benchy borrows these heads for a server's figures.
        if (line.contains("ttfr") || line.contains("peak t/s")) {
            headings = List.of();
            return false;
        }
        headings = cells.stream().map(cell -> HEADINGS.getOrDefault(cell, cell)).toList();
        separator = found;
        invocation++;
        firstWithoutBuild = rows.size();
        gpu = "";
        return true;
    }

    private boolean readRow(String line, int number) {
        List<String> cells = headings.isEmpty() ? List.of() : cells(line, separator);
        if (cells.isEmpty() || cells.size() != headings.size()) {
            return false;
        }
        Map<String, String> fields = new LinkedHashMap<>();
        for (int i = 0; i < cells.size(); i++) {
            // A spreadsheet that separates by semicolons writes decimal commas.
            boolean commas = separator == ';' && headings.get(i).endsWith("_ts");
            fields.put(headings.get(i), commas ? cells.get(i).replace(',', '.') : cells.get(i));
        }
        String rate = fields.remove("t/s");
        if (rate != null) {
            String test = fields.getOrDefault("test", "");
            if (test.isEmpty() || !LlamaBenchRow.TEST.matcher(test).matches()) {
                return readRule(cells, number);
            }
            // A rate that cannot be read is kept as it is, so that its test is named as damaged and does not vanish.
            Matcher parts = RATE.matcher(rate.replaceAll("(?<=\\d),(?=\\d{3}[.,])", ""));
            boolean read = parts.matches();
            fields.put("avg_ts", read ? parts.group(1) : "unreadable");
            fields.put("stddev_ts", read && parts.group(2) != null ? parts.group(2) : "");
        }
        // A spreadsheet's row of totals has numbers, and no model.
        if (fields.getOrDefault("avg_ts", "").isEmpty() || (rate == null && "".equals(fields.get("model_type")))) {
            return false;
        }
        // Older builds list their devices after the headings, and newer ones before.
        if (!gpus.isEmpty()) {
            gpu = String.join(", ", gpus.values());
            gpus.clear();
        }
        fields.putIfAbsent("gpu_info", gpu);
        section += LogText.holdsRemark("\n" + sinceLastRow) ? 1 : 0;
        sinceLastRow.setLength(0);
        rows.add(new LlamaBenchRow("line " + number, invocation, section, fields, List.of(), List.of()));
        return true;
    }

    /** What stands above a rule, with no rate, was the heads of another table that is as wide. */
    private boolean readRule(List<String> cells, int number) {
        boolean rule = cells.stream().allMatch(cell -> cell.matches("[-:]*"));
        if (rule
                && !rows.isEmpty()
                && rows.getLast().line() == number - 1
                && rows.getLast().text("avg_ts").equals("unreadable")) {
            rows.removeLast();
            headings = List.of();
        }
        return rule;
    }

    private List<String> cells(String line, char between) {
        if (between != '|') {
            String[] cells =
                    parsers.computeIfAbsent(between, LlamaBenchTables::parser).parseLine(line);
            return cells == null ? List.of() : List.of(cells);
        }
        // What stands before the first bar is indentation or a log's prefix, and a prefix may have a bar of its own.
        // A pattern of -ot may hold stars, and bars with no space beside them, as in "blk.*(up|down)=CPU".
        List<String> cells = Arrays.stream(
                        line.split(line.contains(" | ") && line.contains("=") ? "(?<!\\S)\\||\\|(?!\\S)" : "\\|", -1))
                .map(cell -> (cell.contains("=") ? cell : cell.replace("*", ""))
                        .replace("`", "")
                        .strip())
                .toList();
        return cells.size() > 2 && cells.getLast().isEmpty()
                ? withoutPrefix(cells.subList(1, cells.size() - 1))
                : cells;
    }

    private static List<String> withoutPrefix(List<String> cells) {
        return cells.size() > 1 && cells.getFirst().isEmpty() ? cells.subList(1, cells.size()) : cells;
    }

    private static CsvParser parser(char between) {
        CsvParserSettings settings = new CsvParserSettings();
        settings.getFormat().setDelimiter(between);
        settings.setNullValue("");
        settings.setEmptyValue("");
        settings.setMaxCharsPerColumn(LONGEST_LINE);
        settings.setMaxColumns(LONGEST_LINE + 1);
        return new CsvParser(settings);
    }
}
