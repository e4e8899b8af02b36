package repro.rerun;

import static java.lang.Double.isNaN;
import static repro.result.Fact.Basis.ASSUMED;
import static repro.result.Fact.Basis.INFERRED;
import static repro.workload.Flag.DATASET_NAME;
import static repro.workload.Flag.DATASET_PATH;
import static repro.workload.Flag.RANDOM_INPUT_LEN;
import static repro.workload.Flag.RANDOM_OUTPUT_LEN;
import static repro.workload.Flag.RANDOM_PREFIX_LEN;
import static repro.workload.Flag.RANDOM_RANGE_RATIO;

import java.util.Arrays;
import java.util.List;
import repro.analysis.Stats;
import repro.base.Failure;
import repro.base.Fmt;
import repro.check.Severity;
import repro.report.Finding;
import repro.result.Fact;
import repro.result.Point;
import repro.result.Run;
import repro.result.Workload;
import repro.workload.Flag;

/**
 * The part of a {@link Recovery} that decides the prompts. vLLM's own datasets are made again. Any other is replaced by
 * random prompts of the same mean lengths.
 */
record PromptRecovery(Recovery recovery, Point published) {
    private static final String FROM_FILE = "sharegpt|custom|timed_trace";
    private static final String FILE_FLAGS =
            "(sharegpt|custom|timed-trace)-.*|(no-)?self-timed|skip-chat-template|disable-shuffle|no-oversample|output-len|ignore-eos|seed";

    /** The last release in which a range ratio was the lower bound of the lengths. */
    private static final String OLD_RATIO_RELEASE = "0.8.3";

    /** A spread of lengths is kept only if chance then moves their total by less than this. */
    private static final double TOTAL_ERROR = 0.02;

    private static final double WIDEST_RATIO = 0.9;

    /** Returns whether the requests are meant to be the publisher's own. */
    boolean recover() {
        String dataset = recovery.text(DATASET_NAME);
        boolean vllms = recovery.setting(Workload.TOOL).isEmpty();
        boolean usersChoice = !(recovery.given(DATASET_NAME) + recovery.given(DATASET_PATH)).isEmpty();
        if (dataset.matches(FROM_FILE) && (vllms || usersChoice)) {
            fromFile(dataset);
            return vllms;
        }
        if (!recovery.given(DATASET_PATH).isEmpty()) {
            throw Recovery.missing(
                    "what kind of file its dataset is", DATASET_NAME + " sharegpt, custom or timed_trace");
        }
        String theirs = recovery.setting(Workload.DATASET);
        boolean lengthsAsked = !recovery.setting(RANDOM_INPUT_LEN.key()).isEmpty()
                || !(recovery.given(RANDOM_INPUT_LEN) + recovery.given(Flag.INPUT_LEN)).isEmpty()
                || isNaN(published.mean(Run.INPUT_TOKENS));
        if (vllms && theirs.matches("random|") && lengthsAsked) {
            random();
            return true;
        }
        standIn(theirs);
        return false;
    }

    private void fromFile(String dataset) {
        if (recovery.given(DATASET_PATH).isEmpty()) {
            throw Failure.input(
                    "its prompts come from a %s file, and repro reads no path that a result names; give %s with your copy,"
                            + " or %s random to match only the lengths",
                    dataset, DATASET_PATH, DATASET_NAME);
        }
        recovery.copy(DATASET_NAME);
        if (dataset.equals(recovery.setting(Workload.DATASET))
                && recovery.setting(Workload.TOOL).isEmpty()) {
            Arrays.stream(Flag.values())
                    .filter(flag -> flag.key().matches(FILE_FLAGS))
                    .forEach(recovery::copy);
        }
    }

    private void random() {
        Workload workload = published.workload();
        double input = Stats.known(workload.inputLen(), given(Flag.INPUT_LEN, RANDOM_INPUT_LEN));
        double output = Stats.known(workload.outputLen(), given(Flag.OUTPUT_LEN, RANDOM_OUTPUT_LEN));
        requireLengths(input, output);
        recovery.put(
                DATASET_NAME,
                "random",
                recovery.setting(Workload.DATASET).isEmpty() ? ASSUMED : recovery.basis(DATASET_NAME));
        recovery.put(RANDOM_INPUT_LEN, whole(input), lengthBasis(RANDOM_INPUT_LEN, Run.INPUT_TOKENS));
        recovery.put(RANDOM_OUTPUT_LEN, whole(output), lengthBasis(RANDOM_OUTPUT_LEN, Run.OUTPUT_TOKENS));
        recovery.put(RANDOM_RANGE_RATIO, "0", ASSUMED);
        recovery.put(Flag.SEED, "0", ASSUMED);
        List.of(RANDOM_RANGE_RATIO, RANDOM_PREFIX_LEN, Flag.SEED).forEach(recovery::copy);
        // Earlier releases let an answer stop by itself unless told not to. Its mean length is matched below.
        recovery.put(
                Flag.IGNORE_EOS,
                "true",
                recovery.setting(Flag.IGNORE_EOS.key()).isEmpty() ? ASSUMED : recovery.basis(Flag.IGNORE_EOS));

        double ratio = Recovery.parse(recovery.text(RANDOM_RANGE_RATIO), 0);
        double meanInput = published.mean(Run.INPUT_TOKENS) - Recovery.parse(recovery.text(RANDOM_PREFIX_LEN), 0);
        double requests = published.value(Run.COMPLETED);
        // Today's lengths lie on both sides of the stated one, so a mean far below it shows the earlier meaning.
        boolean oldRatio = ratio == 1
                || (ratio > 0
                        && meanInput < input * Math.min((3 + ratio) / 4, 1 - 2 * ratio / Math.sqrt(3 * requests)));
        if (oldRatio) {
            recovery.put(Flag.VLLM_RELEASE, OLD_RATIO_RELEASE, INFERRED);
        }
        double expected = oldRatio ? output * (1 + ratio) / 2 : output;
        double spread = oldRatio ? (1 - ratio) / (1 + ratio) : ratio;
        double shortfall = published.mean(Run.OUTPUT_TOKENS) / expected;
        if (shortfall < 1 - TOTAL_ERROR - 3 * spread / Math.sqrt(3 * requests)
                && isNaN(given(Flag.OUTPUT_LEN, RANDOM_OUTPUT_LEN))) {
            recovery.put(RANDOM_OUTPUT_LEN, whole(output * shortfall), INFERRED);
            recovery.standIn(input, Math.rint(output * shortfall), List.of(RANDOM_OUTPUT_LEN));
            recovery.note(Finding.of(
                    "answers-stopped-early",
                    Severity.NOTE,
                    "Its answers stopped early",
                    "They could have had %s tokens, and had %s on average. This run asks for answers of that mean length.",
                    whole(expected),
                    whole(expected * shortfall)));
        } else {
            recovery.standIn(input, output, List.of());
        }
    }

    private void standIn(String dataset) {
        Workload workload = published.workload();
        // SGLang and InferenceX draw each length between this share of the stated one and all of it.
        double lowest = Math.min(1, Recovery.parse(recovery.setting("sglang-random-range-ratio"), 1));
        boolean fixed = lowest == 1
                && recovery.basis(RANDOM_INPUT_LEN) == Fact.Basis.STATED
                && !recovery.setting(RANDOM_INPUT_LEN.key()).isEmpty();
        // A server's count includes its chat template, which would be added a second time.
        double input = Stats.known(
                fixed ? workload.inputLen() : published.mean(Run.INPUT_TOKENS),
                workload.inputLen() * (1 + lowest) / 2,
                given(Flag.INPUT_LEN, RANDOM_INPUT_LEN));
        double output = Stats.known(
                published.mean(Run.OUTPUT_TOKENS),
                workload.outputLen() * (1 + lowest) / 2,
                given(Flag.OUTPUT_LEN, RANDOM_OUTPUT_LEN));
        requireLengths(input, output);
        double ratio = Math.min(
                WIDEST_RATIO,
                lowest < 1
                        ? (1 - lowest) / (1 + lowest)
                        : Math.sqrt(3) * Recovery.parse(recovery.setting("input-stdev"), 0) / input);
        double requests = Stats.known(workload.count(), 10 * workload.maxConcurrency());
        boolean spread = ratio > 0 && ratio / Math.sqrt(3 * requests) < TOTAL_ERROR && input * (1 - ratio) >= 2;
        recovery.put(DATASET_NAME, "random", dataset.equals("random") ? recovery.basis(DATASET_NAME) : ASSUMED);
        recovery.put(RANDOM_INPUT_LEN, whole(input), fixed ? Fact.Basis.STATED : INFERRED);
        recovery.put(
                RANDOM_OUTPUT_LEN,
                whole(output),
                output == workload.outputLen() ? lengthBasis(RANDOM_OUTPUT_LEN, Run.OUTPUT_TOKENS) : INFERRED);
        recovery.put(RANDOM_RANGE_RATIO, spread ? Fmt.of("%.3f", ratio) : "0", spread ? INFERRED : ASSUMED);
        recovery.standIn(
                Math.rint(input),
                Math.rint(output),
                List.of(
                        DATASET_NAME,
                        RANDOM_INPUT_LEN,
                        RANDOM_OUTPUT_LEN,
                        RANDOM_RANGE_RATIO,
                        RANDOM_PREFIX_LEN,
                        Flag.SEED));
        recovery.note(textDiffers(dataset));
    }

    private Finding textDiffers(String dataset) {
        String tool = recovery.setting(Workload.TOOL);
        boolean synthetic = dataset.matches("random(-ids)?|synthetic");
        return Finding.of(
                "text-differs",
                synthetic ? Severity.NOTE : Severity.WARNING,
                "The text differs",
                "%s, so this run sends random prompts of matching lengths, under the same load.%s",
                !tool.isEmpty()
                        ? "The file is from " + tool + ", whose " + (dataset.isEmpty() ? "" : dataset + " ")
                                + "prompts repro does not make"
                        : dataset.isEmpty()
                                ? "The file does not say which prompts it sent"
                                : "The file's dataset is " + dataset,
                synthetic
                        ? " Speculative decoding and prefix caching gain less on random text than on prose."
                        : " Real prompts can share prefixes, and a mean hides how their lengths vary. Both move the median first token most. If you have"
                                + " the dataset, give " + DATASET_NAME + " and " + DATASET_PATH + ".");
    }

    private Fact.Basis lengthBasis(Flag flag, String total) {
        return recovery.setting(flag.key()).isEmpty() && !isNaN(published.mean(total))
                ? INFERRED
                : recovery.basis(flag);
    }

    private double given(Flag general, Flag random) {
        return recovery.givenOr(general, recovery.givenOr(random, Double.NaN));
    }

    private static void requireLengths(double input, double output) {
        if (isNaN(input) && isNaN(output)) {
            throw Recovery.missing(
                    "how long its prompts and answers were", RANDOM_INPUT_LEN + " N and " + RANDOM_OUTPUT_LEN + " N");
        }
        if (isNaN(input) || isNaN(output)) {
            throw Recovery.missing(
                    "how long its " + (isNaN(input) ? "prompts" : "answers") + " were",
                    (isNaN(input) ? RANDOM_INPUT_LEN : RANDOM_OUTPUT_LEN) + " N");
        }
    }

    private static String whole(double tokens) {
        return Long.toString(Math.max(1, Math.round(tokens)));
    }
}
