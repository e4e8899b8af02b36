package repro.suite.qwen;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.IntStream;
import repro.base.Clock;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Sha256;
import repro.client.Completion;
import repro.client.HttpCall;
import repro.engine.TextApi;
import repro.runner.Driver;
import repro.runner.MeasuredEngine;
import repro.runner.Plan;
import repro.runner.Runner;
import repro.runner.Unit;
import repro.workload.Schedule;

/** Sends the prompts as the publisher did, and logs each answer as a row of theirs. */
final class QwenReplay {
    static final int SEED = 1;
    private static final int PREVIEW_CHARACTERS = 320;
    /** For the plan's estimate only: a laptop with the small model, or a GPU with the large one. */
    private static final double ASSUMED_TOKENS_PER_S = 45;

    private QwenReplay() {}

    static List<Unit> units(Plan plan) {
        double seconds = prompts(plan).prompts().size() * (1 + maxTokens(plan) / ASSUMED_TOKENS_PER_S);
        return Unit.repeats(plan, "pass", seconds, 1, (runner, _) -> pass(runner));
    }

    private static void pass(Runner runner) {
        Plan plan = runner.plan();
        MeasuredEngine measured = runner.measuredEngine();
        TextApi api = measured.text(
                TextApi.Route.CHAT, requestExtra(plan).put("top_p", 1).put("seed", SEED));
        Prompts suite = prompts(plan);
        boolean absentIsZero = measured.engine().omitsZeroCachedTokens();
        List<HttpCall> calls = IntStream.range(0, suite.prompts().size())
                .mapToObj(i -> api.request(suite.prompts().get(i).prompt(), maxTokens(plan))
                        .withId(Fmt.of(
                                "bench-%s-%02d-%s",
                                suite.suiteId(), i, suite.prompts().get(i).id())))
                .toList();
        double epochAtZeroS = System.currentTimeMillis() / 1e3 - Clock.now();
        Driver driver = new Driver(
                runner, measured.engine(), "", Schedule.at(new double[calls.size()], 1), calls::get, (i, answer, _) -> {
                    Prompts.Question prompt = suite.prompts().get(i);
                    ObjectNode row = Json.object()
                            .put("prompt_index", i)
                            .put("prompt_id", prompt.id())
                            .put("prompt_sha256", Sha256.of(prompt.prompt()));
                    if (answer.ok()) {
                        runner.log(
                                "row",
                                raw(
                                        row.put("request_id", calls.get(i).id().orElseThrow()),
                                        answer,
                                        epochAtZeroS + answer.sentS(),
                                        absentIsZero));
                    } else {
                        measured.engine().checkSurvived();
                        runner.log("failure", row.put("error", answer.error()));
                    }
                });
        runner.measure("prompts", measured, driver::play);
    }

    private static ObjectNode raw(ObjectNode row, Completion answer, double startEpochS, boolean absentIsZero) {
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
                    case CHUNKS -> QwenRow.BY_CHUNK;
                });
        if (answer.buffered()) {
            row.put(QwenRow.BUFFERED, true);
        }
        if (byChunk) {
            row.put(QwenRow.BY_FINAL_COUNT, true);
        }
        if (answer.count().streamed() != answer.tokens()) {
            row.put(QwenRow.STREAMED, answer.count().streamed());
        }
        ObjectNode usage = row.putObject("usage").put("completion_tokens", answer.tokens());
        if (answer.promptTokens() != null) {
            usage.put("prompt_tokens", answer.promptTokens())
                    .put("total_tokens", answer.promptTokens() + answer.tokens());
        }
        if (answer.cachedTokens() != null || (absentIsZero && answer.promptTokens() != null)) {
            usage.putObject("prompt_tokens_details").put("cached_tokens", requireNonNullElse(answer.cachedTokens(), 0));
        }
        row.set("chunk_offsets_s", Json.tree(answer.chunkOffsetsS()));
        return row.set("token_id_offsets_s", Json.tree(byChunk ? new double[0] : answer.tokenOffsetsS()));
    }

    static ObjectNode requestExtra(Plan plan) {
        ObjectNode extra = Json.object();
        extra.putObject("chat_template_kwargs").put("enable_thinking", false);
        return plan.quick() ? extra.put("ignore_eos", true) : extra;
    }

    static Prompts prompts(Plan plan) {
        return plan.work().get("prompts").as(Prompts.class);
    }

    static int maxTokens(Plan plan) {
        return plan.work().get("max_tokens").integer();
    }
}
