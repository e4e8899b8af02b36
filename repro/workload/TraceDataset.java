package repro.workload;

import static repro.workload.Flag.TIMED_TRACE_CHUNK_HASH_SIZE;
import static repro.workload.Flag.TIMED_TRACE_LABEL_HASH_IDS;
import static repro.workload.Flag.TIMED_TRACE_LABEL_INPUT_LENGTH;
import static repro.workload.Flag.TIMED_TRACE_LABEL_OUTPUT_LENGTH;
import static repro.workload.Flag.TIMED_TRACE_LABEL_TIMESTAMP;
import static repro.workload.Flag.TIMED_TRACE_SEC_MULTIPLIER;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.DoubleStream;
import repro.base.Fmt;
import repro.workload.random.PythonHash;
import repro.workload.random.PythonRandom;

/**
 * A recorded trace, as Mooncake publishes them. A line has a time, two lengths and one hash for each block of its
 * prompt. Equal hashes become equal token ids, so prompts share the prefixes that the real ones shared.
 */
record TraceDataset(
        DatasetFile file,
        int blockTokens,
        double secondsPerUnit,
        String timeKey,
        String inputKey,
        String outputKey,
        String hashesKey,
        boolean selfTimed)
        implements Dataset {
    static TraceDataset of(FlagValues values) {
        values.integer(Flag.NUM_PROMPTS, 1, Limits.PROMPTS);
        return new TraceDataset(
                DatasetFile.of(values),
                values.integer(TIMED_TRACE_CHUNK_HASH_SIZE, 1, Limits.TOKENS),
                values.number(TIMED_TRACE_SEC_MULTIPLIER, x -> x >= 0 && Double.isFinite(x), "a number, 0 or more"),
                values.text(TIMED_TRACE_LABEL_TIMESTAMP),
                values.text(TIMED_TRACE_LABEL_INPUT_LENGTH),
                values.text(TIMED_TRACE_LABEL_OUTPUT_LENGTH),
                values.text(TIMED_TRACE_LABEL_HASH_IDS),
                !values.has(Flag.NO_SELF_TIMED));
    }

    @Override
    public List<Flag> flags() {
        return List.of(Flag.DATASET_PATH, TIMED_TRACE_CHUNK_HASH_SIZE, TIMED_TRACE_SEC_MULTIPLIER, Flag.NO_SELF_TIMED);
    }

    @Override
    public Sample sample(Draw draw) {
        int[] ordinary = draw.tokenizer().vocabulary().ordinary();
        // vLLM's token ids follow Python's hash of a text, which PYTHONHASHSEED decides and --seed does not.
        PythonHash hash = new PythonHash((draw.seed() + draw.variant()) & Limits.SEED);
        List<Prompt> prompts = new ArrayList<>();
        List<Double> times = new ArrayList<>();
        AtomicLong tokens = new AtomicLong();
        file.read(_ -> true, entry -> {
            // vLLM sends in the file's order, so a line that is out of order goes with the one before it.
            times.add(Math.max(seconds(entry), times.isEmpty() ? 0 : times.getLast()));
            prompts.add(new Prompt(ids(entry, hash, ordinary), entry.whole(outputKey, 1)).movedTo(draw.spool()));
            Limits.checkTokens(tokens.addAndGet(prompts.getLast().tokens()));
            return prompts.size() < draw.count();
        });
        return Sample.of(prompts, times.stream().mapToDouble(time -> time).toArray());
    }

    /** The times of its first lines. */
    double[] times(int most) {
        DoubleStream.Builder times = DoubleStream.builder();
        file.read(_ -> true, entry -> {
            times.add(seconds(entry));
            return entry.index() + 1 < most;
        });
        return times.build().toArray();
    }

    private double seconds(DatasetFile.Item entry) {
        double seconds = FlagValues.parse(entry.get(timeKey).asText()) * secondsPerUnit;
        if (!Double.isFinite(seconds)) {
            throw entry.wrong("\"" + timeKey + "\" should be a number");
        }
        if (selfTimed && seconds > Limits.TRACE_DAYS * 86_400) {
            throw entry.wrong(Fmt.of(
                    "it is due more than %d days after the start; times count from 0, and milliseconds need %s 0.001",
                    Limits.TRACE_DAYS, TIMED_TRACE_SEC_MULTIPLIER));
        }
        return seconds;
    }

    private int[] ids(DatasetFile.Item entry, PythonHash hash, int[] ordinary) {
        int[] ids = new int[entry.whole(inputKey, 1)];
        List<String> hashes = entry.hashes(hashesKey);
        if (entry.get(hashesKey).isEmpty()) {
            throw entry.wrong("\"" + hashesKey + "\" should be a list with a hash for each block of the prompt");
        }
        int length = 0;
        for (int i = 0; i < hashes.size() && length < ids.length; i++) {
            int size = Math.min(blockTokens, ids.length - length);
            long seed = hash.of(hashes.get(i) + ":" + size) & Limits.SEED;
            System.arraycopy(new PythonRandom(seed).choices(ordinary, size), 0, ids, length, size);
            length += size;
        }
        return Arrays.copyOf(ids, length);
    }
}
