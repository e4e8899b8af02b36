package repro.format.console;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.audit.Digits;
import repro.format.reading.StatedFigures;
import repro.result.Metric;
import repro.result.Run;

/**
 * One "Serving Benchmark Result" table, as vLLM's and SGLang's benchmarks print it. Rows are found by their labels
 * wherever they stand, so indentation, a log's prefixes and lost line breaks make no difference.
 */
final class ConsoleTable {
    static final String RATE = "request_rate";
    static final String CAP = "max_concurrency";
    static final String BURSTINESS = "burstiness";
    static final String BACKEND = "backend";
    static final String RETOKENIZED = "total_output_tokens_retokenized";

    /** The rows that describe the load. vLLM prints them before the run, and so above the table's title. */
    static final Set<String> LOAD = Set.of(RATE, CAP, BURSTINESS, BACKEND);

    /** Each label, in lower case, with the key that the tools' JSON files give the same figure. */
    private static final Map<String, String> KEYS = Map.ofEntries(
            entry("backend", BACKEND),
            entry("traffic request rate", RATE),
            entry("request rate configured (rps)", RATE),
            entry("burstiness factor", BURSTINESS),
            entry("maximum request concurrency", CAP),
            entry("max request concurrency", CAP),
            // SGLang printed this spelling until 0.4.6.
            entry("max reqeuest concurrency", CAP),
            entry("successful requests", Run.COMPLETED),
            entry("failed requests", Run.FAILED),
            entry("benchmark duration (s)", Run.DURATION),
            entry("total input tokens", Run.INPUT_TOKENS),
            entry("total generated tokens", Run.OUTPUT_TOKENS),
            entry("total generated tokens (retokenized)", RETOKENIZED),
            entry("request throughput (req/s)", "request_throughput"),
            entry("request goodput (req/s)", "request_goodput"),
            entry("input token throughput (tok/s)", StatedFigures.INPUT_THROUGHPUT),
            entry("output token throughput (tok/s)", "output_throughput"),
            entry("peak output token throughput (tok/s)", "max_output_tokens_per_s"),
            entry("peak concurrent requests", "max_concurrent_requests"),
            entry("total token throughput (tok/s)", StatedFigures.TOTAL_THROUGHPUT),
            entry("total throughput (tok/s)", StatedFigures.TOTAL_THROUGHPUT),
            // vLLM-Omni adds these for speech.
            entry("total audio duration generated(s)", StatedFigures.AUDIO),
            entry("audio throughput(audio duration/s)", StatedFigures.AUDIO_THROUGHPUT),
            entry("mean audio_rtf", Metric.REAL_TIME_FACTOR.id()),
            entry("mean audio_ttfp (ms)", "mean_first_audio_ms"),
            entry("concurrency", StatedFigures.CONCURRENCY),
            entry("accept length", "accept_length"),
            entry("acceptance length", "accept_length"));

    private static final Pattern PART = Pattern.compile(
            "(?i)(?=[=a-z])(?:(?<title>Serving Benchmark Result[ \\t]{0,3}={0,40})|(?<excerpt>Steady-State (?:Metrics|Result) =|Turn \\d{1,6} \\(\\d{1,9} samples\\) -)|(?<rule>(?<!=|Result )={30,200}+(?! ?(?:Text|Audio) Result))|(?<![a-z_-])(?<label>"
                    + "(?<statistic>Mean|Median|Max|Std|P\\d{1,3}(?:\\.\\d{1,4})?) (?<time>TTFT|TPOT|ITL|E2EL|E2E Latency) \\(ms\\)|"
                    + KEYS.keySet().stream()
                            .sorted(Comparator.comparing(String::length).reversed())
                            .map(Pattern::quote)
                            .collect(joining("|"))
                    + ")\\*{0,2}:[ \\t*|`]{0,80}(?<value>not set|[\\w.,+-]{0,40})(?=(?<more>[ \\t*|`]{1,80}\\d[\\d.,]{0,20}[ \\t*|`]{0,80}(?:\\n|$|(?<=[ |])\\d))?))");

    private static final Pattern NUMBER =
            Pattern.compile("-?(?:\\d{1,18}|[1-9]\\d{0,2}(?:,\\d{3}){1,5})(?:\\.\\d{1,18})?");

    /** Without its title, a table must have this many figures. Fewer are a quotation in a sentence. */
    private static final int FEWEST_UNTITLED = 3;

    private final Map<String, Cell> cells = new LinkedHashMap<>();
    private String lastKey = "";
    private int start;
    private int end;
    private boolean titled;
    private boolean severalColumns;
    private boolean cutOff;

    /**
     * One row of the table.
     *
     * @param text the value as it is printed, which may be a placeholder such as "xxx"
     */
    record Cell(String label, String text) {
        /** NaN if the text is no number. */
        double number() {
            return NUMBER.matcher(text).matches() ? Double.parseDouble(text.replace(",", "")) : Double.NaN;
        }
    }

    private ConsoleTable(int start) {
        this.start = start;
    }

    /** Every table in the text, in order. */
    static List<ConsoleTable> in(String text) {
        List<ConsoleTable> tables = new ArrayList<>();
        ConsoleTable open = new ConsoleTable(0);
        boolean inExcerpt = false;
        for (Matcher part = PART.matcher(text); part.find(); ) {
            String key = part.group("label") == null ? "" : key(part);
            boolean title = part.group("title") != null;
            boolean rule = part.group("rule") != null;
            // A block about a window or a turn has the same labels, and is part of the run above it.
            inExcerpt = part.group("excerpt") != null || (inExcerpt && !title && !LOAD.contains(key));
            if (inExcerpt) {
                open.keepIn(tables);
                open = new ConsoleTable(part.end());
                if (!tables.isEmpty()) {
                    tables.getLast().end = part.end();
                }
                inExcerpt = !rule;
                continue;
            }
            if (open.repeatsInItsLine(key, text, part.start())) {
                open.severalColumns = true;
                open.end = part.end();
                continue;
            }
            boolean begun = open.titled || open.hasResults();
            if (begun && (title || open.endsBefore(key))) {
                open.keepIn(tables);
                open = new ConsoleTable(part.start());
            } else if (!begun) {
                open.start = part.start();
            }
            if (rule && open.hasResults()) {
                open.end = part.end();
                open.keepIn(tables);
                open = new ConsoleTable(part.end());
            } else if (!rule) {
                open.add(key, part);
            }
        }
        open.cutIfItEndsAt(text.length());
        open.keepIn(tables);
        return tables;
    }

    private boolean repeatsInItsLine(String key, String text, int at) {
        return !key.isEmpty() && key.equals(lastKey) && hasResults() && text.indexOf('\n', end, at) < 0;
    }

    private void cutIfItEndsAt(int length) {
        if (titled && end == length && cells.containsKey(lastKey)) {
            // The text stops inside the table, and unless its last figure has both decimals, perhaps inside that.
            cutOff = true;
            cells.computeIfPresent(lastKey, (_, cell) -> cell.text().matches(".*\\.\\d\\d") ? cell : null);
        }
    }

    private static String key(Matcher part) {
        if (part.group("time") == null) {
            return KEYS.getOrDefault(part.group("label").toLowerCase(Locale.ROOT), "");
        }
        String time = part.group("time").toLowerCase(Locale.ROOT).replace("e2e latency", "e2el");
        return part.group("statistic").toLowerCase(Locale.ROOT) + "_" + time + "_ms";
    }

    /** A table that lost its closing rule ends where a row comes again, or where the next run's load is announced. */
    private boolean endsBefore(String key) {
        // vLLM-Omni prints the peak of requests twice.
        return LOAD.contains(key)
                ? cells.containsKey(Run.DURATION)
                : cells.containsKey(key) && !key.equals("max_concurrent_requests");
    }

    private void add(String key, Matcher part) {
        end = part.end();
        lastKey = key;
        if (key.isEmpty()) {
            titled = true;
            return;
        }
        // These two words are common in logs and prose, so they count only inside a table.
        boolean common = key.equals(BACKEND) || key.equals(StatedFigures.CONCURRENCY);
        if (common && !titled && !hasResults()) {
            return;
        }
        Cell cell = new Cell(part.group("label"), part.group("value").replaceFirst("(?<=\\d)[.,]$", ""));
        // Above the table vLLM prints the rate in full, and inside it with two decimals.
        Cell above = cells.get(key);
        if (!(key.equals(RATE) && titled && above != null && Math.abs(above.number() - cell.number()) <= 0.005)) {
            cells.put(key, cell);
        }
        severalColumns |= part.group("more") != null && !LOAD.contains(key);
    }

    private void keepIn(List<ConsoleTable> tables) {
        long results = cells.keySet().stream()
                .filter(key -> !LOAD.contains(key) && (titled || !Double.isNaN(number(key))))
                .count();
        if (results >= (titled ? 1 : FEWEST_UNTITLED)) {
            tables.add(this);
        }
    }

    private boolean hasResults() {
        return !LOAD.containsAll(cells.keySet());
    }

    /** Its rows, by the keys of the tools' JSON files. */
    Map<String, Cell> cells() {
        return cells;
    }

    /** The figure in a row; NaN if the row is missing or holds no number. */
    double number(String key) {
        Cell cell = cells.get(key);
        return cell == null ? Double.NaN : cell.number();
    }

    /** The rate or the cap: infinite where the table says that there is none, and NaN where it does not say. */
    double limit(String key) {
        Cell cell = cells.get(key);
        return cell != null && cell.text().matches("(?i)inf|none|not set")
                ? Double.POSITIVE_INFINITY
                : number(key) > 0 ? number(key) : Double.NaN;
    }

    /** Half of the last digit, if all its times and rates have as many: 0.005 as the tools print them. Otherwise 0. */
    double rounding() {
        double[] halves = cells.entrySet().stream()
                .filter(row -> row.getKey().matches(".*(_ms|put)|duration|concurrency")
                        && !LOAD.contains(row.getKey())
                        && !Double.isNaN(row.getValue().number()))
                .mapToDouble(row -> Math.max(0.005, Digits.half(row.getValue().text())))
                .distinct()
                .toArray();
        return halves.length == 1 ? halves[0] : 0;
    }

    boolean isSglangs() {
        return cells.containsKey(BACKEND)
                || cells.containsKey(RETOKENIZED)
                || cells.values().stream().anyMatch(cell -> cell.label().contains("E2E Latency"));
    }

    /** Whether a row has more than one number, as when two runs are set side by side. */
    boolean hasSeveralColumns() {
        return severalColumns;
    }

    /** Whether the text ends in the middle of a row. */
    boolean isCutOff() {
        return cutOff;
    }

    /** Where it begins in the text. */
    int start() {
        return start;
    }

    int end() {
        return end;
    }
}
