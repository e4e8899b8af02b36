package repro.suite.qwen;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.IntStream;
import repro.base.Clock;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Node;
import repro.base.Sha256;
import repro.client.Completion;
import repro.client.Request;
import repro.engine.TextApi;
import repro.run.Bench;
import repro.run.Plan;
import repro.run.Provenance;
import repro.run.Station;
import repro.run.Unit;
import repro.run.UnitLog;

/** Sends the prompts as the publisher did, and writes what came back in the publisher's format. */
final class QwenReplay {
    private static final int SEED = 1;
    private static final int PREVIEW_CHARACTERS = 320;
    /** For the plan's estimate only: a laptop with the small model, or a GPU with the large one. */
    private static final double ASSUMED_TOKENS_PER_S = 45;

    private QwenReplay() {}

    static List<Unit> units(Plan plan) {
        double seconds = prompts(plan).prompts().size() * (1 + maxTokens(plan) / ASSUMED_TOKENS_PER_S);
        return IntStream.rangeClosed(1, plan.work().get("repeats").integer())
                .mapToObj(n -> new Unit("pass " + n, "pass " + n, seconds, 1, QwenReplay::pass))
                .toList();
    }

    private static void pass(Bench bench) {
        Plan plan = bench.plan();
        Station station = bench.station();
        TextApi api = station.text(TextApi.Route.CHAT);
        Prompts suite = prompts(plan);
        ObjectNode extra = requestExtra(plan).put("top_p", 1).put("seed", SEED);
        bench.measure("prompts", station, () -> {
            for (int i = 0; i < suite.prompts().size(); i++) {
                Prompts.Prompt prompt = suite.prompts().get(i);
                bench.status("prompt %d of %d", i + 1, suite.prompts().size());
                Request request = api.request(prompt.prompt(), maxTokens(plan), extra)
                        .withId(Fmt.of("bench-%s-%02d-%s", suite.suiteId(), i, prompt.id()));
                double epochAtZeroS = System.currentTimeMillis() / 1e3 - Clock.now();
                Completion answer = api.complete(request, plan.requestLimitS());
                ObjectNode row = Json.object()
                        .put("prompt_index", i)
                        .put("prompt_id", prompt.id())
                        .put("prompt_sha256", Sha256.of(prompt.prompt()));
                if (answer.ok()) {
                    bench.log(
                            "row",
                            raw(
                                    row.put("request_id", request.id().orElseThrow()),
                                    answer,
                                    epochAtZeroS + answer.sentS()));
                } else {
                    station.engine().checkSurvived();
                    bench.log("failure", row.put("error", answer.error()));
                }
            }
        });
    }

    private static ObjectNode raw(ObjectNode row, Completion answer, double startEpochS) {
        boolean byChunk = answer.timing() == Completion.Timing.CHUNKS;
        row.put("request_started_epoch_s", startEpochS).put("request_ended_epoch_s", startEpochS + answer.elapsedS());
        row.set("first_text_epoch_s", Json.tree(startEpochS + answer.ttftS()));
        row.put("elapsed_s", answer.elapsedS())
                .put("response_id_first", answer.responseId())
                .put("prompt_tokens", answer.promptTokens());
        row.put("content_delta_count", answer.chunkOffsetsS().length - answer.reasoningChunks())
                .put("reasoning_delta_count", answer.reasoningChunks());
        row.put("sha256", Sha256.of(answer.text())).put("text", answer.text());
        row.put(
                "text_preview",
                Character.codePointCount(answer.text(), 0, answer.text().length()) <= PREVIEW_CHARACTERS
                        ? answer.text()
                        : answer.text().substring(0, answer.text().offsetByCodePoints(0, PREVIEW_CHARACTERS)));
        row.putArray("finish_reasons").add(answer.finishReason());
        row.put(
                "token_timing_source",
                switch (answer.timing()) {
                    case TOKEN_IDS -> "openai_stream_token_ids_chunk_timestamp";
                    case RUNNING_COUNT -> "openai_stream_running_count_chunk_timestamp";
                    case CHUNKS -> Row.BY_CHUNK;
                });
        ObjectNode usage = row.putObject("usage").put("completion_tokens", answer.tokens());
        if (answer.promptTokens() != null) {
            usage.put("prompt_tokens", answer.promptTokens())
                    .put("total_tokens", answer.promptTokens() + answer.tokens());
        }
        if (answer.cachedTokens() != null) {
            usage.putObject("prompt_tokens_details").put("cached_tokens", answer.cachedTokens());
        }
        row.set("chunk_offsets_s", Json.tree(answer.chunkOffsetsS()));
        return row.set("token_id_offsets_s", Json.tree(byChunk ? new double[0] : answer.tokenOffsetsS()));
    }

    static ObjectNode fold(Plan plan, UnitLog log) {
        ObjectNode record = Json.object();
        List<ObjectNode> rows = log.rows("row").stream().map(UnitLog::content).toList();
        record.set("rows", Json.tree(rows));
        Derived derived = Derived.of(new Node("the journal", "", record));
        for (int i = 0; i < rows.size(); i++) {
            rows.get(i).setAll((ObjectNode) Json.tree(derived.row(derived.rows().get(i))));
        }
        ObjectNode identity = record.putObject("run_identity")
                .put("api_mode", "chat")
                .put(
                        "base_url",
                        plan.engine().launched() ? "launched" : plan.engine().target());
        identity.put("created_at_utc", log.row("begin").get("started").text())
                .put("model", Provenance.fact(List.of(log), "model"));
        identity.put("max_tokens", maxTokens(plan))
                .put("seed", SEED)
                .put("prompt_count", rows.size())
                .set("request_extra", requestExtra(plan));
        identity.putObject("suite").put("suite_id", prompts(plan).suiteId());
        record.set("summary", Json.tree(derived.summaries()));
        record.set("prompt_sha256s", Json.tree(derived.hashes("prompt_sha256")));
        record.set("output_sha256s", Json.tree(derived.hashes("sha256")));
        boolean passed = derived.gateFailures().isEmpty() && log.rows("failure").isEmpty();
        record.set(
                "realistic_final_gate",
                ((ObjectNode) Json.tree(derived.gate())).put("passed", passed).put("metric_tokens", derived.window()));
        record.set("fresh_response_validity", ((ObjectNode) Json.tree(derived.validity())).put("valid", passed));
        ObjectNode repro = Provenance.attach(record, plan, List.of(log));
        repro.set(
                "failures",
                Json.tree(log.rows("failure").stream().map(UnitLog::content).toList()));
        if (prompts(plan).arePublished()) {
            List<String> published = Prompts.publishedHashes("output_sha256s");
            repro.put(
                    "same_text_as_published",
                    rows.stream()
                            .filter(row -> published.contains(row.get("sha256").asText()))
                            .count());
        }
        return record;
    }

    private static ObjectNode requestExtra(Plan plan) {
        ObjectNode extra = Json.object();
        extra.putObject("chat_template_kwargs").put("enable_thinking", false);
        return plan.quick() ? extra.put("ignore_eos", true) : extra;
    }

    private static Prompts prompts(Plan plan) {
        return plan.work().get("prompts").as(Prompts.class);
    }

    private static int maxTokens(Plan plan) {
        return plan.work().get("max_tokens").integer();
    }
}
