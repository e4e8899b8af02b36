package repro.rerun;

import static java.lang.Double.POSITIVE_INFINITY;
import static java.lang.Double.isFinite;
import static java.lang.Double.isNaN;
import static repro.result.Fact.Basis.ASSUMED;
import static repro.result.Fact.Basis.INFERRED;
import static repro.result.Fact.Basis.STATED;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import repro.base.Failure;
import repro.base.Fmt;
import repro.check.Severity;
import repro.report.Finding;
import repro.result.Fact;
import repro.result.Point;
import repro.result.Run;
import repro.result.Workload;
import repro.workload.Flag;
import repro.workload.PointSettings;

/** Works out the flags that replay one published point, and notes how each is known. */
final class Recovery {
    static final String UNSAFE = "Its text could name a host or a file. Give the flag yourself to have it used.";

    /** These are copied as the file states them. None of them can name a host or a path. */
    private static final Set<Flag> COPIED = Set.of(
            Flag.BURSTINESS,
            Flag.RAMP_UP_STRATEGY,
            Flag.RAMP_UP_START_RPS,
            Flag.RAMP_UP_END_RPS,
            Flag.NUM_WARMUPS,
            Flag.LOGPROBS,
            Flag.TOP_P,
            Flag.TOP_K,
            Flag.MIN_P,
            Flag.TEMPERATURE,
            Flag.FREQUENCY_PENALTY,
            Flag.PRESENCE_PENALTY,
            Flag.REPETITION_PENALTY,
            Flag.GOODPUT,
            Flag.METRIC_PERCENTILES,
            Flag.VLLM_RELEASE);

    /** With this share of all requests in flight on average, they can hardly have been paced or capped. */
    private static final double ALL_AT_ONCE = 0.45;

    /** A closed loop is in its steady state for most of a run of this many requests for each client. */
    private static final int REQUESTS_A_CLIENT = 10;

    private static final int QUICK_REQUESTS_A_CLIENT = 4;
    private static final int QUICK_REQUESTS = 16;
    private static final double RUN_S = 60;
    private static final double QUICK_RUN_S = 5;

    private final Point published;
    private final Map<String, String> given;
    private final Map<String, RecoveredFact> facts = new LinkedHashMap<>();
    private final List<Finding> findings = new ArrayList<>();
    /** The published workload, completed with what was assumed or given, as the new run will be held against it. */
    private Workload reference;

    private Recovery(Point published, Map<String, String> given) {
        this.published = published;
        this.given = given;
        reference = published.workload();
    }

    /**
     * How one point is replayed.
     *
     * @param sameText whether the requests are meant to be the publisher's own, and not only as long
     */
    record Replay(
            PointSettings settings,
            Point reference,
            List<RecoveredFact> facts,
            List<Finding> findings,
            boolean sameText) {
        boolean has(Flag flag, String basis) {
            return facts.stream()
                    .anyMatch(fact ->
                            fact.flag().equals(flag.toString()) && fact.basis().equals(basis));
        }

        Replay with(Flag flag, String value, Fact.Basis basis) {
            List<RecoveredFact> more = new ArrayList<>(facts);
            more.removeIf(fact -> fact.flag().equals(flag.toString()));
            more.add(RecoveredFact.of(flag.key(), value, basis));
            return new Replay(settings.with(flag, value), reference, more, findings, sameText);
        }
    }

    /** {@code given} has the user's flags, each with one value. They supply what the file lacks, and replace what it says. */
    static Replay of(Point published, Map<String, String> given, boolean quick) {
        Recovery recovery = new Recovery(published, given);
        boolean own = recovery.isOwnServing();
        boolean sameText = !own && new PromptRecovery(recovery, published).recover();
        recovery.load(quick);
        if (own) {
            recovery.copyAll();
        } else {
            recovery.requestFormat();
        }
        given.forEach((key, value) -> {
            if (Flag.named(key).isPresent()) {
                recovery.facts.put(key, new RecoveredFact("--" + key, value, RecoveredFact.GIVEN));
            }
        });
        Map<String, String> flags = new TreeMap<>(given);
        recovery.facts.forEach((key, fact) -> flags.put(key, fact.value()));
        flags.remove(Flag.MAX_CONCURRENCY.key(), "none");
        return new Replay(
                PointSettings.expand(flags).getFirst(),
                published.with(recovery.reference),
                List.copyOf(recovery.facts.values()),
                recovery.findings,
                sameText);
    }

    /** Whether it is of conversations or speech that repro sent, whose settings are its flags. */
    private boolean isOwnServing() {
        return !setting(Flag.TURNS.key()).isEmpty()
                || (published.workload().speech()
                        && setting(Workload.DATASET).matches("sentences|custom|random|sharegpt"));
    }

    /** Copies each flag that is numbers or plain words, and so can name no host and no path. */
    private void copyAll() {
        if (!setting(Flag.DATASET_PATH.key()).isEmpty()
                && given(Flag.DATASET_PATH).isEmpty()) {
            throw Failure.input(
                    "its texts come from a file, and repro reads no path that a result names; give %s with your copy",
                    Flag.DATASET_PATH);
        }
        PointSettings.flagsOf(published.workload())
                .forEach((key, value) -> Flag.named(key)
                        .filter(flag ->
                                !given.containsKey(key) && flag != Flag.TOKENIZER && flag != Flag.SERVED_MODEL_NAME)
                        .ifPresent(flag -> Optional.of(value)
                                .filter(text -> text.matches("[\\w.:, -]+"))
                                .or(() -> Untrusted.plainJson(value))
                                .ifPresentOrElse(
                                        safe -> put(flag, safe, basis(flag)),
                                        () -> note(withheld(key, value, UNSAFE)))));
    }

    private void load(boolean quick) {
        Workload workload = published.workload();
        double rate = givenOr(Flag.REQUEST_RATE, workload.requestRate());
        double cap = givenOr(Flag.MAX_CONCURRENCY, workload.maxConcurrency());
        double count = givenOr(Flag.NUM_PROMPTS, workload.count());
        boolean ownTimes = !text(Flag.RAMP_UP_STRATEGY).isEmpty()
                || text(Flag.DATASET_NAME).equals("timed_trace")
                || !text(Flag.SELF_TIMED).isEmpty();
        Fact.Basis unstated = ASSUMED;
        if (isNaN(rate) && !isFinite(cap) && !ownTimes) {
            requireAllAtOnce();
            unstated = INFERRED;
        }
        if (!ownTimes || isFinite(rate)) {
            put(
                    Flag.REQUEST_RATE,
                    isFinite(rate) ? number(rate) : "inf",
                    isNaN(rate) ? unstated : basis(Flag.REQUEST_RATE));
            rate = isNaN(rate) ? POSITIVE_INFINITY : rate;
        }
        put(
                Flag.MAX_CONCURRENCY,
                isFinite(cap) ? number(cap) : "none",
                isNaN(cap) ? unstated : basis(Flag.MAX_CONCURRENCY));
        cap = isNaN(cap) ? POSITIVE_INFINITY : cap;
        count = count(count, rate, cap, ownTimes);
        reference = reference
                .withLoad(
                        isNaN(workload.requestRate()) ? rate : workload.requestRate(),
                        isNaN(workload.maxConcurrency()) ? cap : workload.maxConcurrency())
                .withCount(isNaN(workload.count()) ? count : workload.count());
        if (quick && !given.containsKey(Flag.NUM_PROMPTS.key())) {
            scaleDown(count, rate, cap);
        }
    }

    private double count(double stated, double rate, double cap, boolean ownTimes) {
        if (!isNaN(stated)) {
            put(Flag.NUM_PROMPTS, number(Math.rint(stated)), basis(Flag.NUM_PROMPTS));
            return stated;
        }
        double completed = published.value(Run.COMPLETED);
        if (completed > 0) {
            put(Flag.NUM_PROMPTS, number(Math.rint(completed)), INFERRED);
            return Math.rint(completed);
        }
        if (ownTimes || (!isFinite(rate) && !isFinite(cap))) {
            throw missing("how many requests were sent", Flag.NUM_PROMPTS + " N");
        }
        double count = Math.ceil(Math.max(2 * QUICK_REQUESTS, isFinite(rate) ? rate * RUN_S : cap * REQUESTS_A_CLIENT));
        put(Flag.NUM_PROMPTS, number(count), ASSUMED);
        return count;
    }

    /** A closed loop stays the same load with fewer requests. Any other does not, so it gets no verdict. */
    private void scaleDown(double count, double rate, double cap) {
        boolean closedLoop = isFinite(cap) && !isFinite(rate);
        double fewer = Math.ceil(Math.max(
                QUICK_REQUESTS, closedLoop ? cap * QUICK_REQUESTS_A_CLIENT : isFinite(rate) ? rate * QUICK_RUN_S : 0));
        if (fewer < count) {
            facts.put(Flag.NUM_PROMPTS.key(), new RecoveredFact(Flag.NUM_PROMPTS.toString(), number(fewer), "quick"));
            reference = closedLoop ? reference : reference.stated(Workload.SCALE, "full");
        }
    }

    /** Older tables do not print their load. By Little's law the figures can show that all requests went at once. */
    private void requireAllAtOnce() {
        double latencyMs = published.value("mean_e2el_ms");
        if (isNaN(latencyMs)) {
            latencyMs = published.value("mean_ttft_ms")
                    + published.value("mean_tpot_ms") * (published.mean(Run.OUTPUT_TOKENS) - 1);
        }
        double share = latencyMs / 1e3 / published.value(Run.DURATION);
        if (!(share >= ALL_AT_ONCE)) {
            throw missing(
                    "how the requests were offered",
                    Fmt.of(
                            "%s N, or %s R (inf sends all at once)%s",
                            Flag.MAX_CONCURRENCY,
                            Flag.REQUEST_RATE,
                            isNaN(share)
                                    ? ""
                                    : Fmt.of(
                                            "; its figures show about %s in flight and %s a second",
                                            Fmt.number(share * published.value(Run.COMPLETED)),
                                            Fmt.number(published.value("request_throughput")))));
        }
    }

    private void requestFormat() {
        String backend = text(Flag.BACKEND) + " " + setting("sglang-backend") + " " + text(Flag.ENDPOINT);
        if (backend.matches(".*(embed|rerank|audio|pooling|image).*") && !given.containsKey(Flag.BACKEND.key())) {
            throw Failure.input(
                    "its requests are not for text generation (%s), so repro cannot replay them", Fmt.line(backend));
        }
        put(
                Flag.BACKEND,
                backend.contains("chat") ? "openai-chat" : "openai",
                backend.isBlank()
                        ? ASSUMED
                        : setting(Flag.BACKEND.key()).matches("vllm|openai(-chat)?") ? basis(Flag.BACKEND) : INFERRED);
        if (setting(Workload.TOOL).matches("sglang|inferencex") || isEarlyVllm()) {
            put(Flag.TEMPERATURE, "0", INFERRED);
        }
        COPIED.stream().sorted().forEach(this::copy);
        for (Flag flag : List.of(Flag.EXTRA_BODY, Flag.CHAT_TEMPLATE_KWARGS)) {
            if (!setting(flag.key()).isEmpty() && !given.containsKey(flag.key())) {
                Untrusted.plainJson(setting(flag.key()))
                        .ifPresentOrElse(
                                json -> put(flag, json, basis(flag)),
                                () -> note(withheld(flag.key(), setting(flag.key()), UNSAFE)));
            }
        }
        if (published.workload().conversations() && given(Flag.TURNS).isEmpty()) {
            note(Finding.of(
                    "flag-not-replayed",
                    Severity.WARNING,
                    "Its conversations are not replayed",
                    "The file does not say what their turns were, so this run sends single requests and gets no verdict. Give %s, %s and the length of a turn.",
                    Flag.TURNS,
                    Flag.THINK_TIME));
        }
        for (String lacking : List.of("lora-modules", "lora-name", "use-beam-search")) {
            if (!setting(lacking).isEmpty()) {
                note(withheld(
                        lacking,
                        setting(lacking),
                        "repro has no such flag, so this run does other work and gets no verdict."));
                reference = reference.stated(Workload.SCALE, "full");
            }
        }
    }

    /** vLLM's benchmark comes with its server, and sent temperature 0 before 0.15, as SGLang's and InferenceX's do. */
    private boolean isEarlyVllm() {
        return setting(Workload.TOOL).isEmpty()
                && setting(Flag.VLLM_RELEASE.key()).isEmpty()
                && published.setup().engine().build().value().matches("(?i)vllm\\W*v?0\\.(\\d|1[0-4])(\\D.*)?");
    }

    static Finding withheld(String key, String value, String why) {
        return Finding.of(
                "flag-not-replayed",
                Severity.WARNING,
                "A flag is not replayed",
                "The file has --%s %s. %s",
                key,
                Fmt.line(value),
                why);
    }

    void copy(Flag flag) {
        if (!setting(flag.key()).isEmpty()) {
            put(flag, setting(flag.key()), basis(flag));
        }
    }

    void put(Flag flag, String value, Fact.Basis basis) {
        facts.put(flag.key(), RecoveredFact.of(flag.key(), value, basis));
    }

    void note(Finding finding) {
        findings.add(finding);
    }

    /** Has the new run held against these lengths, and not against the file's settings that these flags name. */
    void standIn(double input, double output, List<Flag> replaced) {
        Map<String, Fact> settings = new TreeMap<>(reference.settings());
        replaced.forEach(flag -> settings.remove(flag.key()));
        reference = new Workload(
                reference.requestRate(), reference.maxConcurrency(), reference.count(), input, output, settings);
    }

    /** The user's value of a flag; empty if they gave none. */
    String given(Flag flag) {
        return given.getOrDefault(flag.key(), "");
    }

    /** The user's value of a flag, or else the file's. */
    String text(Flag flag) {
        return given.getOrDefault(flag.key(), setting(flag.key()));
    }

    String setting(String key) {
        return published.workload().setting(key);
    }

    /** How the file's setting is known. A rate, a cap or a count that has no setting is the file's own. */
    Fact.Basis basis(Flag flag) {
        Fact fact = published.workload().settings().get(flag.key());
        return fact == null ? STATED : fact.basis();
    }

    /** The user's number for a flag. One that is no number is refused later, with the other flags' faults. */
    double givenOr(Flag flag, double otherwise) {
        return given(flag).isEmpty() ? otherwise : parse(given(flag), 1);
    }

    static double parse(String text, double otherwise) {
        return text.matches("(?i)inf(inity)?")
                ? POSITIVE_INFINITY
                : text.matches("\\d{1,12}(\\.\\d{0,20})?") ? Double.parseDouble(text) : otherwise;
    }

    static String number(double value) {
        return isFinite(value) ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString() : "inf";
    }

    static Failure missing(String what, String flags) {
        return Failure.input("it does not say %s; give %s", what, flags);
    }
}
