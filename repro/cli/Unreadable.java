package repro.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.regex.Pattern;
import repro.base.Failure;
import repro.base.Source;

/** Refuses a file that no format fits and that is no page either, and says what it looks like. */
final class Unreadable {
    static final String REMEDY = "type its figures into a claim file, as docs/formats.md shows";

    private static final int START_BYTES = 16_384;

    private record Look(Pattern start, String description) {
        Look(String start, String description) {
            this(Pattern.compile(start, Pattern.DOTALL), description);
        }
    }

    /** These are tried on the file's first bytes. */
    private static final List<Look> KINDS = List.of(
            new Look(
                    "\\Aversion https://git-lfs",
                    "a Git LFS pointer, not the file itself, which 'git lfs pull' fetches"),
            new Look("\\A%PDF", "a PDF"),
            new Look(
                    "\\A(\\xff\\xfe|\\xfe\\xff)(?![\\x00\\s]{0,9}[\\[{])",
                    "UTF-16 text, as PowerShell's > writes it, which has to be saved as UTF-8"),
            new Look("\\A(\\x89PNG|\\xff\\xd8\\xff|GIF8)", "a picture"),
            new Look(
                    "\\A(PK\\x03\\x04|\\x1f\\x8b|\\x28\\xb5\\x2f\\xfd)",
                    "an archive or a spreadsheet, which has to be unpacked"),
            new Look("\\A(?!\\xff\\xfe|\\xfe\\xff).*?[\\x00-\\x06]", "binary data"),
            new Look("(?i)\\A\\W{0,80}\\?xml(?!.{0,400}<html)", "XML"),
            new Look("guidellm_version: |\\Abenchmarks:\\r?\\n- ", "GuideLLM's YAML, whose JSON can be read"));

    /** The JSON of these tools has figures that would be taken for a whole run's speed. */
    private static final List<Look> OF_JSON = List.of(
            new Look(
                    "\"load_summary\"", "the Prometheus report of inference-perf, whose lifecycle summary can be read"),
            new Look("\"aggregated_metrics\"", "a result of genai-bench"),
            new Look("\"avg_latency\".{0,400}\"latencies\"", "a result of vllm bench latency, which uses no server"),
            new Look(
                    "\"stage_id\".{0,400}\"start_time\"|\"start_time\".{0,200}\"end_time\".{0,200}\"request\"",
                    "the rows of inference-perf, whose lifecycle summary can be read"),
            new Look("\"nbformat\"|\\A\\s{0,9}\\{\\s{0,9}\"cells\"", "a notebook"));

    private Unreadable() {}

    static void refuse(Source source) {
        byte[] bytes = source.bytes();
        String start = new String(bytes, 0, Math.min(bytes.length, START_BYTES), ISO_8859_1)
                .replaceFirst("\\A\\xef\\xbb\\xbf", "");
        if (start.isBlank() && bytes.length < START_BYTES) {
            throw Failure.input("%s: the file is empty", source.name());
        }
        boolean damaged = !source.isJson() && start.matches("(?s)\\s*(\\{\\s*\"|\\[\\s*[\\[{\"]).*");
        if (damaged) {
            throw Failure.input(
                    "%s: looks like JSON that %s; mend it, or %s", source.name(), source.jsonFault(), REMEDY);
        }
        (source.isJson() ? OF_JSON : KINDS)
                .stream()
                        .filter(look -> look.start().matcher(start).find())
                        .findFirst()
                        .ifPresent(look -> {
                            throw Failure.input(
                                    "%s: not a record of a suite or a result that repro reads: it looks like %s. You can %s",
                                    source.name(), look.description(), REMEDY);
                        });
    }
}
