package repro.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import repro.base.Node;
import repro.cli.Catalog;
import repro.report.Finding;
import repro.result.Metric;
import repro.study.Study;
import repro.testing.Given;

/** Other people's pages, against the speeds and the other numbers that their index lists. */
class PublishedPagesTest {
    @TestFactory
    Stream<DynamicTest> everyListedSpeedIsFoundAndNothingElseIsTakenForOne() {
        Path index = Given.outside("pages/index.json");
        return Given.json(index).list().stream()
                .filter(page -> !page.get("speeds").list().isEmpty())
                .map(page -> DynamicTest.dynamicTest(
                        page.get("file").text(),
                        () -> check(index.resolveSibling(page.get("file").text()), page)));
    }

    private static void check(Path file, Node labels) {
        Study study = Catalog.read(file);
        List<Float> speeds = study.result().points().stream()
                .flatMap(point -> Metric.SPEEDS.stream()
                        .flatMap(metric -> Stream.of(
                                point.value(metric),
                                metric == Metric.REAL_TIME_FACTOR ? 1 / point.value(metric) : Double.NaN)))
                .map(Double::floatValue)
                .toList();
        assertThat(speeds).containsAll(numbers(labels.get("speeds")));
        assertThat(numbers(labels.get("not_speeds"))).noneMatch(speeds::contains);
        assertThat(study.mismatches()).isEmpty();
        List<String> accusations = study.findings().stream()
                .filter(Finding::warns)
                .map(Finding::id)
                .filter(id -> id.matches("beyond-the-limit|above-plain-decoding"))
                .distinct()
                .toList();
        assertThat(accusations)
                .isEqualTo(
                        file.getFileName().toString().startsWith("24-") ? List.of("above-plain-decoding") : List.of());
    }

    private static List<Float> numbers(Node list) {
        return list.list().stream().map(number -> (float) number.number()).toList();
    }
}
