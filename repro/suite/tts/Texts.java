package repro.suite.tts;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import repro.base.Node;
import repro.base.Sha256;

/**
 * What the three jobs say. Only the publisher's protocol has a place for the cue and the voice prompt.
 *
 * @param cue how each sentence is to be acted
 * @param voice describes the speaker
 */
record Texts(List<String> sentences, String cue, String voice) {
    /** Ours for the publisher's protocol, which cuts each sentence at 18 frames. */
    static final Texts GERMAN = new Texts(
            List.of(
                    "Heute weht ein kühler Wind vom Meer.",
                    "Am Abend zünden wir im Garten Laternen an.",
                    "Der Zug nach Süden fährt morgen etwas später ab."),
            "calm, warm",
            "A calm, friendly voice.");

    /** Ours for /v1/audio/speech: several sentences each, because engines of that kind stream a sentence at a time. */
    static final Texts ENGLISH = new Texts(
            List.of(
                    "Good morning. A cool wind is coming in from the sea. It will turn north by noon.",
                    "Hello again. This evening we light lanterns in the garden. Bring a warm coat.",
                    "Attention, please. The train to the south leaves a little later. We are sorry for the wait."),
            "",
            "");

    /** Reads {"sentences", "cue", "voice"}, or a bare list of sentences. The cue and the voice default to ours. */
    static Texts read(Node root) {
        Node list = root.json().isArray() ? root : root.get("sentences");
        list.require(list.list().size() == Protocol.JOBS, "a list of " + Protocol.JOBS + " sentences");
        list.list().forEach(sentence -> sentence.require(!sentence.text().isBlank(), "text that is not blank"));
        return new Texts(
                list.texts(),
                root.get("cue").present() ? root.get("cue").text() : GERMAN.cue,
                root.get("voice").present() ? root.get("voice").text() : GERMAN.voice);
    }

    /** A job in the publisher's form. */
    String message(int job) {
        return "GENERAL: " + voice + "\nSCRIPT:\n(" + cue + ") " + sentences.get(job);
    }

    String sha256() {
        return Sha256.of(
                IntStream.range(0, Protocol.JOBS).mapToObj(this::message).collect(joining("\n")));
    }
}
