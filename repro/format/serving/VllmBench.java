package repro.format.serving;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import repro.audit.Claims;
import repro.audit.JsonValues;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Secrets;
import repro.base.Source;
import repro.format.reading.Benchmark;
import repro.format.reading.StatedFigures;
import repro.format.reading.Workloads;
import repro.result.Fact.Basis;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Format;
import repro.study.Reading;

/** The results of {@code vllm bench serve}, of the script before it, and of InferenceX's fork: one, lines, or a list. */
public final class VllmBench implements Format {
    static final String GLOSSARY =
            "Its TPOT is our time per output token. Its ITL is the gap between chunks, pooled over all requests, which is another thing when a chunk holds several tokens.";

    /** Members that go into the workload or the set-up by themselves, or that say nothing of either. */
    private static final Set<String> OWN = Set.of(
            "model_id", "tokenizer_id", "endpoint_type", "num_prompts", "request_rate", "max_concurrency", "best_of");

    /** The flags that describe the traffic. The tool saves a few; a sweep or --metadata adds the others. */
    private static final String FLAGS =
            "backend|burstiness|seed|dataset-(name|path)|ignore-eos|temperature|top-[pk]|min-p|.*-penalty|logprobs|num-warmups|extra-body|goodput|vllm-release"
                    + "|ramp-up-.*|(random|sonnet|sharegpt|custom|hf|prefix-repetition)-.*|skip-chat-template|disable-shuffle|no-oversample|timed-trace-.*|no-self-timed";

    /** The day on which vLLM's source stopped sending temperature 0. A file with no count of failures is older too. */
    private static final String GREEDY_UNTIL = "20260120";

    /** A total divides evenly by chance once in as many tries as there are requests, so a few show nothing. */
    private static final int ENOUGH_TO_INFER = 8;

    @Override
    public String name() {
        return "vllm";
    }

    @Override
    public Fit fit(Source source) {
        return ServingResult.fit(source, result -> !SgLangBench.wrote(result), Fit.GOOD);
    }

    @Override
    public Reading read(Source source) {
        return ServingResult.reading(source, "vllm bench serve", GLOSSARY, VllmBench::entry);
    }

    static Benchmark entry(Node result, Claims claims) {
        ServingResult serving = new ServingResult(result);
        Workload workload =
                serving.load().stated("tokenizer", result.get("tokenizer_id").textOr(""));
        Map<String, Node> metadata = new LinkedHashMap<>();
        for (Map.Entry<String, Node> member : result.members().entrySet()) {
            String flag = member.getKey().replace('_', '-').replaceFirst("^--", "");
            if (flag.matches(FLAGS)) {
                workload = workload.stated(flag, Secrets.hide(Fmt.line(JsonValues.text(member.getValue()))));
                claims.exempt(member.getValue());
            } else if (!OWN.contains(member.getKey())
                    && ServingResult.key(member.getKey()).isEmpty()) {
                metadata.put(member.getKey(), member.getValue());
            }
        }
        String date = result.get("date").textOr("").replace("-", "");
        if (!result.get(Run.FAILED).exists() || (date.matches("20\\d{6}.*") && date.compareTo(GREEDY_UNTIL) < 0)) {
            workload = Workloads.greedy(workload);
        }
        Setup setup =
                Metadata.of(metadata).stated(Setup.MODEL, result.get("model_id").textOr(""));
        return serving.read(claims, withLengths(workload, serving.stated()), setup, true, List.of());
    }

    /** The file does not name its dataset, but totals that divide evenly show prompts and answers of one length. */
    private static Workload withLengths(Workload workload, StatedFigures stated) {
        double completed = stated.value(Run.COMPLETED);
        double input = stated.value(Run.INPUT_TOKENS) / completed;
        double output = stated.value(Run.OUTPUT_TOKENS) / completed;
        if (!workload.setting(Workloads.INPUT_LEN).isEmpty()) {
            return workload.withLengths(
                    JsonValues.number(workload.setting(Workloads.INPUT_LEN)),
                    JsonValues.number(workload.setting(Workloads.OUTPUT_LEN)));
        }
        if (!workload.setting(Workload.DATASET).isEmpty()
                || completed < ENOUGH_TO_INFER
                || !(input > 0)
                || input % 1 != 0) {
            return workload;
        }
        Workload random = workload.with(Workload.DATASET, Workloads.RANDOM, Basis.INFERRED)
                .with(Workloads.INPUT_LEN, JsonValues.text(input), Basis.INFERRED);
        return output > 0 && output % 1 == 0
                ? random.with(Workloads.OUTPUT_LEN, JsonValues.text(output), Basis.INFERRED)
                : random;
    }
}
