package repro.suite.tts;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Floats;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one live trial brought: the events as the publisher keeps them, and the audio. */
final class TrialRecording {
    final List<ObjectNode> events = new ArrayList<>();
    final Map<String, Double> submittedMs = new TreeMap<>();
    final Map<String, Integer> sampleRates = new TreeMap<>();
    /** What the protocol showed to be wrong with a job's audio. */
    final Map<String, String> flaws = new TreeMap<>();

    private final Map<String, List<float[]>> chunks = new TreeMap<>();
    private final double startS;
    boolean rateAssumed;

    TrialRecording(double startS) {
        this.startS = startS;
    }

    double ms(double timeS) {
        return 1e3 * (timeS - startS);
    }

    void event(ObjectNode event, double atS) {
        events.add(event.put("at_ms", ms(atS)));
    }

    void audio(String job, float[] samples, int rate) {
        if (sampleRates.computeIfAbsent(job, _ -> rate) != rate) {
            flaws.put(job, "changes its sample rate");
        }
        chunks.computeIfAbsent(job, _ -> new ArrayList<>()).add(samples);
    }

    boolean silent() {
        return chunks.isEmpty();
    }

    float[] wave(String job) {
        return Floats.concat(chunks.getOrDefault(job, List.of()).toArray(float[][]::new));
    }

    int samples(String job) {
        return chunkSamples(job).stream().mapToInt(Integer::intValue).sum();
    }

    List<Integer> chunkSamples(String job) {
        return chunks.getOrDefault(job, List.of()).stream()
                .map(chunk -> chunk.length)
                .toList();
    }
}
