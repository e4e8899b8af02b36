package repro.suite.bench;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Json;
import repro.base.Progress;
import repro.base.Spool;
import repro.client.HttpCall;
import repro.engine.TextApi;
import repro.runner.MeasuredEngine;
import repro.runner.Runner;
import repro.workload.AnswerTokenizer;
import repro.workload.Flag;
import repro.workload.PointSettings;
import repro.workload.Prompt;
import repro.workload.RequestFormat;
import repro.workload.Requests;
import repro.workload.Tokenizer;
import repro.workload.TokenizerFiles;

/** One run's requests, ready to send. Of each, only its time and its two lengths stay in memory. */
final class PreparedRequests implements AutoCloseable {
    /** More variants than a run of the most repeats and points uses. */
    private static final int RETRY_VARIANTS = 100_000;

    private static final List<Integer> WARM_UP_IDS = List.of(201, 202, 203, 204);

    private final Spool spool = new Spool();
    private final byte[] body;
    private final String path;
    private final Map<String, String> headers;
    private final String idPrefix;
    private final String limitField;
    private final double[] dueS;
    private final int[] promptTokens;
    private final int[] maxTokens;
    private final boolean fullLength;
    private final ObjectNode description;

    private PreparedRequests(
            PointSettings point, Requests requests, TextApi api, String model, ObjectNode description) {
        RequestFormat format = point.format();
        List<Prompt> prompts = requests.prompts();
        path = format.path();
        headers = api.request("", 1).headers();
        idPrefix = point.given(Flag.REQUEST_ID_PREFIX)
                ? point.text(Flag.REQUEST_ID_PREFIX)
                : "bench-" + UUID.randomUUID().toString().substring(0, 8) + "-";
        dueS = requests.dueS();
        promptTokens = prompts.stream().mapToInt(Prompt::tokens).toArray();
        // It holds even where the server refused the field, because the answers are then shorter than the workload's.
        fullLength = format.fields().path("ignore_eos").asBoolean();
        this.description = description;

        limitField = api.request("", 1).limit().field();
        maxTokens = new int[prompts.size()];
        for (Prompt prompt : prompts) {
            HttpCall call = api.request(format.body(model, prompt));
            maxTokens[spool.add(call.body())] = call.limit().tokens();
        }
        body = new byte
                [IntStream.range(0, prompts.size()).map(spool::length).max().orElse(0)];
    }

    /**
     * Makes the prompts, starts the engine if it is not up, and checks that they fit it.
     *
     * @param points all points of the run. The longest is checked as soon as the engine is up, so that a sweep does not
     *     fail at its end
     */
    static PreparedRequests of(
            Runner runner,
            Measurer.Assignment job,
            List<PointSettings> points,
            Map<String, String> headers,
            ContextCheck context) {
        PointSettings point = job.point();
        // A fault in a dataset shows before a slow engine starts, unless only the engine can say which model it has.
        String model = job.engine().recipe().isPresent()
                ? job.engine().model()
                : runner.measuredEngine(job.engine()).engine().model().replaceFirst("^unknown$", "");
        int first = requireNonNullElse(BenchPlan.of(runner.plan()).firstVariant(), 0);
        // What an interrupted try sent may still be in the cache of a server that we did not start afresh.
        int variant = job.variant() + (job.engine().launched() ? 0 : first + runner.earlierTries() * RETRY_VARIANTS);
        runner.status("making the prompts");
        Requests requests;
        Prompt longest;
        TokenizerFiles files;
        try (Tokenizer tokenizer = Tokenizer.open(point, model)) {
            files = tokenizer.files();
            if (files.approximate() && job.variant() == 0) {
                Progress.say(
                        "Warning: the prompts are made with the tokenizer of %s (%s).", files.name(), files.standIn());
            }
            requests = Requests.of(point, tokenizer, variant);
            PointSettings largest = Collections.max(points, Comparator.comparingInt(PreparedRequests::nominalTokens));
            Stream<Prompt> later = job.variant() == 0 && nominalTokens(largest) > nominalTokens(point)
                    ? Requests.of(largest, tokenizer, 0).prompts().stream()
                    : Stream.empty();
            longest = Stream.concat(requests.prompts().stream(), later)
                    .max(Comparator.comparingInt(prompt -> prompt.tokens() + prompt.maxTokens()))
                    .orElseThrow();
        }
        MeasuredEngine measured = runner.measuredEngine(job.engine());
        String name = measured.engine().servedName();
        measured.engine().client().countWith(new AnswerTokenizer(files));
        TextApi api = measured.text(form(point, name, headers, longest.maxTokens()));
        context.require(
                longest,
                files.approximate(),
                measured.engine(),
                api,
                runner.plan().requestLimitS());
        ObjectNode description = Json.object()
                .put("variant", variant)
                .put("offered", requests.prompts().size())
                .put("prompts_sha256", requests.digest())
                .put("repeated_prompts", repeated(requests))
                .put("tokenizer", BenchFold.withoutFolders(files.name()))
                .put("approximate", files.approximate());
        return new PreparedRequests(point, requests, api, name, description);
    }

    /** The length that the flags give a prompt, with its prefix; empty where a file decides it. */
    private static OptionalInt nominalInput(PointSettings point) {
        return point.inputLen().stream()
                .map(tokens -> tokens + prefixTokens(point))
                .findFirst();
    }

    /** The tokens that all prompts of a random dataset are meant to share. */
    static int prefixTokens(PointSettings point) {
        return point.dataset().equals("random")
                ? Integer.parseInt(point.text(Flag.RANDOM_PREFIX_LEN).strip())
                : 0;
    }

    /** Every body is read into the same array, so that long prompts make no garbage. It is good until the next call. */
    HttpCall call(int index) {
        return new HttpCall(
                        path,
                        spool.read(index, body),
                        spool.length(index),
                        headers,
                        new HttpCall.Limit(limitField, maxTokens[index]))
                .withId(idPrefix + index);
    }

    /** When each is due, in seconds from the start. */
    double[] dueS() {
        return dueS;
    }

    /** A prompt's length by our own tokenizer. */
    int promptTokens(int index) {
        return promptTokens[index];
    }

    /** How many tokens an answer must have; NaN if the model is free to stop. */
    double requiredTokens(int index) {
        return fullLength ? maxTokens[index] : Double.NaN;
    }

    /** What the journal keeps about them. */
    ObjectNode describe() {
        return description;
    }

    @Override
    public void close() {
        spool.close();
    }

    /** The fields that the user's flags ask for are never dropped, apart from ignore_eos, which a dataset may imply. */
    private static TextApi.Form form(PointSettings point, String model, Map<String, String> headers, int mostTokens) {
        RequestFormat format = point.format();
        Set<String> required = format.fields()
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(field -> !field.equals("ignore_eos"))
                .collect(Collectors.toSet());
        BiFunction<String, Integer, ObjectNode> body = (text, tokens) -> {
            // The time limit is set for the run's own answers, so the warm-up's is no longer.
            ObjectNode made = format.body(model, new Prompt(text, 0, Math.min(tokens, mostTokens)));
            // Not every server takes token ids, so the warm-up of a trace sends some too.
            return point.dataset().equals("timed_trace") ? made.set("prompt", Json.tree(WARM_UP_IDS)) : made;
        };
        return new TextApi.Form(format.path(), headers, body, required);
    }

    /** How many prompts have the same text as an earlier one, as happens when a file has too few. */
    private static long repeated(Requests requests) {
        long[] hashes = requests.prompts().stream()
                .map(Prompt::text)
                .filter(text -> !text.isEmpty())
                .mapToLong(text -> (long) text.length() << 32 ^ text.hashCode())
                .toArray();
        return hashes.length - Arrays.stream(hashes).distinct().count();
    }

    private static int nominalTokens(PointSettings point) {
        return nominalInput(point).orElse(0) + point.outputLen().orElse(0);
    }
}
