package repro.suite.tts;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Node;
import repro.base.Progress;
import repro.base.Source;
import repro.model.Download;

/**
 * The pilot's own texts, which are the publisher's and are never shipped. They stand in two Python files, which are read
 * as text and never run.
 *
 * @param where the files' addresses, each at a fixed commit, and the hash of the texts
 */
record PublishedTexts(Node where) {
    static final String NAME = "the publisher's";

    private static final String PILOT = "robby/benchmark_live_batch.py";
    private static final String CATALOGUE = "robby/bolt_text.py";

    static PublishedTexts pinned() {
        return new PublishedTexts(
                Source.bundled("data/tts-pilot/setup.json").json().get("texts"));
    }

    /** Downloads them into this folder, once. Where that fails, it says so and gives nothing. */
    Optional<Texts> download(Path folder) {
        try {
            List.of(PILOT, CATALOGUE)
                    .forEach(file -> Download.to(
                            folder.resolve(file), URI.create(where.get(file).text()), "", Optional.empty()));
            return Optional.of(in(folder));
        } catch (Failure e) {
            Disk.delete(folder);
            if (Thread.currentThread().isInterrupted()) {
                throw e;
            }
            Progress.say("The published texts cannot be had: %s.", e.getMessage());
            Progress.say("Using the stand-in texts, so the workload differs. --texts takes a copy of the repository.");
            return Optional.empty();
        }
    }

    /**
     * Reads them from a copy of the publisher's repository. Its catalogue makes the voice prompt from the cue: a fixed
     * opening, a description of the cue's first word, and a sentence for its last.
     */
    Texts in(Path repository) {
        Source pilot = Source.of(repository.resolve(PILOT));
        Source catalogue = Source.of(repository.resolve(CATALOGUE));
        String cue = find(pilot, "Sentence\\(TEXTS\\[i],'(.+?)'").getFirst();
        List<String> words = List.of(cue.split(", ", -1));
        List<String> description =
                find(catalogue, "description=\\(f\"(.*?)\\{emotion.*?}(.*?)\\{'(.*?)' if .*?}(.*?)\"\\s+\"(.*?)\"\\)");
        Texts texts = new Texts(
                find(pilot, "TEXTS=\\['(.+?)','(.+?)','(.+?)']"),
                cue,
                String.join(
                        " ",
                        find(catalogue, "REFERENCE = \"(.+)\"").getFirst(),
                        description.getFirst() + words.getFirst() + String.join("", description.subList(1, 5)),
                        find(catalogue, "'" + Pattern.quote(words.getLast()) + "':'(.+?)'")
                                .getFirst()));
        if (!are(texts)) {
            throw Failure.input("the texts in %s are not the pilot's: their hash differs", repository);
        }
        return texts;
    }

    boolean are(Texts texts) {
        return texts.sha256().equals(where.get("sha256").text());
    }

    /** What a comparison calls these texts. */
    String name(Texts texts) {
        return are(texts)
                ? NAME
                : "not the publisher's, with digest " + texts.sha256().substring(0, 8);
    }

    private static List<String> find(Source file, String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(file.text());
        if (!found.find()) {
            throw Failure.input("%s does not hold the pilot's texts", file.name());
        }
        return IntStream.rangeClosed(1, found.groupCount())
                .mapToObj(found::group)
                .toList();
    }
}
