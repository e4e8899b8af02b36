package repro.suite.tts;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Source;
import repro.suite.Planner;

/** The options of tts-pilot. */
final class TtsPlanner implements Planner {
    @Option(
            names = "--audio-format",
            paramLabel = "pcm|wav|sse",
            description = "What to ask /v1/audio/speech for (default: pcm).")
    private String format = "pcm";

    @Option(
            names = "--voice",
            paramLabel = "NAME",
            description = "The voice to ask /v1/audio/speech for (default: the server's).")
    private String voice = "";

    @Option(
            names = "--sample-rate",
            paramLabel = "HZ",
            description = "The rate of raw PCM from a server that does not state it (default: 24000).")
    private int sampleRate;

    @Option(
            names = "--texts",
            paramLabel = "published|stand-in|PATH",
            description =
                    "What to say: a JSON file of 3 sentences, or a copy of the publisher's repository (default: on its server the publisher's, a download; elsewhere stand-in).")
    private String texts = "default";

    /** The whole pilot takes seconds. */
    @Override
    public boolean scalesDown() {
        return false;
    }

    @Override
    public Work workload(Choices choices) {
        if (!format.matches("pcm|wav|sse")) {
            throw Failure.input("--audio-format should be pcm, wav or sse");
        }
        if (sampleRate != 0 && (sampleRate < 4000 || sampleRate > 384_000)) {
            throw Failure.input("--sample-rate should be from 4000 to 384000");
        }
        if (choices.engine().recipe().isPresent() && !choices.engine().builtin()) {
            throw Failure.input(
                    "repro starts %s for text only; for speech use --engine builtin, --engine-cmd or --url",
                    choices.engine().name());
        }
        // The published pilot is a lone set of trials, so no number of repeats would give a verdict.
        ObjectNode data = Json.object()
                .put("format", format)
                .put("voice", voice)
                .put("sample_rate", sampleRate)
                .put("repeats", choices.repeat().orElse(1));
        String origin = switch (texts) {
            case "default", "published", "stand-in" -> {
                data.put("texts", texts);
                yield texts.equals("stand-in")
                                || (texts.equals("default") && choices.engine().builtin())
                        ? "not the publisher's, so the workload differs"
                        : "the publisher's, to be downloaded"
                                + (texts.equals("default") ? " if the server is theirs" : "");
            }
            default -> {
                Path path = Path.of(texts);
                Texts given = Files.isDirectory(path)
                        ? PublishedTexts.pinned().in(path)
                        : Texts.read(Source.of(path).json());
                data.set("texts", Json.tree(given));
                yield PublishedTexts.pinned().name(given);
            }
        };
        return new Work(
                List.of(choices.engine()),
                data,
                "4 trials of 3 jobs; the later two are sent on the first audio. The texts are " + origin);
    }
}
