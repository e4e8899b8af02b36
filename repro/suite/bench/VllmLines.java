package repro.suite.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Disk;
import repro.base.Json;
import repro.result.Metric;
import repro.result.Request;
import repro.result.Run;
import repro.workload.Flag;
import repro.workload.PointSettings;

/**
 * Writes each run as one line in the shape of {@code vllm bench serve --save-detailed --append-result}, for scripts that
 * read such files. The file follows vLLM's definitions, so that it agrees with itself: a request ends with its last
 * token, and a failed one stays in the arrays with no length.
 */
final class VllmLines {
    static final String FILE = "vllm.jsonl";

    /** The flags that shape the requests and hold no path. */
    private static final String METADATA =
            "dataset-name|(random|sharegpt|custom|timed-trace)-.*|ignore-eos|temperature|top-[pk]|min-p|.*-penalty|logprobs|num-warmups"
                    + "|extra-body|goodput|vllm-release|skip-chat-template|disable-shuffle|no-oversample|no-self-timed";

    private static final DateTimeFormatter DATE =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private VllmLines() {}

    static void write(Path folder, List<BenchRecord> records) {
        PointSettings first = records.getFirst().runs().getFirst().point();
        if (first.conversations() || first.format().speech()) {
            // That shape has a place for neither, and would pass them off as requests for text that stand alone.
            return;
        }
        Disk.replace(folder.resolve(FILE), temporary -> {
            ObjectWriter writer = Json.MAPPER
                    .writer()
                    .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
            try (BufferedWriter out = Files.newBufferedWriter(temporary, UTF_8)) {
                for (BenchRecord record : records) {
                    for (BenchRun run : record.runs()) {
                        // vLLM's shape has no way to say that a count is in doubt.
                        if (!Double.isNaN(run.figures().value(Run.OUTPUT_TOKENS))) {
                            writer.writeValue(out, line(record, run));
                            out.write('\n');
                        }
                    }
                }
            }
        });
    }

    private static ObjectNode line(BenchRecord record, BenchRun run) {
        ObjectNode line = header(record, run);
        Run figures = run.figures();
        double durationS = figures.value(Run.DURATION);
        line.put(Run.DURATION, durationS);
        Stream.of(Run.COMPLETED, Run.FAILED, Run.INPUT_TOKENS, Run.OUTPUT_TOKENS)
                .forEach(key -> line.put(key, (long) figures.value(key)));
        line.put("request_throughput", figures.value(Run.COMPLETED) / durationS);
        line.set("request_goodput", Json.tree(figures.value(Metric.GOODPUT)));
        line.put("output_throughput", figures.value(Run.OUTPUT_TOKENS) / durationS);
        line.put(
                "total_token_throughput",
                (figures.value(Run.INPUT_TOKENS) + figures.value(Run.OUTPUT_TOKENS)) / durationS);
        List<Request> requests = IntStream.range(0, run.requests().size())
                .mapToObj(i -> asVllmTimesIt(
                        run.requests().get(i),
                        run.row(i).get("unshown_chunks").json().asInt()))
                .toList();
        double startS = run.node().get("start_t").number();
        column(line, "input_lens", requests, request -> (long) request.tokens().input());
        column(
                line,
                "output_lens",
                requests,
                request -> request.ok() ? (long) request.tokens().output() : 0L);
        column(
                line,
                "ttfts",
                requests,
                request -> request.ok() ? request.times().firstTokenS() : 0.0);
        column(
                line,
                "itls",
                requests,
                request -> Arrays.stream(request.gapsMs()).map(ms -> ms / 1e3).toArray());
        column(
                line,
                "latencies",
                requests,
                request -> request.ok() ? request.times().doneS() : 0.0);
        column(line, "start_times", requests, request -> startS + request.send().sentS());
        column(line, "queue_times", requests, request -> request.send().queuedS());
        column(
                line,
                "generated_texts",
                IntStream.range(0, requests.size()).boxed().toList(),
                i -> run.row(i).get("text").textOr(""));
        column(line, "errors", requests, Request::error);
        peaks(line, requests.stream().filter(Request::ok).toList());
        for (Metric metric : Metric.TIMES) {
            TimeCounts counts = TimeCounts.of(metric, requests);
            Stream.concat(Stream.of("std"), run.statistics().stream()).forEach(statistic -> {
                double value = metric == Metric.TPOT
                        ? Stats.named(statistic, Stats.of(requests, VllmLines::tpotMs))
                        : counts.named(statistic);
                line.put(metric.key(statistic), Double.isNaN(value) ? 0 : value);
            });
        }
        return line;
    }

    private static ObjectNode header(BenchRecord record, BenchRun run) {
        PointSettings point = run.point();
        String backend = point.text(Flag.BACKEND);
        ObjectNode line = Json.object()
                .put("date", DATE.format(Instant.parse(record.started(run))))
                .put("endpoint_type", backend)
                .put("backend", backend)
                .put("label", record.varied().isEmpty() ? null : record.varied())
                .put("model_id", record.setup().model().name().value())
                .put("tokenizer_id", run.node().get("tokenizer").text())
                .put("num_prompts", run.requests().size());
        // These are what vLLM's --metadata would add, so that an audit or a rerun need not guess them.
        line.put("seed", point.seed());
        point.describe().settings().forEach((flag, fact) -> {
            if (flag.matches(METADATA)) {
                line.put(flag.replace('-', '_'), fact.value());
            }
        });
        double rate = point.load().rate();
        double burstiness = point.load().burstiness();
        line.set("request_rate", Json.tree(Double.isInfinite(rate) ? "inf" : rate));
        line.set("burstiness", Json.tree(Double.isInfinite(burstiness) ? "inf" : burstiness));
        line.put(
                "max_concurrency",
                point.load().maxConcurrency().stream().boxed().findFirst().orElse(null));
        point.load()
                .ramp()
                .ifPresent(ramp -> line.put("ramp_up_strategy", point.text(Flag.RAMP_UP_STRATEGY))
                        .put("ramp_up_start_rps", ramp.startRps())
                        .put("ramp_up_end_rps", ramp.endRps()));
        return line;
    }

    /** Unlike us, vLLM counts an answer whose tokens all came at once, as 0. */
    private static double tpotMs(Request request) {
        return request.tokens().output() > 1
                ? (request.latencyMs() - request.ttftMs()) / (request.tokens().output() - 1)
                : Double.NaN;
    }

    /** From the first chunk that vLLM would time to the last. A buffered answer has none, and so all of it counts as having come at its end. */
    private static Request asVllmTimesIt(Request request, int unshownChunks) {
        double[] all = request.times().chunksS();
        double[] chunksS =
                unshownChunks <= 0 ? all : Arrays.copyOfRange(all, Math.min(unshownChunks, all.length), all.length);
        double[] known = chunksS.length == 0 ? new double[] {request.times().doneS()} : chunksS;
        return new Request(
                request.status(),
                request.error(),
                request.send(),
                Request.Times.ofChunks(known, known[known.length - 1]),
                request.tokens());
    }

    /** vLLM counts the chunks, and the requests that were open, in each whole second after the first send. */
    private static void peaks(ObjectNode line, List<Request> completed) {
        double firstS = Stats.min(Stats.of(completed, request -> request.send().sentS()));
        Map<Long, Integer> chunks = new HashMap<>();
        Map<Long, Integer> open = new HashMap<>();
        for (Request request : completed) {
            double sentS = request.send().sentS() - firstS;
            Arrays.stream(request.times().chunksS())
                    .forEach(offsetS -> chunks.merge((long) (sentS + offsetS), 1, Integer::sum));
            LongStream.rangeClosed((long) sentS, (long) (sentS + request.times().doneS()))
                    .forEach(second -> open.merge(second, 1, Integer::sum));
        }
        line.put("max_output_tokens_per_s", (double) chunks.values().stream().reduce(0, Math::max));
        line.put("max_concurrent_requests", open.values().stream().reduce(0, Math::max));
    }

    /** Each value is worked out as it is written. */
    private static <T> void column(ObjectNode line, String key, List<T> rows, Function<T, Object> value) {
        line.putPOJO(key, rows.stream().map(value).iterator());
    }
}
