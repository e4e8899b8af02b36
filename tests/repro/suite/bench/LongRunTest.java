package repro.suite.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.analysis.Stats;
import repro.base.Json;
import repro.base.Shelf;
import repro.base.Source;
import repro.result.Metric;
import repro.result.Request;
import repro.testing.Given;

/** What keeps a long run out of memory must change none of its figures. */
class LongRunTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 350})
    void aTallyGivesTheStatisticsOfItsSamplesToTheLastDigit(int count) {
        Random random = new Random(count);
        List<Request> requests = IntStream.range(0, count)
                .mapToObj(_ -> Request.ok(
                        Request.Send.UNKNOWN,
                        Request.Times.ofChunks(
                                random.ints(9, 1, 500)
                                        .sorted()
                                        .mapToDouble(us -> us / 1e6)
                                        .toArray(),
                                random.nextDouble()),
                        Request.Tokens.of(9, 9)))
                .toList();
        for (Metric metric : Metric.TIMES) {
            double[] samples = metric.samples(requests);
            TimeCounts counts = TimeCounts.of(metric, requests);
            for (String name : List.of("mean", "median", "p0", "p33.3", "p90", "p95", "p99", "p100")) {
                assertThat(counts.named(name)).as(name).isEqualTo(Stats.named(name, samples));
            }
            assertThat(counts.named("std")).isCloseTo(Stats.named("std", samples), within(1e-9));
            assertThat(counts.thinned(samples.length)).isSorted().containsExactlyInAnyOrder(samples);
            assertThat(TimeCounts.of(metric, List.of()).named("p99")).isNaN();
        }
    }

    @Test
    void aShelfGivesBackWhatWentToTheDisk() {
        Shelf shelf = new Shelf();
        List<String> texts =
                IntStream.range(0, 6).mapToObj(i -> ("é" + i).repeat(400_000)).toList();
        List<Supplier<JsonNode>> kept = texts.stream()
                .map(text -> shelf.keep(Json.tree(text).toString().getBytes(UTF_8)))
                .toList();
        assertThat(kept.stream().map(value -> value.get().asText()).toList().equals(texts))
                .isTrue();
    }

    @Test
    void aStoredRecordReadsAsAnyOtherFileDoes() {
        ObjectNode record = Json.object().putNull("varied");
        ArrayNode requests =
                record.putArray("runs").addObject().put("unit", "u").putArray("requests");
        requests.addObject().put("index", 0).putArray("chunks_us").add(1).add(2.5);
        requests.addNull();
        Path file = folder.resolve("record.json");
        Json.write(file, record);
        assertThat(Source.stored(file).json().json().toString()).isEqualTo(record.toString());
        Given.file(file, "{\"runs\": [{\"requests\": [{\"index\": 0},");
        assertThat(Source.stored(file).jsonFault())
                .isEqualTo(Source.of(file).jsonFault())
                .isNotEmpty();
    }
}
