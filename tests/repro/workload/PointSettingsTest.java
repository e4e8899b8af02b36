package repro.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static repro.workload.Workloads.point;
import static repro.workload.Workloads.points;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import repro.base.Failure;
import repro.base.Json;
import repro.result.Fact;
import repro.result.Workload;

/** From flags, typed or published, to the settings of points. */
class PointSettingsTest {
    @CommandLine.Command
    static final class Command {
        @CommandLine.Mixin
        WorkloadOptions options = new WorkloadOptions();
    }

    @Test
    void listsMakeAPointForEachCombinationWithTheLoadVaryingFastest() {
        assertThat(points("--max-concurrency 1,4 --input-len 8,16"))
                .extracting(p -> p.inputLen().getAsInt() + "/"
                        + p.load().maxConcurrency().getAsInt())
                .containsExactly("8/1", "8/4", "16/1", "16/4");
    }

    @Test
    void typedFlagsAreReadAsVllmReadsThemAndHeadersAreKeptApart() throws IOException {
        Command command = new Command();
        new CommandLine(command)
                .setAllowOptionsAsOptionParameters(true)
                .parseArgs(CommandWords.split("--goodput ttft:200 tpot:50 --num_prompts=3 --seed 1 --seed 2 --header"
                                + " X-Team=blue=ish --save-result --metadata a=1 b=2 --top-k -1")
                        .toArray(String[]::new));
        PointSettings point = command.options.points().getFirst();
        assertThat(point.goodputMs()).isEqualTo(Map.of("ttft", 200.0, "tpot", 50.0));
        assertThat(point.flags()).containsOnlyKeys("goodput", "num-prompts", "seed", "top-k");
        assertThat(point.seed()).isEqualTo(2);
        assertThat(command.options.headers()).isEqualTo(Map.of("X-Team", "blue=ish"));
        String saved = Json.MAPPER.writeValueAsString(point);
        assertThat(saved).doesNotContain("blue");
        assertThat(Json.MAPPER.readValue(saved, PointSettings.class)).isEqualTo(point);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "--lora-modules a b | --lora-modules is a flag of vllm bench serve that repro lacks",
                "--probe-request-rate 2 | --probe-request-rate with this value",
                "--dataset-name hf | --dataset-name hf is not one that repro has",
                "--backend openai-embeddings | --backend openai-embeddings is not one",
                "--endpoint /v1/chat/completions | needs --backend openai-chat",
                "--dataset-path x.json | the random dataset reads no file",
                "--dataset-name timed_trace --backend openai-chat | timed_trace sends token ids",
                "--no-self-timed | only with --dataset-name timed_trace",
                "--random-range-ratio 1.0 | 0 for fixed lengths",
                "--request-rate 0 | a number above 0",
                "--request-rate $QPS | not '$QPS'",
                "--request-rate 2 --ramp-up-strategy linear | does not go with",
                "--input-len 1,024 | a comma separates points",
                "--dataset-name custom --random-input-len 8,16 | the same point twice",
                "--num-prompts 1000001 | from 1 to 1000000",
                "--num-prompts 100000 --input-len 8192 | 100 million tokens",
                "--input-len 1,2,3,4,5,6 --output-len 1,2,3,4,5,6 --request-rate 1,2,3,4,5,6 | 200 points",
                "--goodput itl:5 | ttft, tpot or e2el",
                "--extra-body [] | a JSON object",
                "--extra-body '{\"stream\": false}' | turns streaming off",
                "--extra-body '{\"api_key\": \"abcdefgh12345\"}' | key"
            })
    void whatCannotBeRunIsRefusedByName(String command, String message) {
        assertThatThrownBy(() -> points(command)).isInstanceOf(Failure.class).hasMessageContaining(message);
    }

    @Test
    void aLoggedNamespaceWithEveryDefaultAsksForNothing() {
        Map<String, String> logged = Map.of(
                "lora-modules",
                "None",
                "use-beam-search",
                "False",
                "best-of",
                "1",
                "tokenizer-mode",
                "auto",
                "probe-request-rate",
                "0.0",
                "hf-split",
                "train",
                "ignore-eos",
                "False",
                "port",
                "80");
        assertThat(PointSettings.expand(logged)).containsExactly(point(""));
    }

    @Test
    void aDescriptionTellsStatedFromAssumedAndLeadsBackToThePoint() {
        Workload workload =
                point("--input-len 64 --request-rate 0.5 --temperature 0").describe();
        assertThat(workload.settings())
                .containsEntry("random-input-len", new Fact("64", Fact.Basis.STATED))
                .containsEntry("random-output-len", new Fact("128", Fact.Basis.ASSUMED));
        assertThat(PointSettings.of(workload).describe().withCount(1000).load()).isEqualTo(workload.load());
        PointSettings faster = PointSettings.of(workload.withLoad(12.25, 3).withCount(7));
        assertThat(List.of(
                        faster.load().rate(),
                        faster.numPrompts(),
                        faster.inputLen().getAsInt()))
                .isEqualTo(List.of(12.25, 7, 64));
        assertThat(faster.format().fields().has("temperature")).isTrue();
    }

    @Test
    void anOlderReleaseBringsItsOwnDefaults() {
        assertThat(point("--vllm-release v0.10.1.1").format().fields().toString())
                .isEqualTo("{\"temperature\":0.0}");
        assertThat(point("--vllm-release 0.15.0").format().fields().toString()).isEqualTo("{\"ignore_eos\":true}");
        assertThat(point("--vllm-release 0.7.3").text(Flag.RANDOM_RANGE_RATIO)).isEqualTo("1");
    }

    @Test
    void aPublishedCommandIsDividedAsAShellWouldAndNeverExpanded() {
        List<String> words = CommandWords.split(
                "A=1 vllm bench serve \\ \r\n  --model \"$HOME/my \\\"m\\\"\" --num-prompt=5\\\n"
                        + " --ignore_eos --extra-body '{\"a\": \"b;c\"}' --header K=secret --goodput ttft:1 tpot:2 2>&1 | tee log --seed 9");
        assertThat(CommandWords.flags(words))
                .isEqualTo(Map.of(
                        "model", "$HOME/my \"m\"",
                        "num-prompts", "5",
                        "ignore-eos", "true",
                        "extra-body", "{\"a\": \"b;c\"}",
                        "header", "[hidden]",
                        "goodput", "ttft:1 tpot:2"));
    }

    @Test
    void anyTextGivesPointsOrOneLineAboutWhyNot() {
        String[] parts = {
            "--", "=", " ", " ", "'", "\"", "\\", ",", "1", "0", "-", "inf", "{", "}", "\n", "e9", ":", "."
        };
        Random random = new Random(1);
        int accepted = 0;
        for (int round = 0; round < 2000; round++) {
            StringBuilder text = new StringBuilder(Flag.values()[random.nextInt(Flag.values().length)] + " ");
            random.ints(random.nextInt(6), 0, parts.length).forEach(i -> text.append(parts[i]));
            try {
                points(text.toString()).forEach(PointSettings::describe);
                accepted++;
            } catch (Failure e) {
                assertThat(e.getMessage()).as(text.toString()).doesNotContain("\n");
            }
        }
        assertThat(accepted).isBetween(200, 1800);
    }
}
