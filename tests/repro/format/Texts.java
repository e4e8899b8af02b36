package repro.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import repro.base.Fmt;
import repro.base.Source;
import repro.format.console.ConsoleLog;
import repro.report.Finding;
import repro.study.Study;

/** Console tables for tests, with figures that agree with each other. */
public final class Texts {
    static final String COMMAND = "vllm bench serve --model acme/small --dataset-name random --random-input-len 64"
            + " --random-output-len 16 --num-prompts 40 --max-concurrency 4\n";

    public static final String SGLANG = """
            ============ Serving Benchmark Result ============
            Backend:                                 sglang
            Traffic request rate:                    inf
            Max reqeuest concurrency:                4
            Successful requests:                     40
            Benchmark duration (s):                  8.00
            Total input tokens:                      1300
            Total generated tokens:                  360
            Total generated tokens (retokenized):    355
            Request throughput (req/s):              5.00
            Input token throughput (tok/s):          162.50
            Output token throughput (tok/s):         45.00
            Total token throughput (tok/s):          207.50
            Concurrency:                             3.90
            ----------------End-to-End Latency----------------
            Mean E2E Latency (ms):                   780.00
            Median E2E Latency (ms):                 770.00
            ---------------Time to First Token----------------
            Mean TTFT (ms):                          140.00
            Median TTFT (ms):                        130.00
            P99 TTFT (ms):                           200.00
            ==================================================
            """;

    private Texts() {}

    /** vLLM's table of 40 requests with 64 tokens in and 16 out, at this cap and these times. */
    public static String vllm(int cap, double ttftMs, double tpotMs) {
        double seconds = 40.0 / cap * (ttftMs + 15 * tpotMs) / 1e3;
        return Fmt.of("""
                ============ Serving Benchmark Result ============
                Successful requests:                     40
                Failed requests:                         0
                Maximum request concurrency:             %d
                Benchmark duration (s):                  %.2f
                Total input tokens:                      2560
                Total generated tokens:                  640
                Request throughput (req/s):              %.2f
                Output token throughput (tok/s):         %.2f
                Peak concurrent requests:                9.00
                ---------------Time to First Token----------------
                Mean TTFT (ms):                          %5$.2f
                Median TTFT (ms):                        %5$.2f
                P99 TTFT (ms):                           %6$.2f
                -----Time per Output Token (excl. 1st token)------
                Mean TPOT (ms):                          %7$.2f
                Median TPOT (ms):                        %7$.2f
                ==================================================
                """, cap, seconds, 40 / seconds, 640 / seconds, ttftMs, 2 * ttftMs, tpotMs);
    }

    static String vllm() {
        return vllm(4, 200, 40);
    }

    static Study console(String text) {
        return Study.of(List.of(new ConsoleLog().read(Source.of("log", text))));
    }

    static List<String> ids(Study study) {
        return study.findings().stream().map(Finding::id).toList();
    }

    /** A point's JSON without where it stands in its text, and without its set-up, of which a claim leaves out the guesses. */
    static JsonNode anywhere(JsonNode point) {
        return ((ObjectNode) point.deepCopy()).without(List.of("line", "label", "inferred", "setup"));
    }
}
