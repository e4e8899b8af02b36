package repro.suite.tts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioSystem;
import javax.sound.sampled.UnsupportedAudioFileException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import repro.Repro;
import repro.base.Clock;
import repro.base.Json;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

class TtsTest {
    @TempDir
    Path folder;

    @Test
    void thePublishedFindings() {
        Cli cli = Cli.run("tts-pilot", "--json", "--out", folder).exits(0);
        assertThat(cli.json().get("answer").text()).contains("17% less time");
        assertThat(cli.findings())
                .contains(
                        "Trial 0 is no fair baseline",
                        "167 ms",
                        "1667 ms",
                        "16 to 23 ms in trial 0",
                        "636 to 708 ms in trial 2",
                        "332 to 354 ms in trial 3");
    }

    @Test
    void codecStepsAreTheOnesWithAChunk() {
        List<Trial.Step> steps = Trial.all(Given.json(Given.TTS)).getFirst().steps();
        assertThat(steps)
                .hasSize(57)
                .filteredOn(Trial.Step::codec)
                .hasSize(15)
                .allMatch(step -> step.ms() > 100 && step.ms() < 140);
    }

    @ParameterizedTest
    @CsvSource({
        "/trials/3/total_ms, 1900",
        "/trials/0/events/7/first_audio_ms, 400",
        "/trials/0/events/7/samples, 69000",
        "/trials/3/events/22/performance/batch_histogram/3, 17"
    })
    void anAlteredNumberIsNamed(String pointer, int value) {
        assertThat(Given.mismatches(Repro.read(
                        Given.edited(Given.TTS, folder.resolve("x.json"), json -> Given.set(json, pointer, value)))))
                .contains(pointer);
    }

    @Test
    void aLonePilotCarriesNoVerdict() {
        Node json = Cli.run("compare", Given.TTS, Given.TTS, "--json", "--out", folder)
                .exits(0)
                .json();
        assertThat(json.get("answer").text()).contains("inconclusive", "lone run");
    }

    @Test
    void thePublishersProtocol() throws IOException, UnsupportedAudioFileException {
        try (PilotServer server = new PilotServer(0.001f)) {
            Cli cli = Cli.run("tts-pilot", "--url", server.url(), "--texts", "stand-in", "--json", "--out", folder)
                    .exits(0);
            assertThat(cli.findings()).contains("6 of 9 later waves match");
            assertThat(server.received)
                    .filteredOn(message -> message.has("max_active"))
                    .extracting(m -> m.get("max_active") + " " + m.get("batch_decode"))
                    .containsExactly("1 false", "3 true", "3 false", "3 true");
            assertThat(server.received.get(1).get("message").asText()).matches("GENERAL: .+\nSCRIPT:\n\\(.+\\) .+");
        }
        assertThat(Given.json(folder.resolve("record.json"))
                        .at("/audio_comparisons/8/max_abs_diff")
                        .number())
                .isCloseTo(0.001, within(1e-6));
        AudioFileFormat wav = AudioSystem.getAudioFileFormat(
                folder.resolve("audio/trial-2-job-1.wav").toFile());
        assertThat(wav.getFrameLength()).isEqualTo(69_120);
        assertThat(wav.getFormat().toString()).contains("48000", "16 bit");
        assertThat(Given.text(folder.resolve("report.html")).split("<audio ", -1))
                .hasSize(13);
    }

    @Test
    void audioThatFallsShortOfTheServersCountGivesNoResult() {
        try (PilotServer server = new PilotServer(0)) {
            server.lostFrames = 1;
            Cli cli = Cli.run("tts-pilot", "--url", server.url(), "--texts", "stand-in", "--json", "--out", folder)
                    .exits(0);
            assertThat(cli.findings()).contains("was cut short");
            assertThat(cli.json().get("batching_saves").present()).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"pcm", "sse"})
    void overHttpLaterJobsWaitForTheFirstAudioAndStallsAreCounted(String format) {
        try (ScriptedServer server = new ScriptedServer(call -> {
            boolean events = call.body().path("stream_format").asText().equals("sse");
            call.start(200, events ? "text/event-stream" : "audio/pcm");
            for (int i = 0; i < 2; i++) {
                Clock.sleep(0.06);
                if (events) {
                    call.event(Json.object()
                            .put("type", "speech.audio.delta")
                            .put("audio", new byte[48])
                            .toString());
                } else {
                    call.write(new byte[48]);
                }
            }
        })) {
            assertThat(Cli.run("tts-pilot", "--url", server.url(), "--audio-format", format, "--json", "--out", folder)
                            .exits(0)
                            .findings())
                    .contains("no batched decode", "sample rate is assumed", "9 of 9");
        }
        List<Trial> trials = Trial.all(Given.json(folder.resolve("record.json")));
        for (Trial trial : trials) {
            assertThat(trial.jobs().get(1).submittedMs())
                    .isGreaterThanOrEqualTo(trial.jobs().getFirst().firstAudioMs());
            assertThat(trial.jobs()).allMatch(job -> job.audioMs() == 2);
        }
        assertThat(trials.stream().flatMap(trial -> trial.jobs().stream())).anyMatch(job -> job.stallsMs().length == 1);
        List<Job> queued = trials.getFirst().jobs();
        assertThat(queued.get(2).firstAudioMs()).isGreaterThan(queued.get(1).doneMs());
    }
}
