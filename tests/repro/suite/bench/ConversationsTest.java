package repro.suite.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.base.Node;
import repro.result.Goodput;
import repro.result.Request;
import repro.suite.bench.search.Probe;
import repro.suite.bench.search.ProbeJudge;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;
import tech.tablesaw.api.Table;

class ConversationsTest {
    private static final String SMALL = "--random-input-len 12 --random-output-len 3 ";

    @TempDir
    Path folder;

    private final AtomicInteger answers = new AtomicInteger();

    @Test
    void eachTurnHoldsTheRealAnswersAndWaitsForItsTimeToThink() {
        try (ScriptedServer server = chatty()) {
            Node point = run(
                            server,
                            SMALL
                                    + "--turns 3 --think-time 0.1 --num-prompts 2 --max-concurrency 1 --random-prefix-len 9")
                    .at("/points/0");
            List<JsonNode> sent = messages(server);
            assertThat(sent).map(JsonNode::size).containsExactly(2, 4, 6, 2, 4, 6);
            assertThat(sent.get(2).findValuesAsText("role"))
                    .containsExactly("system", "user", "assistant", "user", "assistant", "user");
            assertThat(List.of(
                            sent.get(2).at("/2/content").asText(),
                            sent.get(2).at("/4/content").asText()))
                    .containsExactly(" a1 a1 a1", " a2 a2 a2");
            assertThat(sent.get(3).get(0)).isEqualTo(sent.getFirst().get(0));
            assertThat(sent.get(3).get(1)).isNotEqualTo(sent.getFirst().get(1));
            assertThat(point.get("turns").list())
                    .map(turn -> turn.get("cached_share").number())
                    .containsExactly(0.0, 2 / 9.0, 4 / 9.0);
            assertThat(point.get("completed").integer()).isEqualTo(6);
            assertThat(point.at("/conversations/completed").integer()).isEqualTo(2);
            List<Request> requests = Repro.read(folder.resolve("run"))
                    .result()
                    .points()
                    .getFirst()
                    .runs()
                    .getFirst()
                    .requests();
            for (int i = 1; i < requests.size(); i++) {
                assertThat(requests.get(i).send().sentS() - requests.get(i - 1).endS())
                        .isGreaterThan(i == 3 ? -1e-5 : 0.0999);
            }
            assertThat(Cli.run("audit", folder.resolve("run/summary.json"), "--json", "--out", folder.resolve("audit"))
                            .json()
                            .at("/points/0/turns")
                            .json())
                    .isEqualTo(point.get("turns").json());
        }
    }

    @Test
    void aFailedTurnEndsItsConversationAndIsCounted() {
        try (ScriptedServer server = new ScriptedServer(call -> {
            if (!call.warmUp() && answers.incrementAndGet() == 2) {
                call.send(500, "text/plain", new byte[0]);
            } else {
                call.tokens(3, 0.001, " word", 0);
            }
        })) {
            Node point = run(server, SMALL + "--turns 3 --num-prompts 2 --max-concurrency 1")
                    .at("/points/0");
            assertThat(messages(server)).map(JsonNode::size).containsExactly(1, 3, 1, 3, 5);
            assertThat(List.of(
                            "/completed",
                            "/failed",
                            "/conversations/completed",
                            "/conversations/failed",
                            "/turns/1/failed",
                            "/turns/2/completed"))
                    .map(key -> point.at(key).integer())
                    .containsExactly(4, 1, 1, 1, 1, 1);
        }
    }

    @Test
    void oneThatWouldOutgrowTheContextIsRefusedBeforeTheRun() {
        try (ScriptedServer server = chatty().page(
                        "/v1/models",
                        call -> call.json(Map.of("data", List.of(Map.of("id", "m", "max_model_len", 100)))))) {
            Benches.run(server, folder.resolve("run"), SMALL + "--turns 2,10 --num-prompts 2")
                    .refuses("turn 10 of the longest conversation needs");
            assertThat(messages(server)).isEmpty();
        }
    }

    @Test
    void shareGptGivesItsOwnQuestionsAndTheServerTheAnswers() {
        Path file = Given.file(folder.resolve("share.json"), """
                [{"conversations": [{"from": "system", "value": "Be brief."}, {"from": "human", "value": "What is a tide, please?"},
                  {"from": "gpt", "value": "The sea rises and falls."}, {"from": "human", "value": "Why?"}, {"from": "gpt", "value": "The moon."},
                  {"from": "human", "value": "Thanks."}]}]""");
        try (ScriptedServer server = chatty()) {
            run(server, "--dataset-name sharegpt --turns 5 --num-prompts 1 --output-len 1 --dataset-path " + file);
            assertThat(messages(server)).hasSize(2);
            assertThat(messages(server).getLast().findValuesAsText("content"))
                    .containsExactly("Be brief.", "What is a tide, please?", " a1", "Why?");
        }
    }

    @Test
    void aTraceGivesTextsOrLengthsAndItsOwnPauses() {
        Path file = Given.file(folder.resolve("trace.jsonl"), """
                {"session_id": "a", "input_length": 8, "output_length": 2, "hash_ids": [7, 1]}
                {"session_id": "b", "input_length": 6, "output_length": 2, "hash_ids": [7, 2]}
                {"turns": [{"text": "Hello", "output_length": 1}, {"text": "Again", "output_length": 1}]}
                {"session_id": "a", "input_length": 3, "output_length": 1, "delay": 150}
                """);
        try (ScriptedServer server = chatty()) {
            run(
                    server,
                    "--dataset-name conversation_trace --timed-trace-chunk-hash-size 4 --max-concurrency 1 --dataset-path "
                            + file);
            List<JsonNode> sent = messages(server);
            assertThat(sent).map(JsonNode::size).containsExactly(1, 3, 1, 1, 3);
            List<String> a =
                    List.of(sent.get(0).at("/0/content").asText().strip().split(" "));
            List<String> b =
                    List.of(sent.get(2).at("/0/content").asText().strip().split(" "));
            assertThat(a).hasSize(8);
            assertThat(b)
                    .hasSize(6)
                    .startsWith(a.subList(0, 4).toArray(String[]::new))
                    .isNotEqualTo(a.subList(0, 6));
            assertThat(sent.getLast().findValuesAsText("content")).containsExactly("Hello", " a4", "Again");
            Table requests = Repro.read(folder.resolve("run")).table("requests");
            assertThat(requests.doubleColumn("sent_s").get(1)).isGreaterThan(0.15);
        }
    }

    @Test
    void anAgentsRequestContinuesTheLongestPromptThatItStartsWith() {
        Path file = Given.file(folder.resolve("agent.json"), """
                {"block_size": 4, "requests": [
                  {"t": 0, "in": 8, "out": 2, "hash_ids": [1, 2]},
                  {"t": 1, "type": "subagent", "requests": [{"t": 0, "in": 8, "out": 1, "hash_ids": [1, 9]}]},
                  {"t": 2, "in": 900, "out": 1, "hash_ids": [1, 2, 3, 4]},
                  {"t": 3, "in": 950, "out": 1, "hash_ids": [1, 2, 5]}]}""");
        try (ScriptedServer server = chatty()) {
            run(server, "--dataset-name conversation_trace --think-time 0 --dataset-path " + file);
            assertThat(messages(server)).map(JsonNode::size).containsExactly(1, 1, 3, 3);
            assertThat(messages(server).getLast().at("/1/content").asText()).isEqualTo(" a1 a1");
            assertThat(messages(server)
                            .getLast()
                            .at("/2/content")
                            .asText()
                            .strip()
                            .split(" "))
                    .hasSize(940);
        }
    }

    @Test
    void aSearchCountsConversationsAndOneIsGoodOnlyIfEveryTurnIs() {
        ProbeJudge judge = new ProbeJudge(1, new double[] {0, 1}, new Goodput(Map.of("ttft", 100.0)), 95);
        DoubleFunction<Request> turn = firstS ->
                Request.ok(new Request.Send(0, 0, 0), Request.Times.of(firstS, 1, 1), Request.Tokens.of(9, 9));
        judge.add(0, List.of(turn.apply(0.05), turn.apply(0.05)));
        judge.add(1, List.of(turn.apply(0.05), turn.apply(0.5), turn.apply(0.05)));
        assertThat(judge.verdict(0))
                .extracting(Probe::sent, Probe::good, Probe::outcome)
                .containsExactly(2, 1, Probe.Ending.LIMITS_MISSED);
    }

    @Test
    void aRerunHoldsTheSameConversationsAndOtherTurnsAreOtherWork() {
        try (ScriptedServer server = chatty()) {
            run(server, SMALL + "--turns 2 --num-prompts 2 --think-time .010");
            Benches.run(server, folder.resolve("single"), SMALL + "--backend openai-chat --num-prompts 2");
            Benches.run(server, folder.resolve("longer"), SMALL + "--turns 3 --num-prompts 2");
            for (String other : List.of("single", "longer")) {
                assertThat(Cli.run(
                                        "compare",
                                        folder.resolve("run"),
                                        folder.resolve(other),
                                        "--same-setup",
                                        "--json",
                                        "--out",
                                        folder.resolve("c-" + other))
                                .json()
                                .get("verdict")
                                .text())
                        .isEqualTo("not-comparable");
            }
            for (String stored : List.of("run", "run/summary.json")) {
                Node again = Cli.run(
                                "rerun",
                                folder.resolve(stored),
                                "--url",
                                server.url(),
                                "--same-setup",
                                "--repeat",
                                1,
                                "--think-time",
                                "0.01",
                                Benches.TOKENIZER,
                                "--json",
                                "--out",
                                folder.resolve("again-" + stored.length()))
                        .json();
                assertThat(again.get("verdict").text()).isNotEqualTo("not-comparable");
                assertThat(again.at("/points/0/turns").list()).hasSize(2);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --turns 0 | --turns should be a whole number from 1
            --think-time 1 | needs --turns
            --turns 2 --think-time -1 | --think-time should be seconds
            --turns 2 --backend openai | conversations go to the chat route
            --turns 2 --backend openai-audio-speech | conversations go to the chat route
            --turns 2 --dataset-name custom | --turns goes with
            --turns 5000 --num-prompts 1000 --input-len 1 | more than the limit
            """)
    void badFlagsGetOneLine(String flags, String cause) {
        try (ScriptedServer server = chatty()) {
            Benches.run(server, folder.resolve("run"), flags).refuses(cause);
            assertThat(server.posts).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"turns": 3} | "turns" should be a list of objects
            {"turns": []} | no conversation has a turn
            {"turns": [{"txt": "a"}]} | no value for "text"
            {"turns": [{"text": "a", "delay": -5}]} | "delay" should be milliseconds
            {"turns": [{"text": "a", "image": "x.png"}]} | sends only turns of text
            {"turns": [{"text": "a", "role": "assistant"}]} | the answers are the server's own
            {"requests": [{"in": 5}]} | no value for "block_size"
            """)
    void aBadTraceGetsOneLine(String line, String cause) {
        try (ScriptedServer server = chatty()) {
            Benches.run(
                            server,
                            folder.resolve("run"),
                            "--dataset-name conversation_trace --dataset-path "
                                    + Given.file(folder.resolve("t.jsonl"), line))
                    .refuses(cause);
            assertThat(server.posts).isEmpty();
        }
    }

    /** Each answer has words of its own, and one cached token for each earlier message. */
    private ScriptedServer chatty() {
        return new ScriptedServer(call -> call.tokens(
                call.body().path("max_completion_tokens").asInt(),
                0.001,
                call.warmUp() ? " word" : " a" + answers.incrementAndGet(),
                (call.body().path("messages").size() - 1) / 2 * 2));
    }

    private Node run(ScriptedServer server, String flags) {
        return Benches.finished(Benches.run(server, folder.resolve("run"), flags));
    }

    private static List<JsonNode> messages(ScriptedServer server) {
        return server.posts.stream()
                .filter(call -> !call.warmUp())
                .map(call -> call.body().get("messages"))
                .toList();
    }
}
