package repro.verdict;

import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static repro.verdict.Sweeps.WORKLOAD;
import static repro.verdict.Sweeps.compare;
import static repro.verdict.Sweeps.one;
import static repro.verdict.Sweeps.runs;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.result.Point;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;

/** Which points may be compared, and which runs are repeats. */
class MatchingTest {
    private static final List<Run> RUNS = runs(0.998, 1, 1.002);

    @ParameterizedTest
    @CsvSource({
        "10, 1, 100, 10, 256, 100, false",
        "1, Infinity, 100, Infinity, Infinity, 100, false",
        "Infinity, Infinity, 100, Infinity, Infinity, 1000, false",
        "Infinity, 8, 4, Infinity, 8, 100, false",
        "Infinity, Infinity, 64, Infinity, 64, 64, true",
        "10, 256, 100, 10, Infinity, 100, true",
        "Infinity, 4, 100, Infinity, 4, 1000, true",
        "NaN, 4, 100, Infinity, 4, 100, true",
        "NaN, 4, 100, Infinity, 8, 100, false"
    })
    void theLoadIsTheRateTheCapAndTheCountWhereAllGoAtOnce(
            double rateA, double capA, double countA, double rateB, double capB, double countB, boolean same) {
        Comparison comparison = workloads(
                WORKLOAD.withLoad(rateA, capA).withCount(countA),
                WORKLOAD.withLoad(rateB, capB).withCount(countB));
        assertThat(comparison.verdict()).isEqualTo(same ? Verdict.REPRODUCED : Verdict.NOT_COMPARABLE);
        assertThat(comparison.ratios().isEmpty()).isEqualTo(!same);
    }

    @Test
    void lengthsAndDatasetsMustAgreeAndSeedsNeedNot() {
        assertThat(workloads(WORKLOAD, WORKLOAD.withLengths(540, 128)).comparable())
                .isTrue();
        assertThat(workloads(WORKLOAD, WORKLOAD.withLengths(1024, 128)).reason())
                .contains("input tokens");
        assertThat(workloads(WORKLOAD.stated("seed", "1"), WORKLOAD.stated("seed", "2"))
                        .comparable())
                .isTrue();
        assertThat(workloads(WORKLOAD.stated(Workload.DATASET, "random"), WORKLOAD.stated(Workload.DATASET, "sharegpt"))
                        .comparable())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "model, /models/Qwen2.5-7B-Instruct/, Qwen/Qwen2.5-7B-Instruct, same",
        "model, /hub/models--Qwen--Qwen2.5-7B/snapshots/a09a35, Qwen/Qwen2.5-7B, same",
        "model, Qwen/Qwen2.5-7B, Qwen/Qwen2.5-7B-Instruct, differs",
        "model, one/Llama-AWQ, another/Llama-AWQ, differs",
        "gpu, H100 80GB HBM3, NVIDIA H100 80GB HBM3, same",
        "gpu, H100, NVIDIA H100 PCIe, unknown",
        "gpu, 2xH100, H100 x 2, same",
        "gpu, 2 x H100, H100, differs",
        "gpu, RTX 4090, NVIDIA GeForce RTX 4090, same",
        "gpu, A100, H100, differs",
        "engine, vLLM v0.24.0, vllm 0.24.0, same",
        "engine, vllm 0.24.0, vllm 0.25.0, differs"
    })
    void namesAreReadAsPeopleWriteThem(String fact, String a, String b, String status) {
        assertThat(SetupDifferences.of(Setup.UNKNOWN.stated(fact, a), Setup.UNKNOWN.stated(fact, b), Criteria.DEFAULT))
                .filteredOn(difference -> difference.fact().equals(fact))
                .singleElement()
                .extracting(difference -> difference.status().toString())
                .isEqualTo(status);
    }

    @Test
    void shorterAnswersToTheSameCommandAreNoOtherWorkload() {
        Workload command = WORKLOAD.stated(Workload.DATASET, "sharegpt").stated("seed", "0");
        assertThat(workloads(command, command.withLengths(512, 60)).comparable())
                .isTrue();
        assertThat(workloads(WORKLOAD, WORKLOAD.withLengths(512, 60)).comparable())
                .isFalse();
    }

    @Test
    void unevenShortAnswersToTheSamePromptsAreNoOtherWorkload() {
        assertThat(workloads(WORKLOAD, WORKLOAD.withLengths(512, 60.3)).comparable())
                .isTrue();
    }

    @Test
    void runsAppendedUnderOtherMetadataAreJudgedToo() {
        Point old = new Point(WORKLOAD, Setup.UNKNOWN.stated("version", "old"), RUNS);
        Point later = new Point(WORKLOAD, Setup.UNKNOWN.stated("version", "new"), runs(2, 2, 2));
        assertThat(compare(new Result("test", List.of(old)), new Result("test", List.of(old, later)))
                        .reason())
                .contains("not-reproduced", "at 4 at once, new");
    }

    @Test
    void aStrictGateDoubtsALoadThatOneSideDoesNotState() {
        Result unknown = one(WORKLOAD.withLoad(POSITIVE_INFINITY, Double.NaN), Setup.UNKNOWN, RUNS);
        assertThat(Gate.of(compare(one(WORKLOAD, Setup.UNKNOWN, RUNS), unknown, Criteria.DEFAULT.asGate()))
                        .unproven())
                .singleElement()
                .asString()
                .contains("load is not known");
    }

    @Test
    void aDatasetFileIsAnotherOneIfItsNameAndItsLengthsDiffer() {
        Workload mine = WORKLOAD.stated("dataset-path", "mine.jsonl");
        Workload yours = WORKLOAD.stated("dataset-path", "yours.jsonl");
        assertThat(workloads(mine, yours).comparable()).isTrue();
        assertThat(workloads(mine, yours.withLengths(540, 128)).comparable()).isFalse();
    }

    @Test
    void theSameFlagsAreNotEnoughIfOtherLengthsWereSent() {
        Result full = one(
                RUNS.stream().map(run -> run.with(Run.INPUT_TOKENS, 512_000)).toList());
        Result half = one(
                RUNS.stream().map(run -> run.with(Run.INPUT_TOKENS, 256_000)).toList());
        assertThat(compare(full, half).reason()).contains("not-comparable", "tokens sent");
        assertThat(compare(full, full).comparable()).isTrue();
    }

    @Test
    void theProcessorIsTheHardwareOnlyWhereThereIsNoGpu() {
        Setup laptop = Setup.UNKNOWN.stated(Setup.GPU, "none").stated(Setup.CPU, "Apple M2");
        Setup other = laptop.stated(Setup.CPU, "Ryzen 7");
        assertThat(setups(laptop, other, Criteria.DEFAULT).reason()).contains("not-comparable", "cpu");
        assertThat(setups(laptop, other, Criteria.DEFAULT).ratios()).isNotEmpty();
        assertThat(setups(laptop.stated(Setup.GPU, "H100"), other.stated(Setup.GPU, "H100"), Criteria.DEFAULT)
                        .comparable())
                .isTrue();
        assertThat(setups(laptop, other, Criteria.DEFAULT.with(Criteria.Setups.VOUCHED))
                        .comparable())
                .isTrue();
        assertThat(setups(laptop, laptop, Criteria.DEFAULT.with(Criteria.Setups.KNOWN_SAME))
                        .reason())
                .contains("model, engine");
    }

    @Test
    void onlyTrueRepeatsShareAPointAndPointsAreMatchedInAnyOrder() {
        Setup vllm = Setup.UNKNOWN.stated("framework", "vllm");
        Setup sglang = Setup.UNKNOWN.stated("framework", "sglang");
        Point first = new Point(WORKLOAD, vllm, RUNS);
        Point longer = new Point(WORKLOAD.withLengths(540, 128), vllm, runs(2, 2, 2));
        Point rival = new Point(WORKLOAD, sglang, runs(3, 3, 3));
        Point busier = new Point(WORKLOAD.withLoad(POSITIVE_INFINITY, 8), vllm, runs(4, 4, 4));
        Result result = Result.of("test", List.of(first, longer, rival, busier, first));
        assertThat(result.points()).extracting(point -> point.runs().size()).containsExactly(6, 3, 3, 3);
        assertThat(result.pointNames()).contains("4 at once, 512 tokens in, 128 out, sglang");
        assertThat(compare(result, new Result("test", result.points().reversed()))
                        .verdict())
                .isEqualTo(Verdict.REPRODUCED);
    }

    private static Comparison workloads(Workload a, Workload b) {
        return compare(one(a, Setup.UNKNOWN, RUNS), one(b, Setup.UNKNOWN, RUNS));
    }

    private static Comparison setups(Setup a, Setup b, Criteria rules) {
        return compare(one(WORKLOAD, a, RUNS), one(WORKLOAD, b, RUNS), rules);
    }
}
