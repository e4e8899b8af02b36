package repro.summary;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Node;
import repro.base.Source;
import repro.report.Finding;
import repro.result.Condition;
import repro.result.Fact;
import repro.result.Noise;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Quantity.Faster;
import repro.result.Quantity.Observation;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Format;
import repro.study.Study;

/** Reads summary.json. */
public final class SummaryFile implements Format {
    public static final String FILE = "summary.json";

    static final String FORMAT = "repro-summary";
    /** Raised only by a change that an older reader would misread. Keys may be added without that. */
    static final int VERSION = 1;

    /** Whether a study was read from a summary, and so has its set-up in redacted form. */
    public static boolean gave(Study study) {
        return study instanceof SummaryStudy;
    }

    /** Whether this file is a summary. One too large to be is not read. */
    public static boolean isAt(Path file) {
        return Files.isRegularFile(file) && file.toFile().length() < 64 << 20 && holds(Source.of(file));
    }

    private static boolean holds(Source source) {
        return source.isJson()
                && source.documents().getFirst().get("format").textOr("").equals(FORMAT);
    }

    @Override
    public String name() {
        return "summary";
    }

    @Override
    public Fit fit(Source source) {
        return Fit.EXACT.when(holds(source));
    }

    @Override
    public Study read(Source source) {
        Node root = source.json();
        int version = root.get("version").integer();
        if (version > VERSION) {
            throw Failure.input(
                    "%s was written by a newer repro, in version %d of the summary", source.name(), version);
        }
        List<Finding> warnings = root.get("warnings").listOrEmpty().stream()
                .map(SummaryFile::warning)
                .toList();
        Setup given = new Setup(facts(root.get("setup")));
        // In older summaries only the warning says so.
        Setup common =
                warnings.stream().anyMatch(warning -> warning.id().equals("mixed-gpus")) ? given.onUnlikeGpus() : given;
        List<Point> points = root.get("points").list().stream()
                .map(point -> point(point, common))
                .toList();
        root.get("points").require(!points.isEmpty(), "a list of at least one point");
        return new SummaryStudy(
                new Result(root.get("suite").text(), points),
                warnings,
                root.get("fails_audit").flag());
    }

    private static Point point(Node point, Setup common) {
        Node workload = point.get("workload");
        workload.require(workload.json().isObject(), "an object");
        return new Point(
                new Workload(
                        limit(workload.get("request_rate")),
                        limit(workload.get("max_concurrency")),
                        amount(workload.get("requests")),
                        amount(workload.get("input_len")),
                        amount(workload.get("output_len")),
                        facts(workload.get("settings"))),
                common.with(new Setup(facts(point.get("setup")))),
                point.get("repeats").list().stream().map(SummaryFile::run).toList(),
                point.get("headlines").listOrEmpty().stream()
                        .map(SummaryFile::headline)
                        .toList());
    }

    private static Run run(Node run) {
        Map<String, Double> figures = new TreeMap<>();
        run.get("metrics").require(run.get("metrics").json().isObject(), "an object");
        run.get("metrics").members().forEach((key, value) -> figures.put(key, amount(value)));
        return new Run(
                List.of(),
                figures,
                rounding(run),
                run.get("conditions").listOrEmpty().stream()
                        .map(c -> new Condition(
                                c.get("name").text(), c.get("fault").textOr("")))
                        .toList());
    }

    private static Quantity headline(Node headline) {
        return new Quantity(
                headline.get("name").text(),
                headline.get("label").text(),
                headline.get("unit").textOr(""),
                headline.get("higher_is_faster").flag() ? Faster.HIGHER : Faster.LOWER,
                headline.get("deciding").flag(),
                headline.get("observations").list().stream()
                        .map(o -> new Observation(
                                o.get(0).text(), o.get(1).text(), o.get(2).number(), positive(o.get(3))))
                        .toList(),
                Optional.of(headline.get("known_noise"))
                        .filter(Node::present)
                        .map(noise -> new Noise(
                                amount(noise.get("sd")),
                                positive(noise.get("degrees_of_freedom")),
                                noise.get("source").text())),
                headline.get("noisy_as").textOr(""),
                rounding(headline));
    }

    private static Finding warning(Node warning) {
        return new Finding(
                warning.get("id").text(),
                warning.get("severity").text().equals("serious") ? Finding.Severity.SERIOUS : Finding.Severity.WARNING,
                warning.get("title").text(),
                "The report in the run's own folder has the details.");
    }

    private static Map<String, Fact> facts(Node byBasis) {
        Map<String, Fact> facts = new TreeMap<>();
        byBasis.members().forEach((word, group) -> {
            Optional<Fact.Basis> basis = Stream.of(Fact.Basis.values())
                    .filter(known -> known.toString().equals(word))
                    .findFirst();
            group.require(basis.isPresent(), "named measured, stated, inferred or assumed");
            group.members().forEach((name, value) -> facts.put(name, new Fact(value.text(), basis.orElseThrow())));
        });
        return facts;
    }

    private static double limit(Node number) {
        return number.textOr("").equals("inf") ? Double.POSITIVE_INFINITY : amount(number);
    }

    private static double rounding(Node owner) {
        return owner.get("rounding").present() ? amount(owner.get("rounding")) : 0;
    }

    private static double amount(Node number) {
        number.require(!(number.numberOrNaN() < 0), "0 or more");
        return number.numberOrNaN();
    }

    private static double positive(Node number) {
        number.require(number.number() > 0, "above 0");
        return number.number();
    }
}
