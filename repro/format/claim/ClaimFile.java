package repro.format.claim;

import static repro.analysis.Stats.known;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.audit.Digits;
import repro.audit.JsonValues;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Secrets;
import repro.base.Source;
import repro.check.Caveat;
import repro.check.CountChecks;
import repro.check.Warning;
import repro.format.command.BenchFlags;
import repro.format.command.ServeCommand;
import repro.format.command.ShownCommand;
import repro.format.llamabench.LlamaBench;
import repro.format.reading.Benchmark;
import repro.format.reading.LogText;
import repro.format.reading.RepeatGroups;
import repro.format.reading.StatedFigures;
import repro.format.reading.Workloads;
import repro.result.Fact.Basis;
import repro.result.Metric;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Format;
import repro.study.Reading;

/** The figures that a reader typed from a paper or a post, in YAML or JSON. docs/formats.md describes the keys. */
public final class ClaimFile implements Format {
    static final String KIND = "claim file";

    private static final int LIMIT_BYTES = 1 << 20;
    private static final Pattern TOP_KEY = Pattern.compile("(?m)^ {0,8}(points|source|setup|serve|command) ?:");
    private static final Pattern FIGURE = Pattern.compile("(_throughput|_ms|tokens_per_s) ?:");

    @Override
    public String name() {
        return "claim";
    }

    @Override
    public Fit fit(Source source) {
        if (source.isJson()) {
            Node top = source.documents().getFirst();
            long ours =
                    ClaimKeys.TOP.stream().filter(key -> top.get(key).exists()).count();
            if (ours < top.json().size() - 1 || !top.json().isObject()) {
                return Fit.NONE;
            }
            return top.get("points").exists() || top.get("point").exists() ? Fit.GOOD : Fit.WEAK.when(ours > 0);
        }
        // A mistyped file is still taken for one, so that the message can say what is wrong with it.
        String text = LogText.of(source);
        List<String> keys = TOP_KEY.matcher(text)
                .results()
                .map(key -> key.group(1))
                .distinct()
                .toList();
        boolean figures = FIGURE.matcher(text).find();
        return keys.contains("points") ? Fit.GOOD : Fit.WEAK.when(figures && (!keys.isEmpty() || text.length() < 2000));
    }

    @Override
    public Reading read(Source source) {
        Node top = parse(source);
        ClaimKeys.check(top, ClaimKeys.TOP);
        Node points = top.get("points");
        points.require(
                points.json().isArray() && !points.json().isEmpty(),
                "a list of points, such as [{max_concurrency: 1, output_throughput: 95}]");
        Map<String, Caveat> remarks = new LinkedHashMap<>();
        Described shared = new Described(Workload.UNKNOWN, Setup.UNKNOWN).with(top, remarks);
        RepeatGroups runs = new RepeatGroups(source);
        Claims claims = new Claims();
        for (Node point : points.list()) {
            point.require(point.json().isObject(), "keys with values, such as {output_throughput: 95}");
            ClaimKeys.check(point, ClaimKeys.POINT, key -> Metric.ofKey(key).isPresent());
            Described own = shared.with(point, remarks);
            Workload workload = workload(own.workload(), point);
            for (Run run : runs(point, claims)) {
                runs.add(new Benchmark(workload, own.setup(), run, unaccounted(workload, run)), point.pointer());
            }
        }
        return runs.reading(KIND, claims.list(), List.copyOf(remarks.values())).from(text(top.get("source")));
    }

    private static Node parse(Source source) {
        if (source.bytes().length > LIMIT_BYTES) {
            throw Failure.input("%s: larger than a claim file's limit of 1 MiB", source.name());
        }
        return source.isJson() ? source.json() : ClaimYaml.read(source.name(), LogText.of(source));
    }

    /** What the top of the file, or one point, says of the workload and the set-up. */
    private record Described(Workload workload, Setup setup) {
        Described with(Node place, Map<String, Caveat> remarks) {
            Optional<BenchFlags> flags =
                    command(place.get("command"), true, remarks).map(BenchFlags::new);
            Workload load = flags.map(given -> given.workload(Basis.STATED)).orElse(workload);
            ClaimKeys.check(place.get("workload"), ClaimKeys.WORKLOAD);
            for (Map.Entry<String, Node> setting :
                    place.get("workload").members().entrySet()) {
                load = load.stated(setting.getKey(), text(setting.getValue()));
            }
            Setup facts = setup.stated(Setup.MODEL, flags.map(BenchFlags::model).orElse(""))
                    .with(command(place.get("serve"), false, remarks)
                            .map(server -> ServeCommand.setup(server, Basis.STATED))
                            .orElse(Setup.UNKNOWN));
            ClaimKeys.check(place.get("setup"), ClaimKeys.SETUP);
            for (Map.Entry<String, Node> fact : place.get("setup").members().entrySet()) {
                String name = fact.getKey().replace('_', ' ');
                String value = text(fact.getValue());
                facts = facts.stated(
                        name,
                        switch (name) {
                            // A server may be given these, so they are never shortened.
                            case Setup.ENGINE_FLAGS ->
                                Secrets.hide(fact.getValue().textOr("").replaceAll("\\\\?\\p{Cc}+", " "));
                            // An earlier audit wrote llama-bench's libraries here too.
                            case Setup.CPU -> LlamaBench.processor(value);
                            case Setup.PRICE -> {
                                fact.getValue()
                                        .require(
                                                value.isEmpty()
                                                        || Setup.UNKNOWN
                                                                        .stated(name, value)
                                                                        .usdPerHour()
                                                                > 0,
                                                "the dollars that the hardware costs an hour, such as 2.50");
                                yield value;
                            }
                            default -> value;
                        });
            }
            return new Described(load, facts);
        }
    }

    private static Optional<ShownCommand> command(Node line, boolean benchmark, Map<String, Caveat> remarks) {
        if (!line.present()) {
            return Optional.empty();
        }
        String typed = line.text().replaceAll("\\\\\\s", " ").replace('\n', ' ').strip();
        String whole = benchmark ? typed.replaceFirst("^(repro bench |(?=--))", "vllm bench serve ") : typed;
        Optional<ShownCommand> found = ShownCommand.in(whole).stream()
                .filter(command -> command.isBenchmark() == benchmark)
                .findFirst();
        if (found.isEmpty() && !typed.isEmpty()) {
            remarks.put(
                    line.pointer(),
                    Warning.COMMAND_NOT_UNDERSTOOD.of(
                            "Nothing is taken from %s, which is no command of %s with its flags: %s",
                            line.pointer(),
                            benchmark ? "vLLM's or SGLang's benchmark" : "vLLM's, SGLang's or llama.cpp's server",
                            Secrets.hide(Fmt.line(typed))));
        }
        return found;
    }

    private static Workload workload(Workload shared, Node point) {
        Workload workload = new Workload(
                known(size(point.get("request_rate"), true), shared.requestRate()),
                known(size(point.get("max_concurrency"), true), shared.maxConcurrency()),
                known(size(point.get("num_prompts"), false), shared.count()),
                known(size(point.get("input_len"), false), shared.inputLen()),
                known(size(point.get("output_len"), false), shared.outputLen()),
                shared.settings());
        point.get("max_concurrency").require(!(workload.maxConcurrency() % 1 > 0), "a whole number");
        point.get("num_prompts").require(!(workload.count() % 1 > 0), "a whole number");
        // Where the command has a flag for the same thing, the point's value takes its place.
        Map<String, Double> replaced = Map.of(
                "request-rate",
                workload.requestRate(),
                "max-concurrency",
                workload.maxConcurrency(),
                "num-prompts",
                workload.count(),
                Workloads.INPUT_LEN,
                workload.inputLen(),
                Workloads.OUTPUT_LEN,
                workload.outputLen());
        for (Map.Entry<String, Double> flag : replaced.entrySet()) {
            if (!workload.setting(flag.getKey()).isEmpty()) {
                workload = workload.stated(flag.getKey(), JsonValues.text(flag.getValue()));
            }
        }
        String test = text(point.get(Workload.TEST));
        if (test.isEmpty() && point.get(Metric.TOKENS_PER_S.id()).present()) {
            throw Failure.input(
                    "%s: %s has tokens_per_s, which is llama-bench's and needs a test such as tg128; a server's rate is output_throughput",
                    point.file(), point.pointer());
        }
        return workload.stated(Workload.TEST, test);
    }

    private static double size(Node value, boolean mayBeUnlimited) {
        double number = JsonValues.number(value);
        value.require(
                !value.present() || (number > 0 && (mayBeUnlimited || Double.isFinite(number))),
                "one number above 0" + (mayBeUnlimited ? ", or inf" : ""));
        return number;
    }

    /** A list is repeats. A lone figure beside lists belongs to one run, so that it does not seem to have no noise. */
    private static List<Run> runs(Node point, Claims claims) {
        List<Map<String, Node>> repeats = new ArrayList<>();
        point.members().forEach((key, value) -> {
            if (Metric.ofKey(key).isPresent() || ClaimKeys.COUNTS.contains(key)) {
                List<Node> values = value.json().isArray() ? value.list() : List.of(value);
                for (int i = 0; i < values.size(); i++) {
                    if (i == repeats.size()) {
                        repeats.add(new TreeMap<>());
                    }
                    repeats.get(i).put(key, values.get(i));
                }
            }
        });
        point.require(!repeats.isEmpty(), "a point with a figure, such as output_throughput or median_ttft_ms");
        return repeats.stream().map(figures -> run(figures, claims)).toList();
    }

    private static Run run(Map<String, Node> figures, Claims claims) {
        Map<String, Double> values = new TreeMap<>();
        // Typed figures are rounded in unknown ways, so a rate against its totals is a finding and no mismatch.
        StatedFigures stated = new StatedFigures(0);
        figures.forEach((key, figure) -> {
            double value = JsonValues.number(figure);
            figure.require(
                    !figure.present() || (value >= 0 && Double.isFinite(value)),
                    "a number of 0 or more, with no unit and no comma");
            String ours = key.replaceFirst("^p50_", "median_");
            values.put(ours, value);
            if (!ClaimKeys.COUNTS.contains(key)) {
                stated.put(key, figure, 1);
                values.put(Run.ROUNDING_OF + ours, value > 0 ? Digits.half(figure) : Double.NaN);
            }
        });
        stated.check(claims);
        return Run.ofSummary(values, 0);
    }

    private static String text(Node value) {
        value.require(!value.json().isContainerNode(), "a text or a number");
        return Secrets.hide(Fmt.line(JsonValues.text(value)));
    }

    /** A claim that names no failure says that there was none. */
    private static List<Caveat> unaccounted(Workload workload, Run run) {
        return CountChecks.accounted(workload, run.value(Run.COMPLETED), Stats.sum(run.value(Run.FAILED))).stream()
                .toList();
    }
}
