package repro.result;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import repro.base.Fmt;
import repro.result.Fact.Basis;

/**
 * The traffic of one point. NaN means unknown.
 *
 * @param requestRate requests offered a second; infinite where all are offered at once
 * @param maxConcurrency the cap on requests in flight; infinite where there is none
 * @param count the number of requests offered
 * @param inputLen tokens in a prompt: the number asked for if that is known, and otherwise the mean
 * @param outputLen tokens in an answer, in the same way
 * @param settings all else that describes it. A setting that {@code vllm bench serve} has goes by the name of its flag
 *     without the dashes, such as {@code dataset-name}, {@code random-input-len} or {@code seed}.
 */
public record Workload(
        double requestRate,
        double maxConcurrency,
        double count,
        double inputLen,
        double outputLen,
        Map<String, Fact> settings) {
    public static final String DATASET = "dataset-name";
    /** The setting that names a test which sends no requests, such as llama-bench's {@code pp512}. */
    public static final String TEST = "test";

    public static final Pattern LLAMA_BENCH_TEST =
            Pattern.compile("(?:pp(?<prompt>\\d+))?\\+?(?:tg(?<generated>\\d+))?(?: @ d(?<depth>\\d+))?");

    /** The setting that says whether a suite's run was scaled down: "quick" or "full". */
    public static final String SCALE = "scale";

    /** The setting that names the tool whose generator made the prompts, where that is not vLLM. */
    public static final String TOOL = "tool";

    /** The setting for a load that counts conversations of several requests, with pauses and branches. */
    public static final String CONVERSATIONS = "conversations";

    /** The backend that asks for speech. */
    public static final String SPEECH = "openai-audio-speech";
    /** The setting for a run that lasts a set time, even if it has nothing to send. */
    public static final String WINDOW = "window";

    /** The setting for a speed whose page speaks of batches, and does not say how many streams ran. */
    public static final String BATCHED = "batched";

    public static final Workload UNKNOWN =
            new Workload(Double.NaN, Double.NaN, Double.NaN, Double.NaN, Double.NaN, Map.of());

    public Workload {
        settings = Collections.unmodifiableMap(new TreeMap<>(settings));
    }

    public Workload withLoad(double rate, double cap) {
        return new Workload(rate, cap, count, inputLen, outputLen, settings);
    }

    public Workload withCount(double requests) {
        return new Workload(requestRate, maxConcurrency, requests, inputLen, outputLen, settings);
    }

    public Workload withLengths(double input, double output) {
        return new Workload(requestRate, maxConcurrency, count, input, output, settings);
    }

    /** Adds or replaces a setting. A blank value adds nothing. */
    public Workload with(String name, String value, Basis basis) {
        if (value.isBlank()) {
            return this;
        }
        Map<String, Fact> more = new TreeMap<>(settings);
        more.put(name, new Fact(value, basis));
        return new Workload(requestRate, maxConcurrency, count, inputLen, outputLen, more);
    }

    public Workload stated(String name, String value) {
        return with(name, value, Basis.STATED);
    }

    /** The value of a setting; empty if it is unknown. */
    public String setting(String name) {
        Fact fact = settings.get(name);
        return fact == null ? "" : fact.value();
    }

    /** The most requests that can be in flight together. A cap above the count is no cap. */
    public double effectiveConcurrency() {
        if (Double.isInfinite(requestRate)) {
            return count < maxConcurrency ? count : maxConcurrency;
        }
        return count <= maxConcurrency && Double.isFinite(requestRate) ? Double.POSITIVE_INFINITY : maxConcurrency;
    }

    /** Whether arrivals have times of their own. Otherwise all are offered at once, and only the cap spreads them. */
    public boolean scheduled() {
        return !Double.isInfinite(requestRate);
    }

    public boolean conversations() {
        return !setting(CONVERSATIONS).isEmpty();
    }

    public boolean speech() {
        return setting("backend").equals(SPEECH);
    }

    /** What its rate, its cap and its count are of. */
    public String unit() {
        return conversations() ? "conversation" : "request";
    }

    /** Whether its figures cover every request that it counts, from the first send on. Other tools may cut a warm-up. */
    public boolean coversWholeRun() {
        return setting(TOOL).matches("|sglang") && !conversations();
    }

    /** The load in words, such as "10 requests a second, at most 4 at once"; empty if it is unknown. */
    public String load() {
        if (!setting(TEST).isEmpty()) {
            return setting(TEST);
        }
        boolean capped = Double.isFinite(maxConcurrency);
        String arrivals = arrivals();
        if (!arrivals.isEmpty()) {
            return arrivals + (capped ? ", at most " + Fmt.number(maxConcurrency) + " at once" : "");
        }
        if (capped) {
            String of = conversations() ? " conversation" : "";
            return maxConcurrency == 1
                    ? "one" + of + " at a time"
                    : Fmt.number(maxConcurrency) + (of.isEmpty() ? "" : of + "s") + " at once";
        }
        if (Double.isInfinite(requestRate)) {
            return Double.isNaN(count) ? "all at once" : "all " + Fmt.number(count) + " at once";
        }
        return "";
    }

    /** The lengths in words, such as "512 tokens in, 128 out"; empty if they are unknown. */
    public String lengths() {
        List<String> parts = new ArrayList<>();
        if (!Double.isNaN(inputLen)) {
            parts.add(Math.round(inputLen) + " tokens in");
        }
        if (!Double.isNaN(outputLen)) {
            parts.add(Math.round(outputLen) + (parts.isEmpty() ? " tokens out" : " out"));
        }
        return String.join(", ", parts);
    }

    private String arrivals() {
        if (Double.isFinite(requestRate)) {
            return Fmt.number(requestRate) + " " + unit() + (requestRate == 1 ? "" : "s") + " a second";
        }
        boolean timed = setting(DATASET).equals("timed_trace")
                ? setting("no-self-timed").isEmpty()
                : !setting("self-timed").isEmpty();
        if (scheduled() && timed) {
            return "the trace's own times";
        }
        return scheduled() && !setting("ramp-up-start-rps").isEmpty()
                ? Fmt.of(
                        "a ramp from %s to %s requests a second",
                        setting("ramp-up-start-rps"), setting("ramp-up-end-rps"))
                : "";
    }
}
