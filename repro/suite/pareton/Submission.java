package repro.suite.pareton;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Node;
import repro.base.Source;

/**
 * The text of a submission page, cut into its stages.
 *
 * @param reached the stages that the page describes, in its order, each with its detail
 * @param reason why the submission was turned down, where the page says
 */
record Submission(String text, Map<String, Node> reached, String reason) {
    /** A stage, and words from the sentence that the page shows for it. */
    record Stage(String name, String phase, String words) {}

    static final List<Stage> STAGES = List.of(
            new Stage("committed", "Intake & gates", "hash recorded"),
            new Stage("picked_up", "Intake & gates", "worker claimed"),
            new Stage("fetched", "Intake & gates", "artifact retrieved"),
            new Stage("verified", "Intake & gates", "constraints checked"),
            new Stage("applied", "Intake & gates", "Patch applied"),
            new Stage("surface_ok", "Intake & gates", "compatibility held"),
            new Stage("building", "Build", "build in progress"),
            new Stage("image_pushed", "Build", "image pushed to"),
            new Stage("built", "Build", "digest pinned"),
            new Stage("bench_queued", "Round", "to be seated"),
            new Stage("round_assigned", "Round", "Seated in a round"),
            new Stage("scored", "Round", "holds a round score"));

    private static final Pattern COUNT = Pattern.compile("\\d+(\\h+of\\h+|/)\\d+\\h+stages");
    private static final int LIMIT_BYTES = 4 << 20;

    /** Looks past the encoding, so that a page in the wrong one is told so rather than "not JSON". */
    static boolean isOne(Source source) {
        String start = new String(source.bytes(), 0, Math.min(source.bytes().length, 4096), UTF_8)
                .replaceAll("[\\x00\\uFEFF\\uFFFD]", "")
                .strip();
        return !start.startsWith("{")
                && !start.startsWith("[")
                && COUNT.matcher(start).find();
    }

    static Submission read(Source source) {
        if (source.bytes().length > LIMIT_BYTES) {
            throw Failure.input("%s: a submission page may be 4 MiB at most", source.name());
        }
        String text =
                source.text().replace("\uFEFF", "").replaceAll("\\R", "\n").replaceAll("\\h+", " ");
        if (text.strip().startsWith("<")) {
            throw Failure.input("%s: this is the page's HTML; save its text instead", source.name());
        }
        Map<String, Node> reached = new LinkedHashMap<>();
        String reason = "";
        String stage = "";
        int at = 0;
        Matcher opening = Pattern.compile("\\{\\s*\"").matcher(text);
        while (true) {
            boolean more = opening.find(at);
            String prose = text.substring(at, more ? opening.start() : text.length());
            for (Stage found : STAGES.stream()
                    .filter(s -> prose.contains(s.words()))
                    .sorted(Comparator.comparingInt(s -> prose.indexOf(s.words())))
                    .toList()) {
                // A stage that was run again is shown again; its first time counts.
                boolean first =
                        reached.putIfAbsent(found.name(), new Node(source.name(), found.name(), Json.object())) == null;
                stage = first
                                && !prose.substring(prose.indexOf(found.words()))
                                        .matches("(?s).*(No structured detail|Rejected|wrong output).*")
                        ? found.name()
                        : "";
            }
            if (!more) {
                return new Submission(text, reached, reason);
            }
            try (JsonParser parser = Json.MAPPER.createParser(text.substring(opening.start()))) {
                JsonNode detail = Json.MAPPER.readTree(parser);
                at = opening.start() + (int) parser.currentLocation().getCharOffset();
                reason = detail.path("reason").asText(reason);
                reached.computeIfPresent(stage, (name, _) -> new Node(source.name(), name, detail));
                stage = "";
            } catch (IOException e) {
                throw Failure.input(
                        "%s: the detail block that opens at line %d is cut off or is not JSON",
                        source.name(),
                        text.substring(0, opening.start() + 1).lines().count());
            }
        }
    }

    Node detail(String stage, String key) {
        return reached.getOrDefault(stage, new Node("", "", Json.object())).get(key);
    }

    /** The groups of the first match; none if the page lacks it. */
    List<String> find(String regex) {
        Matcher matcher = Pattern.compile(regex).matcher(text);
        return matcher.find()
                ? IntStream.rangeClosed(1, matcher.groupCount())
                        .mapToObj(matcher::group)
                        .toList()
                : List.of();
    }

    /** As the page's head gives it, such as "Scored" or "Rejected". */
    String state() {
        return find("\\bStage\\s+([^\\n]+?)\\s+\\d+ of").stream().findFirst().orElse("unknown");
    }

    double score() {
        return detail("scored", "score").numberOrNaN();
    }

    List<String> files() {
        return detail("surface_ok", "files").texts();
    }
}
