package repro.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import repro.base.Source;

/** JSON as it is pasted from a page: inside a Markdown fence, or below a title or a comment. {@code rest} is the text around it. */
record PastedJson(Source json, Source rest) {
    /** Nobody pastes more, and a long log need not be searched. */
    private static final int MOST_BYTES = 4 << 20;

    /** The lines from the first that opens a value to the last that closes one, if together they are JSON. */
    static Optional<PastedJson> in(Source source) {
        if (source.bytes().length > MOST_BYTES || source.isJson()) {
            return Optional.empty();
        }
        List<String> lines =
                new String(source.bytes(), UTF_8).lines().map(String::strip).toList();
        int first = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).startsWith("{") || lines.get(i).matches("\\[( *[{\\[].*)?"))
                .findFirst()
                .orElse(lines.size());
        int end = IntStream.range(first, lines.size())
                        .filter(i -> lines.get(i).endsWith("}") || lines.get(i).endsWith("]"))
                        .max()
                        .orElse(first - 1)
                + 1;
        // More JSON outside those lines means a damaged file, of which a part must not pass for the whole.
        boolean whole = IntStream.range(0, lines.size())
                .filter(i -> i < first || i >= end)
                .noneMatch(i -> lines.get(i).contains("\":") || lines.get(i).startsWith("{"));
        return Optional.of(Source.of(source.name(), String.join("\n", lines.subList(first, end))))
                .filter(json -> whole && json.isJson())
                .map(json -> new PastedJson(
                        json,
                        Source.of(
                                source.name(),
                                String.join("\n", lines.subList(0, first)) + "\n"
                                        + String.join("\n", lines.subList(end, lines.size())))));
    }
}
