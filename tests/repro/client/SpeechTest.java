package repro.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import org.junit.jupiter.api.Test;

class SpeechTest {
    @Test
    void aReadMaySplitASample() {
        Speech speech = Speech.of(new Recorded("audio/pcm; rate=48000")
                .bytes(5, new byte[] {0})
                .bytes(9, new byte[] {0x40, 0})
                .bytes(12, new byte[] {(byte) 0xC0})
                .exchange);
        assertThat(speech.samples()).containsExactly(0.5f, -0.5f);
        assertThat(speech.arrivals()).containsExactly(new Speech.Arrival(0.009, 1), new Speech.Arrival(0.012, 1));
        assertThat(speech.sampleRate()).hasValue(48_000);
    }

    @Test
    void aWavHeaderIsNotFirstAudio() throws IOException {
        ByteArrayOutputStream wav = new ByteArrayOutputStream();
        AudioSystem.write(
                new AudioInputStream(
                        new ByteArrayInputStream(new byte[] {0, 0x40}), new AudioFormat(44_100, 16, 1, true, false), 1),
                AudioFileFormat.Type.WAVE,
                wav);
        byte[] bytes = wav.toByteArray();
        Recorded stream = new Recorded("audio/wav").bytes(1, Arrays.copyOf(bytes, 20));
        assertThat(Speech.audible(stream.exchange)).isFalse();
        assertThat(Speech.audible(stream.bytes(2, Arrays.copyOfRange(bytes, 20, 44)).exchange))
                .isFalse();
        Speech speech = Speech.of(stream.bytes(300, Arrays.copyOfRange(bytes, 44, 46)).exchange);
        assertThat(speech.arrivals()).containsExactly(new Speech.Arrival(0.3, 1));
        assertThat(speech.sampleRate()).hasValue(44_100);
    }

    @Test
    void eventsCarryBase64() {
        Speech speech = Speech.of(new Recorded()
                .event(7, "{'type':'speech.audio.delta','audio':'AEA='}")
                .event(8, "{'type':'speech.audio.done'}")
                .exchange);
        assertThat(speech.samples()).containsExactly(0.5f);
        assertThat(speech.sampleRate()).isEmpty();
    }

    @Test
    void anotherCodecIsNamed() {
        assertThatThrownBy(() -> Speech.of(new Recorded("audio/mpeg").exchange)).hasMessageContaining("audio/mpeg");
    }
}
