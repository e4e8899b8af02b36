package repro.suite.qwen;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Progress;
import repro.base.Sha256;
import repro.base.Source;
import repro.model.Download;

/** The prompts of a run. The publisher's are theirs, so they are downloaded and never shipped. */
record Prompts(String suiteId, List<Question> prompts) {
    private static final int MOST = 1000;

    record Question(String id, String prompt) {}

    static Prompts standIn() {
        return read(Source.bundled("data/qwen-b70/stand-in-prompts.json"));
    }

    /** The publisher's, checked against the record's hashes; failing that, ours. */
    static Prompts published() {
        Node where = Source.bundled("data/qwen-b70/setup.json").json().get("prompts");
        try {
            Path file = Disk.cache().resolve("prompts").resolve("realistic-suite-v1.json");
            Prompts prompts = read(Source.of(Download.to(
                    file,
                    URI.create(where.get("url").text()),
                    where.get("sha256").text(),
                    Optional.empty())));
            if (prompts.arePublished()) {
                return prompts;
            }
            Progress.say("%s does not match the record's hashes.", file);
        } catch (Failure e) {
            Progress.say("The published prompts cannot be had: %s.", e.getMessage());
        }
        Progress.say("Using the stand-in prompts, so the workload differs.");
        return standIn();
    }

    /** Reads the publisher's form, {"prompts": [{"id", "prompt"}]}, or a bare list of such objects or of texts. */
    static Prompts read(Source source) {
        Node root = source.json();
        Node list = root.json().isArray() ? root : root.get("prompts");
        list.require(!list.list().isEmpty() && list.list().size() <= MOST, "a list of 1 to " + MOST + " prompts");
        List<Question> prompts = new ArrayList<>();
        for (Node item : list.list()) {
            Node text = item.json().isObject() ? item.get("prompt") : item;
            text.require(!text.text().isBlank(), "text that is not blank");
            String id = item.get("id").textOr(Fmt.of("prompt-%02d", prompts.size()));
            item.get("id")
                    .require(
                            prompts.stream().noneMatch(prompt -> prompt.id().equals(id)),
                            "an id that no other prompt has");
            prompts.add(new Question(id, text.text()));
        }
        return new Prompts(root.get("suite_id").textOr("custom"), prompts);
    }

    boolean arePublished() {
        return prompts.stream()
                .map(prompt -> Sha256.of(prompt.prompt()))
                .toList()
                .equals(publishedHashes("prompt_sha256s"));
    }

    static List<String> publishedHashes(String key) {
        return Source.bundled("data/qwen-b70/qwen-b70.json").json().get(key).texts();
    }
}
