package repro.suite.tts;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import repro.base.Node;
import repro.engine.speech.Sound;
import repro.result.Playback;

/** One session of jobs. {@code performance} is the server's own account, which only the publisher's server gives. */
record Trial(int index, Node node, List<Job> jobs, Node performance) {
    static final int FRAME_SAMPLES = 3840;
    static final int FIRST_FRAMES = 2;
    static final int CHUNK_FRAMES = 5;
    /** A chunk leaves at the end of a codec decode of about 95 ms, so this long before it the step was surely running. */
    private static final double INSIDE_CODEC_MS = 45;

    /** One step of the server's scheduler. */
    record Step(int trial, int index, double ms, boolean codec) {}

    static List<Trial> all(Node root) {
        List<Node> nodes = root.get("trials").list();
        root.get("trials").require(!nodes.isEmpty(), "a list with at least one trial");
        return IntStream.range(0, nodes.size())
                .mapToObj(i -> of(i, nodes.get(i), root.at("/repro/trials").get(i)))
                .toList();
    }

    private static Trial of(int index, Node node, Node live) {
        Node performance =
                events(node, "session_done").stream().findFirst().orElse(node).get("performance");
        List<Node> started = events(node, "job_started");
        List<Node> chunks = events(node, "audio_chunk");
        List<Node> done = events(node, "job_done");
        node.get("events").require(!done.isEmpty(), "a list with at least one job_done event");
        List<Job> jobs = new ArrayList<>();
        for (Node end : done.stream().sorted(Comparator.comparing(Trial::id)).toList()) {
            String id = id(end);
            int order = started.stream().map(Trial::id).toList().indexOf(id);
            // The pilot submits its first job on "ready", and the others on the first audio.
            List<Node> cue = jobs.isEmpty() ? events(node, "ready") : chunks;
            double submittedMs = live.present()
                    ? live.get("submitted_ms").get(id).number()
                    : cue.isEmpty() ? 0 : cue.getFirst().get("at_ms").number();
            jobs.add(new Job(
                    index,
                    id,
                    submittedMs,
                    order < 0 ? Double.NaN : started.get(order).get("at_ms").number(),
                    performance.get("prefill_ms").get(order).numberOrNaN(),
                    pieces(
                            chunks.stream()
                                    .filter(chunk -> id(chunk).equals(id))
                                    .toList(),
                            end,
                            live.get("chunk_samples").get(id)),
                    end,
                    Optional.of(live.get("flaw").get(id))
                            .filter(Node::present)
                            .map(flaw ->
                                    new Sound(live.get("silence_ms").get(id).numberOrNaN(), flaw.text()))));
        }
        return new Trial(index, node, jobs, performance);
    }

    /** The publisher's events do not give a chunk's length, but its protocol fixes it: 2 frames, then 5 at a time, then the rest. */
    private static List<Playback.Piece> pieces(List<Node> chunks, Node done, Node counted) {
        List<Playback.Piece> pieces = new ArrayList<>();
        double left = done.get("samples").number();
        for (int i = 0; i < chunks.size(); i++) {
            double planned = i == chunks.size() - 1
                    ? left
                    : Math.min(left, FRAME_SAMPLES * (i == 0 ? FIRST_FRAMES : CHUNK_FRAMES));
            double samples = counted.present() ? counted.get(i).number() : planned;
            Node rate = chunks.get(i).get("sample_rate");
            rate.require(rate.number() > 0, "above 0");
            pieces.add(new Playback.Piece(chunks.get(i).get("at_ms").number(), 1e3 * samples / rate.number()));
            left -= samples;
        }
        return pieces;
    }

    static List<Node> events(Node trial, String kind) {
        return trial.get("events").list().stream()
                .filter(event -> event.get("event").text().equals(kind))
                .toList();
    }

    private static String id(Node event) {
        return event.get("id").textOr("");
    }

    int maxActive() {
        return node.get("max_active").integer();
    }

    boolean batched() {
        return node.get("batch_decode").flag();
    }

    double totalMs() {
        return node.get("total_ms").number();
    }

    /** Such as "3 at once, batched". */
    String setting() {
        return maxActive() == 1
                ? "1 at a time"
                : maxActive() + " at once" + (!performance.present() ? "" : batched() ? ", batched" : ", not batched");
    }

    String label() {
        return "trial " + index + " (" + setting() + ")";
    }

    /** How many steps the server took; NaN if it does not say. */
    double stepCount() {
        return histogram().isEmpty()
                ? Double.NaN
                : histogram().values().stream()
                        .mapToDouble(Integer::doubleValue)
                        .sum();
    }

    /** The server's steps. Laid end to end around the prefills, those during which a chunk left ran the codec. */
    List<Step> steps() {
        double[] lengths = performance.get("frame_ms").numbersOrNaN();
        double[] chunksMs = jobs.stream()
                .flatMap(job -> job.chunks().stream())
                .mapToDouble(chunk -> chunk.atMs() - INSIDE_CODEC_MS)
                .toArray();
        Deque<Job> waiting = new ArrayDeque<>(
                jobs.stream().sorted(Comparator.comparingDouble(Job::startedMs)).toList());
        List<Step> steps = new ArrayList<>();
        double nowMs = waiting.getFirst().prefillFromMs();
        for (double length : lengths) {
            while (!waiting.isEmpty() && waiting.getFirst().prefillFromMs() < nowMs + length / 2) {
                nowMs = waiting.removeFirst().startedMs();
            }
            double fromMs = nowMs;
            steps.add(new Step(
                    index,
                    steps.size() + 1,
                    length,
                    Arrays.stream(chunksMs).anyMatch(at -> at > fromMs && at <= fromMs + length)));
            nowMs += length;
        }
        return steps;
    }

    /** Steps counted by the number of jobs in them. */
    SortedMap<Integer, Integer> histogram() {
        SortedMap<Integer, Integer> counts = new TreeMap<>();
        performance.get("batch_histogram").members().forEach((size, count) -> {
            count.require(size.matches("\\d{1,4}"), "under a batch size");
            counts.put(Integer.parseInt(size), count.integer());
        });
        return counts;
    }
}
