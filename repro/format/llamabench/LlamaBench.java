package repro.format.llamabench;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.audit.Digits;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Node;
import repro.base.Source;
import repro.check.Caveat;
import repro.check.Warning;
import repro.format.reading.Benchmark;
import repro.format.reading.Embedded;
import repro.format.reading.LogText;
import repro.format.reading.RepeatGroups;
import repro.format.reading.ToolReading;
import repro.result.Metric;
import repro.result.Place;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;

/**
 * The output of llama.cpp's {@code llama-bench}, as Markdown, CSV, JSON or JSON lines. A test's samples come from one
 * process and one loaded model, so each test is one run, and only separate invocations are repeats.
 */
public final class LlamaBench implements Embedded {
    static final String KIND = "llama-bench";
    /** The setting that tells tests of one name apart, in a file that varies a flag or the model. */
    public static final String VARIANT = "variant";

    private static final Pattern HEADINGS = Pattern.compile("test {0,20}\\| {0,30}t/s \\|");

    private static final Pattern RATE_KEY = Pattern.compile("\"avg_ts\" ?:");

    /** llama-bench lists the libraries that speed the processor up before it, as if they were devices. */
    private static final Pattern LIBRARY =
            Pattern.compile("\\G(Accelerate|MKL|BLIS|NVPL|[\\w-]{0,20}BLAS|ZenDNN[^,]{0,200}), ");

    /** JSON and CSV print six decimals, and the samples' rates have six digits. */
    private static final double DECIMALS = 1e-6;

    private static final double DIGITS = 1e-5;

    /** A deviation above this share of the mean is more than a steady machine gives. */
    private static final double UNSTEADY = 0.1;

    @Override
    public String name() {
        return KIND;
    }

    @Override
    public Fit fit(Source source) {
        return rows(source).isEmpty()
                ? Fit.WEAK.when(
                        !source.isJson() && HEADINGS.matcher(LogText.of(source)).find())
                : Fit.GOOD;
    }

    private static List<LlamaBenchRow> rows(Source source) {
        String text = LogText.of(source);
        List<LlamaBenchRow> tables =
                text.contains("t/s") || text.contains("avg_ts") ? LlamaBenchTables.rows(text) : List.of();
        // With -oe a log has each test in two formats, and JSON says the most.
        List<LlamaBenchRow> objects = text.contains("\"avg_ts\"") ? LlamaBenchJson.rows(text) : List.of();
        return (objects.size() >= tables.size() ? objects : tables)
                .stream()
                        .filter(row -> !row.test().isEmpty()
                                && row.number("avg_ts") > 0
                                && Double.isFinite(row.number("avg_ts")))
                        .toList();
    }

    @Override
    public ToolReading read(Source source) {
        List<LlamaBenchRow> rows = rows(source);
        if (rows.isEmpty()) {
            throw Failure.input(
                    "%s: no test of llama-bench with a rate such as 568.07 is in it; a table with no rows means that the model did not load",
                    source.name());
        }
        LlamaBenchSettings settings = new LlamaBenchSettings(rows);
        RepeatGroups runs = new RepeatGroups(source);
        Claims claims = new Claims();
        Map<List<Object>, Integer> seen = new HashMap<>();
        for (LlamaBenchRow row : rows) {
            Workload workload =
                    Workload.UNKNOWN.stated(Workload.TEST, row.test()).stated(VARIANT, Fmt.line(settings.variant(row)));
            Setup setup = setup(row, settings);
            double fromSamples = check(row, claims);
            double rate = Math.abs(fromSamples - row.number("avg_ts")) > 0.01 * fromSamples
                    ? fromSamples
                    : row.number("avg_ts");
            Run run = Run.ofSummary(
                    Map.of(Metric.TOKENS_PER_S.id(), rate),
                    row.fields().containsKey("avg_ns") ? 0 : tolerance(row, "avg_ts"));
            // A test that comes twice in one invocation shares its process, or has a setting that the table hides.
            int occurrence = seen.merge(List.of(row.invocation(), workload, setup), 1, Integer::sum);
            // A table that was pasted without its build may be from another one.
            boolean pasted = row.text("build_number").isEmpty();
            runs.add(
                    new Benchmark(workload, setup, run.at(Place.at(row.line())), findings(row)),
                    List.of(row.section(), occurrence, workload, pasted ? row.invocation() : 0));
        }
        String text = LogText.of(source);
        long named = Math.max(
                RATE_KEY.matcher(text).results().count(),
                LlamaBenchTables.rows(text).size());
        List<Caveat> remarks = new ArrayList<>(remarks());
        if (named > rows.size()) {
            remarks.add(Warning.SKIPPED_TESTS.of(
                    "%d of its %d tests are damaged or have no rate.", named - rows.size(), named));
        }
        return runs.reading(KIND, claims.list(), remarks);
    }

    @Override
    public BitSet lines(Source source) {
        BitSet lines = new BitSet();
        LlamaBenchTables.rows(LogText.of(source)).forEach(row -> lines.set(row.line()));
        return lines;
    }

    private static Setup setup(LlamaBenchRow row, LlamaBenchSettings settings) {
        String build = row.text("build_number");
        return Setup.UNKNOWN
                .stated(Setup.ENGINE, "llama.cpp" + (build.matches("[1-9]\\d{0,8}") ? " b" + build : ""))
                .with(settings.setup(row))
                .stated(Setup.MODEL, Fmt.line(row.text("model_type")))
                .stated(Setup.CPU, processor(Fmt.line(row.text("cpu_info"))))
                .stated(
                        "libraries",
                        Fmt.line(String.join(
                                ", ",
                                LIBRARY.matcher(row.text("cpu_info"))
                                        .results()
                                        .map(found -> found.group(1))
                                        .toList())))
                .stated(Setup.GPU, Fmt.line(row.text("gpu_info")))
                .stated("backend", Fmt.line(row.text("backends")))
                .stated("model file", Fmt.line(row.text("model_filename")).replaceFirst("^.*[/\\\\]", ""))
                .stated(Setup.MODEL_SIZE, amount(row, "size", "model_size", 1024, "MiB", "GiB"))
                .stated(Setup.PARAMETERS, amount(row, "params", "model_n_params", 1000, "M", "B"));
    }

    /** As the Markdown table prints it, whichever format had it. */
    private static String amount(
            LlamaBenchRow row, String printed, String exact, double step, String small, String large) {
        double millions = row.number(exact) / step / step;
        return millions > 0
                ? Fmt.of("%.2f %s", millions < step ? millions : millions / step, millions < step ? small : large)
                : Fmt.line(row.text(printed));
    }

    public static String processor(String cpuInfo) {
        return LIBRARY.matcher(cpuInfo).replaceAll("");
    }

    /** Checks a test by llama-bench's own formulas, and returns the rate that its samples give, if it has any. */
    private static double check(LlamaBenchRow row, Claims claims) {
        // The fork's "tg128@pp512" is read as a depth, so its prompt is not counted here either.
        double tokens = row.prompt() + row.generated();
        double[] rates = Stats.of(row.samplesNs(), ns -> ns > 0 ? 1e9 * tokens / ns : Double.NaN);
        if (rates.length == 0 || rates.length < row.samplesNs().size()) {
            double ofMeanTime = 1e9 * tokens / row.number("avg_ns");
            double tolerance = Math.max(0.005, tolerance(row, "avg_ts")) + DIGITS * ofMeanTime;
            double excess = row.number("avg_ts") - ofMeanTime;
            if (Double.isFinite(excess) && excess <= tolerance + row.number("stddev_ts")) {
                claims.crossCheck(
                        place(row, "avg_ts"),
                        excess >= -tolerance,
                        "the mean of the rates is at least the tokens over the mean time");
            }
        } else {
            double mean = Stats.mean(rates);
            claims.recomputed(
                    place(row, "avg_ts"),
                    mean,
                    tolerance(row, "avg_ts") + 1e-9 * mean,
                    "the mean of each sample's tokens over its time");
            claims.recomputed(
                    place(row, "stddev_ts"),
                    rates.length > 1 ? Stats.stdev(rates) : 0,
                    tolerance(row, "stddev_ts") + 1e-7 * mean,
                    "their sample deviation");
            claims.recomputed(
                    place(row, "avg_ns"),
                    Stats.mean(Stats.of(row.samplesNs(), ns -> ns)),
                    1.5,
                    "the mean of the samples' times");
            if (row.samplesTs().size() == rates.length) {
                claims.recomputed(
                        new Node("", name(row, "samples_ts"), Json.tree(row.samplesTs())),
                        rates,
                        Math.max(0.005, Stats.min(Stats.of(row.samplesTs(), ts -> Digits.half(ts.toString()))))
                                + DIGITS * Stats.max(rates),
                        "the sample's tokens over its time");
            }
        }
        Stream.of("avg_ts", "stddev_ts", "avg_ns", "stddev_ns")
                .map(field -> place(row, field))
                .filter(place -> !claims.has(place))
                .forEach(place -> claims.unverifiable(
                        place,
                        rates.length == 0
                                ? "the file has no samples"
                                : "llama-bench computes it in whole numbers, which can overflow"));
        return Stats.mean(rates);
    }

    /** A script may have rounded the figure. */
    private static double tolerance(LlamaBenchRow row, String field) {
        return row.text(field).matches("\\d+\\.\\d{5,}") ? DECIMALS : Math.max(0.005, Digits.half(row.text(field)));
    }

    private static Node place(LlamaBenchRow row, String field) {
        double value = row.number(field);
        return new Node("", name(row, field), Double.isFinite(value) ? Json.tree(value) : Json.MAPPER.missingNode());
    }

    private static String name(LlamaBenchRow row, String field) {
        return row.place() + (row.place().startsWith("/") ? "/" : ": ") + field;
    }

    private static List<Caveat> findings(LlamaBenchRow row) {
        List<Caveat> findings = new ArrayList<>();
        double spread = row.number("stddev_ts") / row.number("avg_ts");
        if (spread > UNSTEADY) {
            findings.add(Warning.UNSTEADY_SAMPLES.of(
                    "The samples of %s deviate by %s of their mean, so the machine was warming up, throttling or busy.",
                    row.test(), Fmt.percent(spread)));
        }
        return findings;
    }

    private static List<Caveat> remarks() {
        return List.of(
                Warning.SAMPLES_SHARE_A_PROCESS.of(
                        "A test's samples share one process and one loaded model, so its deviation understates how much a new run"
                                + " differs. Each test counts as one run. Run llama-bench several times into one file to have repeats."),
                ToolReading.glossary(
                        "pp512 is the rate of reading a prompt of 512 tokens, and tg128 that of generating 128; \"@ d4096\" means after 4096"
                                + " tokens of context. One sequence runs at a time, with no server, tokenizer or sampling, so a served rate is lower."));
    }
}
