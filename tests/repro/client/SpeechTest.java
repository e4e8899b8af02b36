package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpeechTest {
    /** Frames of 16-bit stereo: 0.25 and 0.75, then -0.25 and -0.75. */
    private static final byte[] UP = {0, 0x20, 0, 0x60};

    private static final byte[] DOWN = {0, (byte) 0xE0, 0, (byte) 0xA0};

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

    /** A header for 48 kHz, with a tag before the samples as FFmpeg writes one. */
    private static byte[] wav(int encoding, int bits, int channels, int dataSize, byte[] samples, byte[] after) {
        ByteBuffer file =
                ByteBuffer.allocate(56 + samples.length + after.length).order(ByteOrder.LITTLE_ENDIAN);
        file.put("RIFF".getBytes(UTF_8)).putInt(dataSize > 0 ? 48 + dataSize + after.length : dataSize);
        file.put("WAVEfmt ".getBytes(UTF_8))
                .putInt(16)
                .putShort((short) encoding)
                .putShort((short) channels);
        file.putInt(48_000)
                .putInt(6000 * bits * channels)
                .putShort((short) (bits * channels / 8))
                .putShort((short) bits);
        file.put("LIST".getBytes(UTF_8))
                .putInt(4)
                .put("INFOdata".getBytes(UTF_8))
                .putInt(dataSize);
        return file.put(samples).put(after).array();
    }

    private static void assertHalves(Speech speech) {
        assertThat(speech.samples()).containsExactly(0.5f, -0.5f);
        assertThat(speech.arrivals()).containsExactly(new Speech.Arrival(0.001, 1), new Speech.Arrival(0.002, 1));
        assertThat(speech.sampleRate()).hasValue(48_000);
        assertThat(speech.cut()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -1, Integer.MAX_VALUE, 4, 8})
    void stereoIsMixedDownWhateverLengthItsHeaderGives(int dataSize) {
        assertHalves(Speech.of(new Recorded("audio/wav")
                .bytes(1, wav(1, 16, 2, dataSize, UP, new byte[0]))
                .bytes(2, DOWN)
                .exchange));
    }

    @Test
    void aFileForEachSentenceIsOneStreamAndItsTagsAreNoAudio() {
        byte[] tag = "id3 \4\0\0\0abcd".getBytes(UTF_8);
        assertHalves(Speech.of(new Recorded("audio/wav")
                .bytes(1, wav(1, 16, 2, 4, UP, tag))
                .bytes(2, wav(1, 16, 2, 4, DOWN, tag))
                .exchange));
    }

    @Test
    void samplesMayBeFloatsOrHaveTwentyFourBits() {
        assertHalves(Speech.of(new Recorded("audio/wav")
                .bytes(1, wav(3, 32, 1, -1, new byte[] {0, 0, 0, 0x3F}, new byte[0]))
                .bytes(2, new byte[] {0, 0, 0, (byte) 0xBF})
                .exchange));
        assertHalves(Speech.of(new Recorded("audio/wav")
                .bytes(1, wav(1, 24, 1, 0, new byte[] {0, 0, 0x40}, new byte[0]))
                .bytes(2, new byte[] {0, 0, (byte) 0xC0})
                .exchange));
    }

    @Test
    void rawSamplesHaveTheChannelsThatHeadersOrTheWarmUpGave() {
        Exchange described = new Recorded("audio/pcm").bytes(1, UP).bytes(2, DOWN).exchange;
        described.headers.set("X-Sample-Rate", "48000").set("X-Channels", "2");
        assertHalves(Speech.of(described));
        assertHalves(Speech.of(
                new Recorded("audio/pcm;rate=48000").bytes(1, UP).bytes(2, DOWN).exchange, 2, new Speech.Room()));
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
    void aStreamThatEndsEarlySaysHow() {
        assertThat(Speech.of(new Recorded("audio/wav").bytes(1, wav(1, 16, 2, 12, UP, new byte[0])).exchange)
                        .cut())
                .contains("its WAV header promises 8 more bytes");
        assertThat(Speech.of(new Recorded("audio/pcm").bytes(1, new byte[3]).exchange)
                        .cut())
                .contains("it ends inside a sample");
        Recorded events = new Recorded().event(7, "{'type':'speech.audio.delta','audio':'AEA='}");
        assertThat(Speech.of(events.exchange).cut()).contains("its events end without speech.audio.done");
        assertThat(Speech.of(events.event(8, "[DONE]").exchange).cut()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Internal Server Error",
                "<html><title>502 Bad Gateway</title></html>\n",
                "\0\1\2\3{\"detail\": \"out of memory\"}",
                "OggS\0\2\0\0"
            })
    void otherBytesAreNotTakenForSamples(String body) {
        assertThatThrownBy(() -> Speech.of(new Recorded("audio/pcm").bytes(1, body.getBytes(UTF_8)).exchange))
                .hasMessageMatching("the speech server sent (text in place of|compressed) audio.*");
    }

    @Test
    void anotherCodecIsNamed() {
        assertThatThrownBy(() -> Speech.of(new Recorded("audio/mpeg").exchange)).hasMessageContaining("audio/mpeg");
    }
}
