package repro.rerun;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;

/** From a table of llama-bench to its commands, and through a scripted llama-bench to a verdict. */
@DisabledOnOs(OS.WINDOWS)
class LlamaBenchRerunTest {
    private static final String MODEL = "llama 7B Q4_0 | 3.56 GiB | 6.74 B | CUDA";

    /** Makes 50 tokens a second, or 60 with flash attention. */
    private static final String SCRIPT = """
            #!/bin/sh
            [ "$1" = --help ] && { echo '-o <json|jsonl> --load-mode'; exit; }
            fa=-1 rate=50 threads=4 prompt=0 gen=0
            while [ $# -gt 0 ]; do
              case $1 in
                -fa) fa=$2; [ $2 = 1 ] && rate=60;;
                -t) threads=$2;;
                -p) prompt=$2;;
                -n) gen=$2;;
                -mla|-mmp) echo "error: invalid parameter for argument: $1" >&2; exit 1;;
                -ub) echo 'CUDA error: out of memory' >&2; echo '#0 main' >&2; exit 134;;
                -b) exit;;
              esac
              shift 2
            done
            echo '{"build_number": 7, "backends": "CUDA", "model_type": "llama 7B Q4_0", "model_size": 3825065984,' \\
              '"model_n_params": 6738415616, "n_threads": '$threads', "flash_attn": '$fa', "n_prompt": '$prompt',' \\
              '"n_gen": '$gen', "avg_ts": '$rate'.000000}'
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void install() {
        assertThat(Given.file(folder.resolve("llama-bench"), SCRIPT).toFile().setExecutable(true))
                .isTrue();
        Given.file(folder.resolve("m.gguf"), "");
    }

    private static String table(String columns, String... rows) {
        return "| model | size | params | backend | " + columns + " | test | t/s |\n| " + String.join(" |\n| ", rows)
                + " |\n";
    }

    private static String oneTest(String columns, String values) {
        return table(columns, MODEL + " | " + values + " | tg128 | 50.00 ± 0.10");
    }

    private Cli print(String text, Object... args) {
        return Cli.run(
                "rerun",
                Given.file(folder.resolve("table.md"), text),
                "--json",
                "--out",
                folder.resolve("out"),
                List.of(args));
    }

    private Cli run(String text, Object... args) {
        Stream<Object> own =
                Stream.of("--model", folder.resolve("m.gguf"), "--engine-cmd", folder.resolve("llama-bench"));
        return print(text, Stream.concat(own, Stream.of(args)).toArray());
    }

    private static String verdict(Cli cli) {
        return cli.json().get("verdict").text();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "ngl | n_cpu_moe | lzm | rpk | fitc # 99 | 12 | off | 0 | 512 # -ngl 99 -ncmoe 12 -lzm off --repack 0 -fitc 512 # jsonl",
                "override_tensor # blk.*(up|down)=CPU;a=CUDA0 # -ot 'blk.*(up|down)=CPU;a=CUDA0' # jsonl",
                "mla | amb | ser | rtr | fmoe # 2 | 512 | 6,1 | 1 | 0 # -mla 2 -fmoe 0 -amb 512 -ser 6,1 -rtr 1 # json",
                "defer | no-fug | cuda # 1 | 1 | fusion=0 # --defer-experts -no-fug 1 -cuda fusion=0 # json"
            })
    void eachColumnBecomesItsFlag(String columns, String values, String flags, String format) {
        Node json = print(oneTest(columns, values)).exits(0).json();
        assertThat(json.get("commands").texts())
                .containsExactly(
                        "llama-bench -m MODEL.gguf " + flags + " -p 0 -n 128 -o " + format + " >> rerun.jsonl");
        assertThat(json.members()).containsOnlyKeys("suite", "repeats", "compare", "commands");
    }

    @Test
    void theForksJsonGetsTheForksFlags() {
        String json = """
                [{"cuda": true, "rpc": "0", "flash_attn": false, "mla_attn": 3, "ser": "-1,0", "repack": true, "cuda_params": "",
                  "override_tensor": "a=CPU,b=CPU", "n_prompt": 512, "n_gen": 32, "avg_ns": 1000000000, "avg_ts": 32, "test": "tg32@pp512"}]
                """;
        assertThat(print(json).json().get("commands").texts())
                .containsExactly(
                        "llama-bench -m MODEL.gguf -fa 0 -ot a=CPU,b=CPU -mla 3 -rtr 1 -p 0 -n 0 -gp 512,32 -o json >> rerun.jsonl");
    }

    @ParameterizedTest
    @CsvSource({"turbo,3,turbo=3", "rpc,far:50052,rpc=far:50052", "dev,RPC0,-dev RPC0", "threads,1-64,-t 1-64"})
    void aLostColumnIsNamedAndNeverPassedAndRulesAVerdictOut(String column, String value, String named) {
        Cli printed = print(oneTest(column, value));
        assertThat(printed.findings()).contains(named);
        assertThat(printed.json().get("compare").text()).endsWith("--differ engine");
        Cli ran = run(oneTest(column, value), "--same-setup").exits(0);
        assertThat(verdict(ran)).isEqualTo("not-comparable");
        assertThat(ran.findings()).contains(named);
        assertThat(Given.text(folder.resolve("out/llama-bench.log"))).contains("m.gguf -p 0 -n 128 -o jsonl");
    }

    @Test
    void aClaimsFlagsAreSortedTooAndItsOtherPointsAreLeftOut() {
        String claim = """
                setup: {engine_flags: --flash-attn 1 --rpc far:1 -m theirs.gguf -t 4}
                points: [{test: tg128, tokens_per_s: 50}, {max_concurrency: 1, output_throughput: 40}]
                """;
        Cli printed = print(claim);
        assertThat(printed.json().get("commands").texts())
                .containsExactly("llama-bench -m MODEL.gguf --flash-attn 1 -t 4 -p 0 -n 128 -o jsonl >> rerun.jsonl");
        assertThat(printed.findings()).contains("--rpc far:1; -m theirs.gguf", "no tests of llama-bench: 2");
        print(claim, "--point", "1,2").refuses("--point mixes");
    }

    @Test
    void itEndsAsCompareDoesAndKeepsItsOutput() {
        String table = table("fa", MODEL + " | 0 | tg128 | 50.00 ± 0.10", MODEL + " | 1 | tg128 | 60.00 ± 0.10");
        Node ran = run(table, "--repeat", 4, "--same-setup").exits(0).json();
        Path output = folder.resolve("out/rerun.jsonl");
        Node compared = Cli.run(
                        "compare",
                        folder.resolve("table.md"),
                        output,
                        "--json",
                        "--same-setup",
                        "--out",
                        folder.resolve("out"))
                .json();
        assertThat(ran.get("verdict").text()).isEqualTo("reproduced");
        assertThat(ran.members().keySet()).isEqualTo(compared.members().keySet());
        assertThat(ran.get("answer").text()).isEqualTo(compared.get("answer").text());
        run(table).refuses("is there already");
        assertThat(Given.text(output)).hasLineCount(8);
    }

    @Test
    void someTestsOfTheUsersModelAreJudgedByThemselves() {
        String table = table(
                "threads | fa",
                MODEL + " | 2 | 0 | tg128 | 50.00 ± 0.10",
                MODEL + " | 4 | 0 | tg128 | 50.00 ± 0.10",
                MODEL + " | 4 | 1 | tg128 | 600.00 ± 0.10",
                "llama 7B Q8_0 | 6.67 GiB | 6.74 B | CUDA | 8 | 0 | tg128 | 30.00 ± 0.10");
        Cli ran = run(table, "--point", "2,3,4", "--same-setup").exits(1);
        assertThat(ran.json().get("points").list())
                .map(point -> point.get("verdict").text())
                .hasSize(2)
                .endsWith("not-reproduced")
                .doesNotContain("not-comparable");
        assertThat(ran.findings()).contains("of another model: 4");
        assertThat(ran.json().at("/rounds/stopped").text()).isEqualTo("settled");
    }

    @ParameterizedTest
    @CsvSource({
        "Q4_0,IQ4_NL - 4.5 bpw,--same-setup,not-comparable",
        "3.56,3.80,--same-setup,not-comparable",
        "7B Q4_0,?B mostly Q4_0,--same-setup,reproduced",
        "CUDA,Metal,--margin=10,not-comparable"
    })
    void anotherModelOrBackendGetsNoVerdict(String ours, String theirs, String option, String expected) {
        assertThat(verdict(run(oneTest("mmap", "0").replace(ours, theirs), option)))
                .isEqualTo(expected);
    }

    @Test
    void whatGoesWrongGetsOneLine() {
        String table = oneTest("fa", "0");
        print(table, "--model", "absent.gguf").refuses("absent.gguf is no file");
        print(table, "--model", folder.resolve("m.gguf"), "--engine-cmd", folder.resolve("absent"))
                .refuses("was not found");
        run(table, "--quick").refuses("--quick does not apply");
        assertThat(run(oneTest("mla", "2")).exits(3).err()).hasLineCount(1).contains("rejects -mla");
        assertThat(run(oneTest("n_ubatch", "9")).exits(3).err()).hasLineCount(1).contains("134: CUDA error");
        assertThat(run(oneTest("n_batch", "9")).exits(3).err()).hasLineCount(1).contains("0 results for 1 test");
        assertThat(folder.resolve("out/rerun.jsonl")).doesNotExist();
    }
}
