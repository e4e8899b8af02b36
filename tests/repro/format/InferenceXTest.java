package repro.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.Repro;
import repro.result.Point;
import repro.study.Study;
import repro.testing.Given;

/** InferenceX's aggregates. */
class InferenceXTest {
    static final String ROWS = """
            [{"hw": "h200", "conc": 8, "model": "acme/big", "isl": 1024, "osl": 512, "tp": 4, "tput_per_gpu": 300.5,
              "output_tput_per_gpu": 100.25, "median_ttft": 0.25, "median_tpot": 0.02, "median_intvty": 50.0},
             {"hw": "gb200", "conc": 64, "isl": 1024, "osl": 512, "disagg": true, "num_prefill_gpu": 4, "num_decode_gpu": 8,
              "tput_per_gpu": 500, "output_tput_per_gpu": 250, "input_tput_per_gpu": 1000, "mean_ttft": 1.5},
             {"hw": "b200", "conc": 2, "tp": 2, "scenario_type": "agentic-coding", "num_requests_total": 25,
              "num_requests_successful": 20, "request_accounting": {"records_error_dropped": 1},
              "request_metrics": {"latency": {"ttft": {"p50": 3.5}}, "throughput": {"output": {"tokens_per_second": 40}}}}]
            """;

    @Test
    void secondsBecomeMillisecondsAndRatesAreForTheWholeServer(@TempDir Path folder) {
        Study study = Repro.read(Given.file(folder.resolve("agg.json"), ROWS));
        List<Point> points = study.result().points();
        assertThat(points).extracting(point -> point.value("output_throughput")).containsExactly(401.0, 2000.0, 40.0);
        assertThat(points.getFirst().value("median_ttft_ms")).isEqualTo(250);
        assertThat(points.getFirst().workload().lengths()).isEqualTo("1024 tokens in, 512 out");
        assertThat(points.getLast().value("median_ttft_ms")).isEqualTo(3500);
        assertThat(points.getLast().value("failed")).isEqualTo(1);
        assertThat(study.mismatches()).isEmpty();
    }

    @Test
    void aPublishedAggregateKeepsItsTwoSetUpsApart() {
        Study study = Repro.read(Given.outside("results/inferencex-aggregate.json"));
        List<Point> points = study.result().points();
        assertThat(points).extracting(point -> point.value("completed")).containsExactly(286.0, 140.0);
        assertThat(points.getFirst().value("mean_ttft_ms")).isCloseTo(29144.4, within(0.1));
        assertThat(points.getFirst().value("output_throughput")).isCloseTo(87.526, within(0.001));
        assertThat(study.mismatches()).isEmpty();
    }
}
