package repro.format.serving;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.audit.Claims;
import repro.audit.JsonValues;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Source;
import repro.check.Caveat;
import repro.check.Warning;
import repro.format.command.ServeCommand;
import repro.format.reading.Benchmark;
import repro.format.reading.StatedFigures;
import repro.format.reading.Workloads;
import repro.result.Fact.Basis;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Format;
import repro.study.Reading;
import repro.workload.Flag;

/** The lines that SGLang's {@code bench_serving} appends, with or without --output-details. */
public final class SgLangBench implements Format {
    private static final String RANGE_RATIO = "sglang-random-range-ratio";
    private static final String LIMITS = "goodput_slos_ms";
    private static final String RETOKENIZED = "total_output_tokens_retokenized";

    /** For a server that does not report its command: those of its some 300 settings that bear most on its speed. */
    private static final List<String> SERVER_FLAGS = List.of(
            "tp_size",
            "dp_size",
            "attn_dp_size",
            "pp_size",
            "ep_size",
            "dtype",
            "quantization",
            "kv_cache_dtype",
            "attention_backend",
            "chunked_prefill_size",
            "max_running_requests",
            "mem_fraction_static",
            "context_length",
            "max_total_tokens",
            "schedule_policy",
            "speculative_algorithm",
            "speculative_draft_model_path",
            "speculative_eagle_topk",
            "speculative_num_steps",
            "speculative_num_draft_tokens",
            "disable_radix_cache",
            "disable_cuda_graph",
            "enable_torch_compile",
            "enable_dp_attention");

    @Override
    public String name() {
        return "sglang";
    }

    @Override
    public Fit fit(Source source) {
        return ServingResult.fit(source, SgLangBench::wrote, Fit.EXACT);
    }

    static boolean wrote(Node result) {
        return result.get(RETOKENIZED).exists()
                || result.get("median_e2e_latency_ms").exists();
    }

    @Override
    public Reading read(Source source) {
        return ServingResult.reading(
                source,
                "SGLang bench_serving",
                "Its TPOT is our time per output token. Its ITL is the gap between chunks, pooled over all requests; against SGLang's own API it"
                        + " spreads a chunk's gap over the chunk's tokens. Without --output-details, the file does not say how many requests failed.",
                (result, claims) -> wrote(result) ? entry(result, claims) : VllmBench.entry(result, claims));
    }

    private static Benchmark entry(Node result, Claims claims) {
        ServingResult serving = new ServingResult(result);
        serving.stated().put(StatedFigures.CONCURRENCY, result.get("concurrency"), 1);
        Stream.of(
                        "server_info",
                        LIMITS,
                        "random_input_len",
                        "random_output_len",
                        "random_range_ratio",
                        "sharegpt_output_len")
                .forEach(setting -> claims.exempt(result.get(setting)));
        StatedFigures stated = serving.stated();
        Workload workload = workload(serving.load(), result);
        List<Caveat> findings = new ArrayList<>(
                uncountedTokens(stated.value(Run.OUTPUT_TOKENS), JsonValues.number(result.get(RETOKENIZED))));
        double completed = stated.value(Run.COMPLETED);
        if (JsonValues.number(workload.setting(RANGE_RATIO)) < 0.8 && completed > 0) {
            findings.add(Warning.SHORTER_THAN_NAMED.of(
                    "It names %s, but SGLang draws each length between the range ratio (%s) times that and all of it. The means are %.0f in and %.0f out.",
                    workload.lengths(),
                    workload.setting(RANGE_RATIO),
                    stated.value(Run.INPUT_TOKENS) / completed,
                    stated.value(Run.OUTPUT_TOKENS) / completed));
        }
        return serving.read(claims, workload, setup(result), false, findings);
    }

    private static Workload workload(Workload load, Node result) {
        String dataset = result.get("dataset_name").textOr("");
        Workload workload = load.stated(Workload.TOOL, "sglang")
                .stated(Workload.DATASET, dataset)
                .stated("sglang-backend", result.get("backend").textOr(""))
                .stated(
                        Flag.GOODPUT.key(),
                        result.get(LIMITS).members().entrySet().stream()
                                .map(limit -> Fmt.line(limit.getKey() + ":" + JsonValues.text(limit.getValue())))
                                .collect(Collectors.joining(" ")));
        // It saves the lengths of every dataset, used or not.
        if (!dataset.startsWith(Workloads.RANDOM)) {
            return workload.stated(
                    "sharegpt-output-len",
                    dataset.equals("sharegpt") ? JsonValues.text(result.get("sharegpt_output_len")) : "");
        }
        return Workloads.random(
                        workload,
                        JsonValues.number(result.get("random_input_len")),
                        JsonValues.number(result.get("random_output_len")),
                        Basis.STATED)
                .stated(RANGE_RATIO, JsonValues.text(result.get("random_range_ratio")));
    }

    private static Setup setup(Node result) {
        // A server that splits prefill from decode reports each of its workers.
        Node server = JsonValues.first(result, "/server_info/decode/0", "/server_info");
        String version = server.get("version").textOr("");
        String backend = result.get("backend").textOr("").replaceFirst("-(oai|native|chat).*", "");
        return Setup.UNKNOWN
                .stated(
                        Setup.MODEL,
                        JsonValues.first(server, "/model_path", "/served_model_name")
                                .textOr(result.get("model").textOr("")))
                .with(Setup.ENGINE, backend, Basis.INFERRED)
                .stated(Setup.ENGINE, version.isEmpty() ? "" : "sglang " + version)
                .stated(Setup.ENGINE_FLAGS, ServeCommand.flags(words(server)))
                .stated("tag", result.get("tag").textOr(""));
    }

    private static List<String> words(Node server) {
        String command = server.get("launch_command").textOr("").strip();
        if (command.startsWith("-")) {
            // It joins its arguments with spaces and no quotes, so a value in JSON lasts until the next flag.
            return Stream.of(command.split("\\s+(?=--[a-z])", -1))
                    .flatMap(flag -> Stream.of(flag.split(
                            "\\s+", flag.matches("(?s)[\\w-]+=.*") ? 1 : flag.matches("(?s)\\S+\\s+[{\\[].*") ? 2 : 0)))
                    .toList();
        }
        return SERVER_FLAGS.stream()
                .filter(flag -> !JsonValues.text(server.get(flag)).matches("|false|auto"))
                .flatMap(flag -> Stream.of("--" + flag.replace('_', '-'), JsonValues.text(server.get(flag)))
                        .limit(server.get(flag).json().isBoolean() ? 1 : 2))
                .toList();
    }

    /** Where the server reports no usage, the tool counts the tokens that it asked for, whatever came. */
    public static List<Caveat> uncountedTokens(double counted, double retokenized) {
        // Tokenizing a text again loses special tokens and merges others, so a small shortfall is normal.
        return retokenized < 0.8 * counted
                ? List.of(Warning.TOKENS_NOT_IN_TEXT.of(
                        "Its throughput counts %s output tokens, but the text that it received has %s, or %s of them. The rest were special tokens or"
                                + " reasoning that it did not keep, or were asked for and never came.",
                        Fmt.number(counted), Fmt.number(retokenized), Fmt.percent(retokenized / counted)))
                : List.of();
    }
}
