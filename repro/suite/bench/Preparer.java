package repro.suite.bench;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Progress;
import repro.engine.Engine;
import repro.engine.TextApi;
import repro.engine.speech.SpeechApi;
import repro.runner.MeasuredEngine;
import repro.runner.Runner;
import repro.workload.AnswerTokenizer;
import repro.workload.Conversation;
import repro.workload.Flag;
import repro.workload.PointSettings;
import repro.workload.Prompt;
import repro.workload.RequestFormat;
import repro.workload.Requests;
import repro.workload.Tokenizer;
import repro.workload.TokenizerFiles;

/** Makes the prompts of a run, starts its engine if that is not up, and checks that they fit it. */
final class Preparer {
    /** More variants than a run of the most repeats and points uses. */
    private static final int RETRY_VARIANTS = 100_000;

    private static final List<Integer> WARM_UP_IDS = List.of(201, 202, 203, 204);

    private final BenchPlan bench;
    private final Map<String, String> headers;
    private final ContextCheck context = new ContextCheck();

    Preparer(BenchPlan bench, Map<String, String> headers) {
        this.bench = bench;
        this.headers = headers;
    }

    Prepared prepare(Runner runner, Measurer.Assignment job) {
        if (!headers.keySet().containsAll(bench.headerNames())) {
            throw Failure.input(
                    "this run sends the header %s, whose value was not saved; give it again with --header KEY=VALUE",
                    String.join(" and ", bench.headerNames()));
        }
        // What an interrupted try sent may still be in the cache of a server that we did not start afresh.
        int variant = job.variant()
                + (job.engine().launched()
                        ? 0
                        : requireNonNullElse(bench.firstVariant(), 0) + runner.earlierTries() * RETRY_VARIANTS);
        try (var _ = Progress.stage("Making the prompts")) {
            return job.point().format().speech() ? speech(runner, job) : text(runner, job, variant);
        }
    }

    private Prepared speech(Runner runner, Measurer.Assignment job) {
        Requests requests = Requests.of(job.point(), job.engine().model());
        Engine engine = runner.measuredEngine(job.engine()).engine();
        RequestFormat format = job.point().format();
        SpeechApi api = runner.measuredEngine(job.engine())
                .speech(
                        new SpeechApi.Form(
                                format.path(), headers, format.modelName(engine.servedName()), format.fields()),
                        format.sampleRate());
        boolean first = job.variant() == 0 && job.repeat() == 1 && job.value() == 0;
        return new PreparedSpeech(
                requests, api, description(requests, 0), first ? Optional.of(runner.folder()) : Optional.empty());
    }

    private Prepared text(Runner runner, Measurer.Assignment job, int variant) {
        PointSettings point = job.point();
        // A fault in a dataset shows before a slow engine starts, unless only the engine can say which model it has.
        String model = job.engine().recipe().isPresent()
                ? job.engine().model()
                : runner.measuredEngine(job.engine()).engine().model().replaceFirst("^unknown$", "");
        Requests requests;
        ContextCheck.Need longest;
        TokenizerFiles files;
        try (Tokenizer tokenizer = Tokenizer.open(point, model)) {
            files = tokenizer.files();
            if (files.approximate() && job.variant() == 0) {
                Progress.say(
                        "Warning: the prompts are made with the tokenizer of %s (%s).", files.name(), files.standIn());
            }
            requests = Requests.of(point, tokenizer, variant);
            // The longest of all points is checked at once, so that a sweep does not fail at its end.
            PointSettings largest = Collections.max(bench.points(), Comparator.comparingLong(Preparer::nominalTokens));
            Stream<Conversation> later = job.variant() == 0 && nominalTokens(largest) > nominalTokens(point)
                    ? Requests.of(largest, tokenizer, 0).conversations().stream()
                    : Stream.empty();
            longest = ContextCheck.longest(Stream.concat(requests.conversations().stream(), later));
        }
        MeasuredEngine measured = runner.measuredEngine(job.engine());
        Engine engine = measured.engine();
        engine.client().countWith(new AnswerTokenizer(files));
        TextApi api = measured.text(form(point, engine.servedName(), longest.output()));
        context.require(
                longest, point, files.approximate(), engine, api, runner.plan().requestLimitS());
        ObjectNode description = description(requests, variant)
                .put("repeated_prompts", repeated(requests))
                .put("tokenizer", BenchFold.withoutFolders(files.name()))
                .put("approximate", files.approximate());
        PreparedText.Sending sending = new PreparedText.Sending(point, engine, api, description);
        return point.conversations()
                ? new PreparedConversations(sending, requests)
                : new PreparedText(sending, requests);
    }

    private static ObjectNode description(Requests requests, int variant) {
        return Json.object()
                .put("variant", variant)
                .put("offered", requests.dueS().length)
                .put("prompts_sha256", requests.digest());
    }

    /** The fields that the user's flags ask for are never dropped, apart from ignore_eos, which a dataset may imply. */
    private TextApi.Form form(PointSettings point, String model, int mostTokens) {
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

    /** How many prompts or conversations open with the same text as an earlier one, as happens when a file has too few. */
    private static long repeated(Requests requests) {
        long[] hashes = requests.conversations().stream()
                .map(conversation -> conversation.prompt(0).text())
                .filter(text -> !text.isEmpty())
                .mapToLong(text -> (long) text.length() << 32 ^ text.hashCode())
                .toArray();
        return hashes.length - Arrays.stream(hashes).distinct().count();
    }

    /** What the flags make of the longest request. Where a file gives the lengths, a turn counts as one token. */
    private static long nominalTokens(PointSettings point) {
        int prefix = point.dataset().equals("random")
                ? Integer.parseInt(point.text(Flag.RANDOM_PREFIX_LEN).strip())
                : 0;
        return prefix
                + (long) point.turns()
                        * (point.inputLen().orElse(1) + point.outputLen().orElse(0));
    }
}
