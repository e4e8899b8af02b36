package repro.suite.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.base.Clock;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

class SpeechLoadTest {
    private static final String SPEECH = "--backend openai-audio-speech ";
    private static final int RATE = 8000;

    @TempDir
    Path folder;

    @Test
    void aSweepSaysUpToWhichLoadNoStreamStalls() {
        AtomicInteger asked = new AtomicInteger();
        Path texts = Given.file(folder.resolve("texts.txt"), "\uFEFFOne \"quoted\".\r\n\r\nTwo.\r\n");
        // The warm-up and the first point come whole, and all later answers with a long gap.
        try (ScriptedServer server = new ScriptedServer(call -> speak(call, asked.incrementAndGet() > 5 ? 1.2 : 0))) {
            Node run = run(
                    server,
                    "run",
                    "--num-prompts 4 --max-concurrency 1,4 --goodput ttft:60000 --extra-body {\"voice\":\"v\"} --dataset-path "
                            + texts);
            assertThat(run.get("points").list())
                    .map(point -> point.get("stalled").integer())
                    .containsExactly(0, 4);
            assertThat(run.get("last_without_stall").integer()).isZero();
            assertThat(run.at("/points/1/request_goodput").number()).isZero();
            assertThat(run.at("/points/0/median_first_sound_ms").number()
                            - run.at("/points/0/median_audio_ttfp_ms").number())
                    .isCloseTo(200, within(1.0));
            assertThat(run.at("/points/1/real_time_factor").number())
                    .isCloseTo(run.at("/points/1/median_e2el_ms").number() / 1000, within(1e-9));
            assertThat(server.posts.stream().skip(1))
                    .map(call -> call.body().get("input").asText()
                            + call.body().get("voice").asText())
                    .containsOnly("One \"quoted\".v", "Two.v");
            assertThat(folder.resolve("run/audio").toFile().list()).hasSize(3);
            assertThat(Repro.read(folder.resolve("run")).mismatches()).isEmpty();
        }
    }

    @Test
    void whatIsNoWholeAudioFailsAndSilenceIsNamed() {
        AtomicInteger asked = new AtomicInteger();
        try (ScriptedServer server = new ScriptedServer(call -> {
            switch (asked.incrementAndGet()) {
                case 2 -> call.send(200, "audio/pcm", new byte[0]);
                case 3 -> call.send(200, "audio/pcm", "{\"error\": \"no voice\"}".getBytes(UTF_8));
                case 4 -> call.send(200, "audio/pcm", new byte[801]);
                default -> call.send(200, "audio/pcm", new byte[8000]);
            }
        })) {
            Node run = run(server, "run", "--num-prompts 5 --max-concurrency 1");
            assertThat(Repro.read(folder.resolve("run")).table("requests").stringColumn("status"))
                    .containsExactly("empty", "server-error", "cut-off", "ok", "ok");
            assertThat(Benches.findings(run)).contains("audio-unusable", "sample-rate-assumed");
            assertThat(run.at("/points/0/median_first_sound_ms").present()).isFalse();
        }
    }

    @Test
    void theGateFailsAServerThatNowStalls() {
        try (ScriptedServer smooth = new ScriptedServer(call -> speak(call, 0));
                ScriptedServer rough = new ScriptedServer(call -> speak(call, 1))) {
            run(smooth, "before", "--num-prompts 8");
            run(rough, "after", "--num-prompts 8");
            assertThat(Cli.run(
                                    "rerun",
                                    folder.resolve("before/summary.json"),
                                    "--url",
                                    smooth.url(),
                                    "--same-setup",
                                    "--repeat",
                                    1,
                                    "--json",
                                    "--out",
                                    folder.resolve("again"))
                            .json()
                            .get("ratios")
                            .json()
                            .toString())
                    .contains("first sound");
            Cli gate = Cli.run(
                            "compare",
                            folder.resolve("before/summary.json"),
                            folder.resolve("after"),
                            "--gate",
                            "--same-setup",
                            "--out",
                            folder.resolve("gate"))
                    .exits(1);
            assertThat(gate.out().replaceAll("\\s+", " "))
                    .contains("8 of 8 requests failed, stalled or were no speech");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --goodput tpot:50 | audio_ttfp, first_sound, stall or e2el
            --output-len 5 | spoken whole
            --dataset-name custom | name it with --dataset-path
            --dataset-name timed_trace | choose from sentences, custom
            --sample-rate 5 | --sample-rate should be
            --endpoint /v1/completions | ends with speech
            --extra-body {"response_format":"mp3"} | compressed audio
            """)
    void badFlagsGetOneLine(String flags, String cause) {
        try (ScriptedServer server = new ScriptedServer(call -> speak(call, 0))) {
            Benches.run(server, folder.resolve("run"), SPEECH + flags).refuses(cause);
            assertThat(server.posts).isEmpty();
        }
    }

    private Node run(ScriptedServer server, String name, String flags) {
        return Benches.finished(Benches.run(server, folder.resolve(name), SPEECH + flags));
    }

    /** A second of audio, of which the first fifth is silence, in two halves with a gap between them. */
    private static void speak(ScriptedServer.Call call, double gapS) throws IOException {
        ByteBuffer audio = ByteBuffer.allocate(2 * RATE).order(ByteOrder.LITTLE_ENDIAN);
        IntStream.range(0, RATE)
                .forEach(i -> audio.putShort((short) (i < RATE / 5 ? 0 : 9000 * Math.cos(i * Math.PI / 20))));
        call.start(200, "audio/pcm; rate=" + RATE);
        call.write(Arrays.copyOf(audio.array(), RATE));
        Clock.sleep(gapS);
        call.write(Arrays.copyOfRange(audio.array(), RATE, 2 * RATE));
    }
}
