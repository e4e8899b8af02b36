package repro.format.guidellm;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.audit.JsonValues;
import repro.base.Fmt;
import repro.base.Node;
import repro.format.reading.Workloads;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;

/** The workload and set-up of one GuideLLM benchmark. Each schema keeps them in another place. */
record GuideSettings(Node file, Node benchmark) {
    /** A request's arguments are saved as text: JSON in some versions, and Python's own notation in others. */
    private static final Pattern MODEL = Pattern.compile("[\"']model[\"']: ?[\"']([^\"']{1,300})");

    private Node strategy() {
        return JsonValues.first(benchmark, "/config/strategy", "/args/strategy");
    }

    /** Whether its sends had planned times. */
    boolean scheduled() {
        return strategy().get("rate").json().isNumber();
    }

    Setup setup() {
        String model = JsonValues.first(benchmark, "/config/backend/model", "/worker/backend_model")
                .textOr("");
        if (model.isBlank()) {
            model = JsonValues.first(file, "/args/model", "/args/backend_kwargs/model", "/config/spec/backend/model")
                    .textOr("");
        }
        return Setup.UNKNOWN.stated(Setup.MODEL, model.isBlank() ? requestedModel() : model);
    }

    /** The tool asks the server for the model's name when it is given none, and then only its requests hold it. */
    private String requestedModel() {
        Matcher model = MODEL.matcher(
                JsonValues.first(benchmark, "/requests/successful/0/request_args", "/requests/errored/0/request_args")
                        .textOr(""));
        return model.find() ? model.group(1) : "";
    }

    Workload workload(Run run) {
        String kind = strategy().get("type_").textOr("");
        double cap = kind.equals("synchronous")
                ? 1
                : JsonValues.limit(JsonValues.first(strategy(), "/streams", "/max_concurrency"));
        double most = JsonValues.number(benchmark.at("/metrics/request_concurrency/total/max"));
        // A run at a rate has a cap of the tool's own, which is part of its load only if it was reached.
        boolean uncapped = scheduled() && !(most >= cap);
        double unscheduled = Double.isNaN(cap) ? Double.NaN : Double.POSITIVE_INFINITY;
        double seconds = JsonValues.number(JsonValues.first(
                benchmark,
                "/config/constraints/max_duration/args/seconds",
                "/config/constraints/max_seconds/max_duration",
                "/args/max_duration"));
        double count = JsonValues.number(JsonValues.first(
                benchmark,
                "/config/constraints/max_requests/args/count",
                "/config/constraints/max_requests/max_num",
                "/args/max_number"));
        double made = JsonValues.number(JsonValues.first(
                benchmark, "/scheduler_metrics/requests_made/total", "/run_stats/requests_made/total"));
        boolean counted = made >= count || Double.isNaN(seconds);
        Workload workload = Workload.UNKNOWN
                .withLoad(
                        scheduled() ? JsonValues.limit(strategy().get("rate")) : unscheduled,
                        uncapped ? Double.POSITIVE_INFINITY : cap)
                .withCount(counted ? count : Double.NaN)
                .stated(Workload.TOOL, "guidellm")
                .stated(Workloads.DURATION, counted ? "" : JsonValues.text(seconds));
        String route = JsonValues.first(
                        benchmark, "/config/backend/request_format", "/requests/successful/0/request_type")
                .textOr(JsonValues.first(file, "/args/request_format", "/args/request_type")
                        .textOr(""));
        return withData(Workloads.withRoute(Workloads.withArrivals(workload, kind), route), run);
    }

    private Workload withData(Workload workload, Run run) {
        Node data = JsonValues.first(benchmark, "/request_loader/data", "/config/requests/data");
        data = file.at("/args/data").present() || !data.present()
                ? JsonValues.first(file, "/config/spec/data", "/args/data")
                : data;
        // Synthetic data is described by key=value pairs, by JSON, or by either inside a string.
        String text = data.json().toString();
        if (Double.isNaN(setting(text, "prompt_tokens"))) {
            return workload.stated(
                    Workload.DATASET,
                    Fmt.line(JsonValues.first(data, "/0/path", "/0/source", "/0", "")
                            .textOr("")));
        }
        return Workloads.synthetic(
                Workloads.withConversations(workload, setting(text, "turns") > 1)
                        .stated("input-stdev", JsonValues.text(setting(text, "prompt_tokens_stdev")))
                        .stated("output-stdev", JsonValues.text(setting(text, "output_tokens_stdev"))),
                setting(text, "prompt_tokens"),
                setting(text, "output_tokens"),
                run);
    }

    private static double setting(String data, String name) {
        Matcher value = Pattern.compile("(?<!\\w)" + name + "[\\\\\"' ]{0,8}[=:][\\\\\"' ]{0,8}(\\d{1,9})")
                .matcher(data);
        return value.find() ? Double.parseDouble(value.group(1)) : Double.NaN;
    }
}
