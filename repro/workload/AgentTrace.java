package repro.workload;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import repro.analysis.Stats;

/**
 * Reads an agent's run, in the form that kv-cache-tester writes and AIPerf calls "weka". Each request gives the length and
 * the hashes of its whole prompt. It continues the earlier request with the longest prompt that it starts with, which
 * also covers a context that was cut, and a sub-agent. Requests that overlapped go one after another.
 */
final class AgentTrace {
    /**
     * What one request adds to the context that it continues.
     *
     * @param hashes those of the blocks that it adds
     * @param context its whole prompt's length, if all earlier answers run to their limits
     */
    record Step(
            int continues, List<String> hashes, int blockTokens, int tokens, int output, double thinkS, int context) {}

    private record Timed(DatasetFile.Item request, double atS) {}

    private AgentTrace() {}

    static List<Step> steps(DatasetFile.Item trace, OptionalInt outputLen) {
        int block = trace.whole("block_size", 1);
        Map<Long, Integer> byPrompt = new HashMap<>();
        List<Step> steps = new ArrayList<>();
        double idleFromS = 0;
        for (Timed timed : requests(trace, 0)
                .sorted(Comparator.comparingDouble(Timed::atS))
                .toList()) {
            DatasetFile.Item request = timed.request();
            List<String> hashes = request.hashes("hash_ids");
            int continues = -1;
            long prefix = 0;
            for (String hash : hashes) {
                prefix = prefix * 0x9E3779B97F4A7C15L + hash.hashCode() + 1;
                continues = byPrompt.getOrDefault(prefix, continues);
            }
            byPrompt.put(prefix, steps.size());
            int before = continues < 0
                    ? 0
                    : steps.get(continues).context() + steps.get(continues).output();
            int tokens = Math.max(1, request.whole("in", 1) - before);
            steps.add(new Step(
                    continues,
                    List.copyOf(hashes.subList(Math.min(hashes.size(), before / block), hashes.size())),
                    block,
                    tokens,
                    outputLen.orElseGet(() -> Math.max(1, request.whole("out", 0))),
                    Math.max(0, timed.atS() - idleFromS),
                    before + tokens));
            idleFromS = Math.max(idleFromS, timed.atS() + Stats.known(request.seconds("api_time", 1), 0));
        }
        return steps;
    }

    /** A sub-agent's times count from its own start, unless they lie after that. */
    private static Stream<Timed> requests(DatasetFile.Item owner, double startS) {
        List<DatasetFile.Item> requests = owner.items("requests");
        double fromS = requests.stream().anyMatch(request -> request.seconds("t", 1) < startS) ? startS : 0;
        return requests.stream().flatMap(request -> {
            double atS = fromS + Stats.known(request.seconds("t", 1), 0);
            return request.json().has("requests") ? requests(request, atS) : Stream.of(new Timed(request, atS));
        });
    }
}
