package repro.lesson;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Columns;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Node;
import repro.base.Source;
import repro.result.Metric;
import repro.study.Outcome;
import tech.tablesaw.api.Table;

/** One speed that an audit found, in whatever it read. Lesson 7 follows it from the paste to the verdict. */
public final class Quote {
    /** A way to write a number. A comma may group its digits, be its decimal mark, or only end a cell. */
    private record Notation(Pattern pattern, char mark) {
        Notation(String digits, char mark) {
            // A model's name, such as Q4_0 or 70B, holds no number.
            this(Pattern.compile("(?<![\\w.])(?>" + digits + ")(?![B_])"), mark);
        }

        Stream<Printed> in(String text) {
            return pattern.matcher(text)
                    .results()
                    .map(found -> new Printed(
                            found.start(),
                            found.end(),
                            new BigDecimal(found.group().replace(",", mark == ',' ? "." : "")),
                            mark));
        }
    }

    private record Printed(int start, int end, BigDecimal number, char mark) {}

    private static final List<Notation> NOTATIONS = List.of(
            new Notation("\\d+(\\.\\d+)?", '.'),
            new Notation("\\d{1,3}(,\\d{3})+(\\.\\d+)?", '.'),
            new Notation("\\d+,\\d+", ','));

    private final Node point;
    private final Metric kind;
    private final double value;

    private Quote(Node point, Metric stated) {
        this.point = point;
        value = point.get(stated.id()).numberOrNaN();
        String test = point.get("test").textOr("");
        // A test of llama-bench reads a prompt, writes an answer, or does both.
        kind = stated != Metric.TOKENS_PER_S
                ? stated
                : test.startsWith("tg")
                        ? Metric.DECODE
                        : test.contains("tg") ? Metric.TOTAL_THROUGHPUT : Metric.PREFILL;
    }

    /** Every speed, with the row that {@link #of} takes. A column with nothing in it is left out. */
    public static Table table(Outcome audit) {
        List<Quote> all = all(audit);
        Table table = Columns.of(
                        "speeds", IntStream.range(0, all.size()).boxed().toList())
                .integer("row", i -> i + 1)
                .text("label", i -> all.get(i).label())
                .text("kind", i -> all.get(i).kind.label())
                .number("speed", i -> all.get(i).value)
                .number("at_once", i -> all.get(i).number("max_concurrency"))
                .text("hardware", i -> all.get(i).fact("hardware"))
                .text("model", i -> all.get(i).fact("model"))
                .text("precision", i -> all.get(i).fact("precision"))
                .table();
        return table.selectColumns(table.columns().stream()
                .filter(column -> column.countMissing() < column.size())
                .map(column -> column.name())
                .toArray(String[]::new));
    }

    public static Quote of(Outcome audit, int row) {
        List<Quote> all = all(audit);
        if (row < 1 || row > all.size()) {
            throw Failure.input("there is no row %d; the table has %s", row, Fmt.count(all.size(), "speed"));
        }
        return all.get(row - 1);
    }

    /** The text with this speed multiplied, to the digits that it had. It is unchanged if it does not print the speed. */
    public String forged(String text, double factor) {
        if (!(factor > 0 && Double.isFinite(factor))) {
            throw Failure.input("the factor should be above 0");
        }
        int lineStart = Pattern.compile("\n")
                .matcher(text)
                .results()
                .limit((long) Math.max(0, point.get("line").present() ? number("line") - 1 : 0))
                .mapToInt(MatchResult::end)
                .max()
                .orElse(0);
        return NOTATIONS.stream()
                .flatMap(notation -> notation.in(text))
                .filter(printed -> printed.number().doubleValue() == value)
                .min(Comparator.comparing((Printed printed) -> printed.start() < lineStart)
                        .thenComparing(Printed::start))
                .map(printed -> text.substring(0, printed.start())
                        + BigDecimal.valueOf(value * factor)
                                .setScale(printed.number().scale(), RoundingMode.HALF_UP)
                                .toPlainString()
                                .replace('.', printed.mark())
                        + text.substring(printed.end()))
                .orElse(text);
    }

    /** A claim file with this speed, and with what the text says of its set-up and its load. */
    public String claim() {
        ObjectNode setup = Json.object();
        Stream.of("hardware", "model", "precision", "engine")
                .filter(name -> !fact(name).isEmpty())
                .forEach(name -> setup.put(name.equals("hardware") ? "gpu" : name, fact(name)));
        if (setup.has("gpu") && point.at("/setup/devices").numberOrNaN() > 1) {
            setup.put("gpu", point.at("/setup/devices").integer() + " x " + fact("hardware"));
        }
        return (setup.isEmpty() ? "" : "setup:\n")
                + setup.properties().stream()
                        .map(fact -> "  " + fact.getKey() + ": "
                                + Json.ascii(fact.getValue()).strip() + "\n")
                        .collect(Collectors.joining())
                + "points:\n  - " + kind.id() + ": " + Show.rounded(value) + "\n"
                + Stream.of("request_rate", "max_concurrency", "input_len", "output_len")
                        .filter(key -> number(key) > 0)
                        .map(key -> "    " + key + ": " + Show.rounded(number(key)) + "\n")
                        .collect(Collectors.joining());
    }

    /** The flags of {@code rerun} that keep the claim's load within these bounds, and supply what it leaves out. */
    public String flagsToFit(int atOnce, int tokensIn, int tokensOut) {
        return (number("request_rate") > 0 ? " --request-rate inf" : "")
                + fit("--max-concurrency", "max_concurrency", Double.isNaN(number("max_concurrency")) ? 1 : atOnce, 1)
                + fit("--random-input-len", "input_len", tokensIn, 1)
                + fit("--random-output-len", "output_len", tokensOut, 2);
    }

    /** A sentence that sets this speed beside the nearest thing that a rerun measured. */
    public String beside(Outcome rerun) {
        Node mine = points(rerun).getFirst();
        Metric measured = kind == Metric.UNCLEAR || kind == Metric.REAL_TIME_FACTOR ? Metric.OUTPUT_THROUGHPUT : kind;
        double speed = switch (measured) {
            case DECODE -> 1000 / mine.get("mean_tpot_ms").numberOrNaN();
            case PREFILL ->
                1000
                        * mine.get("input_len").numberOrNaN()
                        / mine.get("mean_ttft_ms").numberOrNaN();
            default -> mine.get(measured.id()).numberOrNaN();
        };
        return Show.say(
                "The table's %s. Your machine's %s is %s tokens/s, %s.",
                this,
                measured.label(),
                speed,
                measured == kind ? "or " + Fmt.rough(speed / value) + " times that" : "which may be another quantity");
    }

    /** Such as "decoding speed is 95 tokens/s". */
    @Override
    public String toString() {
        return (kind.label() + " is " + Show.rounded(value) + " " + kind.unit()).strip()
                + (label().isEmpty() ? "" : " (" + label() + ")");
    }

    private static List<Quote> all(Outcome audit) {
        return points(audit).stream()
                .flatMap(point -> Metric.SPEEDS.stream().map(kind -> new Quote(point, kind)))
                .filter(quote -> quote.value > 0)
                .toList();
    }

    private static List<Node> points(Outcome outcome) {
        return Source.of("the result", outcome.json()).json().get("points").listOrEmpty();
    }

    private String fit(String flag, String key, int most, int least) {
        return number(key) >= least && number(key) <= most ? "" : " " + flag + " " + most;
    }

    private String label() {
        return point.get("test").textOr(point.get("label").textOr(""));
    }

    private String fact(String name) {
        return point.get("setup").get(name).textOr("");
    }

    /** NaN if it is not given, or is the word for no limit. */
    private double number(String key) {
        return point.get(key).json().isNumber() ? point.get(key).number() : Double.NaN;
    }
}
