//JAVA 25
//SOURCES ../repro/package-info.java

package bench;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import repro.base.Fmt;
import repro.model.Models;
import repro.workload.CommandWords;
import repro.workload.PointSettings;
import repro.workload.Requests;
import repro.workload.Tokenizer;

/** Times the making of one point's requests, the tokenizer's start included. Its arguments are workload flags. */
public final class Preparation {
    private Preparation() {}

    public static void main(String[] args) {
        PointSettings point =
                PointSettings.expand(CommandWords.flags(List.of(args))).getFirst();
        long start = System.nanoTime();
        double cpuBefore = cpuSeconds();
        try (Tokenizer tokenizer = Tokenizer.open(point, Models.small())) {
            long tokens = Requests.of(point, tokenizer, 0).inputTokens();
            System.out.println(Fmt.of(
                    "%d tokens in %.1f s, with %.1f s of CPU",
                    tokens, (System.nanoTime() - start) / 1e9, cpuSeconds() - cpuBefore));
        }
    }

    /** Of this process and the tokenizer's. */
    private static double cpuSeconds() {
        ProcessHandle self = ProcessHandle.current();
        return Stream.concat(Stream.of(self), self.children())
                .mapToDouble(process ->
                        process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3)
                .sum();
    }
}
