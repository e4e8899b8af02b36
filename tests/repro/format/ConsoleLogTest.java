package repro.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static repro.format.Texts.COMMAND;
import static repro.format.Texts.SGLANG;
import static repro.format.Texts.console;
import static repro.format.Texts.ids;
import static repro.format.Texts.vllm;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import repro.Repro;
import repro.format.command.BenchFlags;
import repro.result.Fact;
import repro.result.Point;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Study;
import repro.testing.Given;

/** The console tables of vLLM and SGLang. */
class ConsoleLogTest {
    private static final String NAMESPACE =
            "Namespace(subparser='bench', dispatch_function=<function cmd at 0x7f>, seed=3,"
                    + " num_prompts=50, dataset_name='random', dataset_path=None, random_input_len=64, random_output_len=16,"
                    + " sonnet_input_len=550, limits={(1, 2): 0.5}, max_concurrency=4, model='acme/small', request_rate=inf,"
                    + " ignore_eos=False, goodput=['ttft:900', 'tpot:50'], header=['Authorization=Bearer abcdefgh1234'])\n";

    private static Point only(String text) {
        List<Point> points = console(text).result().points();
        assertThat(points).hasSize(1);
        return points.getFirst();
    }

    @Test
    void aTableAloneGivesItsFiguresAndItsLoad() {
        Point point = only(vllm());
        assertThat(point.value("output_throughput")).isEqualTo(80);
        assertThat(point.value("median_ttft_ms")).isEqualTo(200);
        assertThat(point.value("p99_ttft_ms")).isEqualTo(400);
        assertThat(point.workload().load()).isEqualTo("4 at once");
        assertThat(point.workload().lengths()).isEqualTo("64 tokens in, 16 out");
        assertThat(console(vllm()).mismatches()).isEmpty();
    }

    @Test
    void itReadsTheSameHoweverItWasPasted() {
        Map<String, UnaryOperator<String>> ways = Map.of(
                "indented", text -> text.indent(4),
                "quoted", text -> text.replaceAll("(?m)^", "> "),
                "from a container", text -> text.replaceAll("(?m)^", "bench-1  | 2026-01-05T10:00:01.5Z [rank0]: "),
                "in colour", text -> text.replaceAll("(?m)^(.*?:)( +)(.*)", "\033[1;36m$1\033[0m$2\033[32m$3\033[0m"),
                "with its escapes lost", text -> text.replaceAll("(?m)^(.*?:)( +)", "[36m$1[0m$2[1m"),
                "from Windows", text -> "\ufeff" + text.replace("\n", "\r\n"),
                "on one line", text -> text.replaceAll("\\s+", " "),
                "in a page",
                        text -> "# Results\n\nBackend: ours. Concurrency: 12\n```\n" + text
                                + "```\nMean TTFT (ms): 5 is our goal.\n",
                "among a server's lines", text -> text.replace("\nTotal", "\nINFO: 200 OK\n\nTotal"),
                "without its rules", text -> text.replaceAll("(?m)^[=-].*\n", ""));
        for (String table : List.of(vllm(), SGLANG)) {
            ways.forEach((way, change) -> {
                if (!way.equals("without its rules") || !table.equals(SGLANG)) {
                    assertThat(Texts.anywhere(only(change.apply(table)).json()))
                            .as(way)
                            .isEqualTo(Texts.anywhere(only(table).json()));
                }
            });
        }
    }

    @Test
    void twoDecimalsAreTheTolerance() {
        assertThat(console(vllm().replace("80.00", "80.05")).mismatches()).isEmpty();
        assertThat(Given.mismatches(console(vllm().replace("80.00", "80.07"))))
                .containsExactly("table 1: Output token throughput (tok/s)");
        assertThat(console(vllm(4, 211, 41).replace("8.26", "8.3")).mismatches())
                .isEmpty();
    }

    @Test
    void aCommandAboveOrBelowGivesTheWorkload() {
        String continued = "$ " + COMMAND.replace(" --", " \\ \n    --").replace("--num-prompts", "--num-prompt");
        for (String text : List.of(COMMAND + vllm(), vllm() + COMMAND, continued + vllm())) {
            Point point = only(text);
            assertThat(point.workload().settings().get(Workload.DATASET))
                    .isEqualTo(new Fact("random", Fact.Basis.STATED));
            assertThat(point.setup().value(Setup.MODEL)).isEqualTo("acme/small");
        }
        String second = COMMAND.replace("concurrency 4", "concurrency 8").replace("small", "large");
        assertThat(console(vllm() + COMMAND + vllm(8, 300, 50) + second)
                        .result()
                        .points())
                .extracting(point -> point.setup().value(Setup.MODEL))
                .containsExactly("acme/small", "acme/large");
    }

    @Test
    void aCommandThatCannotHaveMadeTheTableIsNamedAndNotBelieved() {
        Study study = console(COMMAND.replace("input-len 64", "input-len 8000") + vllm());
        assertThat(ids(study)).contains("command-does-not-fit");
        assertThat(study.result().points().getFirst().workload().inputLen()).isEqualTo(64);
        assertThat(study.mismatches()).isEmpty();
    }

    @Test
    void aLoopsCommandServesEachOfItsTables() {
        String loop = "for c in 4 8; do " + COMMAND.replace("concurrency 4", "concurrency $c") + "done\n";
        assertThat(console(loop + vllm() + vllm(8, 300, 50)).result().points())
                .extracting(point ->
                        point.workload().load() + " " + point.workload().setting(Workload.DATASET))
                .containsExactly("4 at once random", "8 at once random");
    }

    @Test
    void aLoggedNamespaceAlsoShowsTheFailuresThatOldTablesHide() {
        String old = vllm().replaceAll("(Failed|Peak).*\n", "");
        Point point = only(NAMESPACE + old);
        assertThat(point.value("failed")).isEqualTo(10);
        assertThat(point.workload().count()).isEqualTo(50);
        assertThat(point.workload().setting("seed")).isEqualTo("3");
        assertThat(point.workload().setting("goodput")).isEqualTo("ttft:900 tpot:50");
        assertThat(point.toString()).doesNotContain("abcdefgh1234", "sonnet", "ignore-eos");

        Study typed = console(COMMAND.replace("prompts 40", "prompts 50") + old);
        assertThat(typed.result().points().getFirst().value("failed")).isNaN();
        assertThat(ids(typed)).contains("requests-missing");
    }

    @Test
    void sglangsFlagsKeepTheirOwnMeaning() {
        String command = COMMAND.replace("vllm bench serve", "python3 -m sglang.bench_serving");
        Point point =
                only("python -m sglang.launch_server --model-path acme/small --tp 2 --api-key abcdefgh1234 --port 1\n"
                        + command + SGLANG);
        assertThat(point.workload().setting(BenchFlags.SGLANG_RATIO)).isEqualTo("0");
        assertThat(point.workload().inputLen()).isEqualTo(64);
        assertThat(point.value("median_e2el_ms")).isEqualTo(770);
        assertThat(point.setup().value(Setup.ENGINE_FLAGS)).isEqualTo("--tp 2");

        Study noDataset = console(command.replace("--dataset-name random", "") + SGLANG);
        assertThat(ids(noDataset)).contains("lengths-had-no-effect");
        assertThat(noDataset.result().points().getFirst().workload().setting(Workload.DATASET))
                .isEqualTo("sharegpt");
    }

    @Test
    void tablesAreRepeatsOnlyWhereNothingSuggestsAChange() {
        String again = vllm(4, 210, 41);
        assertThat(only(COMMAND + vllm() + "\nRun 2\n" + COMMAND + again).runs())
                .hasSize(2);
        assertThat(only(vllm() + again).runs()).hasSize(2);
        assertThat(console(vllm() + "\nWith FP8:\n" + again).result().points()).hasSize(2);
        assertThat(console("Before and after:\n" + vllm() + again).result().points())
                .hasSize(2);
        String noLoad = vllm().replaceAll("(Failed|Peak|Maximum).*\n", "");
        assertThat(console(noLoad + noLoad).result().points()).hasSize(2);
        assertThat(console("Traffic request rate: 2.0\n" + noLoad + "Traffic request rate: 4.0\n" + noLoad)
                        .result()
                        .points())
                .extracting(point -> point.workload().requestRate())
                .containsExactly(2.0, 4.0);
    }

    @Test
    void placeholdersAreNoFiguresAndTwoColumnsAreRefused() {
        Study blank = console(vllm().replaceAll("\\d+\\.\\d\\d", "xxx"));
        assertThat(blank.findings().getFirst().id()).isEqualTo("no-figures");
        assertThat(blank.result().points().getFirst().value("output_throughput"))
                .isNaN();
        assertThatThrownBy(() -> console(vllm().replaceAll("(\\d+\\.\\d\\d)", "$1    12.00")))
                .hasMessageContaining("side by side");
        assertThatThrownBy(() -> console(vllm().replaceAll("(?m)^(.+)$", "$1    $1")))
                .hasMessageContaining("side by side");
    }

    @Test
    void aCutFigureIsLeftOutAndDecimalCommasAreRefused() {
        String cut = vllm().substring(0, vllm().indexOf("400.00") + 2);
        assertThat(only(cut).value("p99_ttft_ms")).isNaN();
        assertThat(ids(console(cut))).contains("table-cut-off");
        assertThat(only(cut + "0.00").value("p99_ttft_ms")).isEqualTo(400);
        assertThatThrownBy(() -> console(vllm().replace('.', ','))).hasMessageContaining("decimal point");
    }

    @Test
    void aFirstTokenThatEqualsTheLatencyMeansNoStream() {
        String unstreamed = SGLANG.replace("140.00", "780.00")
                .replace("130.00", "770.01")
                .replace("200.00", "900.00\nMean TPOT (ms): 1.76\nMedian TPOT (ms): -0.00");
        assertThat(console(unstreamed).findings().getFirst().id()).isEqualTo("not-streamed");
        assertThat(console(unstreamed).mismatches()).isEmpty();
    }

    @Test
    void publishedTables() {
        Study sweep = Repro.read(Given.outside("results/vllm-console-sweep.txt"));
        assertThat(sweep.result().points())
                .extracting(point -> point.value("output_throughput"))
                .containsExactly(18.75, 27.28, 53.18, 85.64, 142.52, 218.64);

        Study withCommand = Repro.read(Given.outside("results/vllm-console-with-command.txt"));
        Point point = withCommand.result().points().getFirst();
        assertThat(point.workload().load() + "; " + point.workload().lengths())
                .isEqualTo("400 at once; 1000 tokens in, 1000 out");
        assertThat(point.value("median_ttft_ms")).isEqualTo(305613.29);

        Study sglang = Repro.read(Given.outside("results/sglang-console.txt"));
        assertThat(sglang.findings().getFirst().id()).isEqualTo("not-streamed");
        assertThat(sglang.result().points())
                .extracting(each -> each.workload().requestRate())
                .containsExactly(2.0, 4.0);

        Study blank = Repro.read(Given.outside("results/sglang-console-placeholders.txt"));
        assertThat(blank.answer()).contains("no figures");
        assertThat(List.of(sweep, withCommand, sglang, blank))
                .allMatch(study -> study.mismatches().isEmpty());
    }
}
