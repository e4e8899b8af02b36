package repro.suite.tts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.base.Json;
import repro.base.Node;
import repro.base.Sha256;
import repro.engine.speech.Sound;
import repro.result.Playback;
import repro.result.Wave;
import repro.testing.Cli;
import repro.testing.ScriptedServer;
import tech.tablesaw.api.Table;

class SoundTest {
    private static final int RATE = 24_000;

    @TempDir
    Path folder;

    /** A second of audio, whose tone starts after 0.6 s. */
    private static float[] wave(double tone, double offset, double hiss, double hum) {
        Random random = new Random(1);
        float[] wave = new float[RATE];
        for (int i = 0; i < wave.length; i++) {
            double turns = 2 * Math.PI * i / RATE;
            wave[i] = (float) (offset
                    + hiss * random.nextGaussian()
                    + hum * Math.sin(50 * turns)
                    + (i < 0.6 * RATE ? 0 : tone * Math.cos(220 * turns)));
        }
        return wave;
    }

    private static byte[] pcm(float[] wave) {
        ByteBuffer bytes = ByteBuffer.allocate(2 * wave.length).order(ByteOrder.LITTLE_ENDIAN);
        for (float sample : wave) {
            bytes.putShort((short) (sample * Short.MAX_VALUE));
        }
        return bytes.array();
    }

    @ParameterizedTest
    @CsvSource({"0.3, 0, 0, 0", "0.005, 0, 0, 0", "0.3, 0.2, 0, 0", "0.3, 0, 0.02, 0", "0.3, -0.1, 0.002, 0.01"})
    void anOffsetHissOrHumIsNoSound(double tone, double offset, double hiss, double hum) {
        assertThat(Sound.of(Wave.of(wave(tone, offset, hiss, hum)), RATE).silenceMs())
                .isCloseTo(600, within(0.5));
    }

    @Test
    void aClickIsNoSound() {
        float[] wave = wave(0.3, 0, 0, 0);
        wave[0] = 1;
        wave[2399] = 1;
        wave[2400] = -1;
        assertThat(Sound.of(Wave.of(wave), RATE).silenceMs()).isCloseTo(600, within(0.5));
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, silent",
        "0.25, 0, silent",
        "0, 0.0003, silent",
        "0, 0.01, noise",
        "0.1, 0.3, noise",
        "NaN, 0, not numbers"
    })
    void audioWithNoSpeechHasNoFirstSound(double offset, double hiss, String flaw) {
        Sound sound = Sound.of(Wave.of(wave(0, offset, hiss, 0)), RATE);
        assertThat(sound.flaw()).contains(flaw);
        assertThat(sound.silenceMs()).isNaN();
    }

    @ParameterizedTest
    @CsvSource({"600, 300, 650", "600, 900, 900", "700, 900, 1000", "0, 900, 50"})
    void aSoundIsHeardOnceItHasArrivedAndTheSilenceHasPlayed(double silenceMs, double secondAtMs, double heardMs) {
        Job job = new Job(
                0,
                "0",
                0,
                Double.NaN,
                Double.NaN,
                List.of(new Playback.Piece(50, 600), new Playback.Piece(secondAtMs, 400)),
                new Node("", "", Json.object()),
                Optional.of(new Sound(silenceMs, "")));
        assertThat(job.waitedMs()).isEqualTo(50);
        assertThat(job.firstSoundMs()).isEqualTo(heardMs);
    }

    private Cli run(byte[] audio) {
        try (ScriptedServer server = new ScriptedServer(call -> call.send(200, "audio/pcm;rate=" + RATE, audio))) {
            return Cli.run("tts-pilot", "--url", server.url(), "--json", "--out", folder);
        }
    }

    @Test
    void aRunSaysWhenTheFirstSoundIsHeard() {
        Node json = run(pcm(wave(0.3, 0, 0, 0))).exits(0).json();
        Table jobs = Repro.read(folder.resolve("record.json")).table("jobs");
        assertThat(jobs.doubleColumn("silence_ms").asList()).hasSize(12).containsOnly(600.0);
        assertThat(json.get("first_sound_ms").number())
                .isGreaterThan(json.get("longest_wait_ms").number() + 599);
        assertThat(json.get("answer").text()).contains("for the first sound");
    }

    @Test
    void silenceGivesNoResult() {
        Cli cli = run(new byte[4800]).exits(0);
        assertThat(cli.findings()).contains("is silent", "12 of 12 jobs");
        assertThat(cli.json().get("answer").text()).contains("not whole speech").doesNotContain("Listeners wait");
        assertThat(List.of("first_sound_ms", "longest_wait_ms", "real_time_factor"))
                .noneMatch(key -> cli.json().get(key).present());
    }

    @Test
    void anErrorSentAsAudioEndsTheRun() {
        assertThat(run("{\"error\": \"no such voice\"}".getBytes(UTF_8))
                        .exits(3)
                        .err())
                .contains("text in place of audio", "no such voice");
    }

    @Test
    void eachJobKeepsItsOwnAudio() {
        AtomicInteger asked = new AtomicInteger();
        try (ScriptedServer server = new ScriptedServer(call ->
                call.send(200, "audio/pcm;rate=" + RATE, pcm(wave(0.02 * asked.incrementAndGet(), 0, 0, 0))))) {
            Cli.run("tts-pilot", "--url", server.url(), "--texts", "stand-in", "--out", folder)
                    .exits(0);
        }
        assertThat(List.of(0, 1, 2))
                .map(job -> Sha256.of(folder.resolve("audio/trial-2-job-" + job + ".wav")))
                .doesNotHaveDuplicates();
    }
}
