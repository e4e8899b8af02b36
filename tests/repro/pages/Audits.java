package repro.pages;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import repro.audit.JsonValues;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;

/** Audits pages in a folder, and puts their points into words that a test can compare. */
record Audits(Path folder) {
    static final List<String> SPEEDS = List.of(
            "decode_tok_s",
            "prefill_tok_s",
            "output_throughput",
            "total_token_throughput",
            "unclear_tok_s",
            "real_time_factor");

    static final String CARDS = """
            | GPU | Model | Quant | Decode (tok/s) | VRAM (GB) | Price ($/h) |
            |---|---|---|---|---|---|
            | RTX 4090 | Llama-3-8B | Q4_K_M | **127.7** | 5.6 | 0.69 |
            | RTX 3090 | Llama-3-8B | Q4_K_M | 111.7 ± 0.4 | 5.6 | 0.22 |
            | RTX 3060 | Llama-3-8B | Q4_K_M | 55.1 | 5.6 | 0.15 |
            """;

    Path out() {
        return folder.resolve("out");
    }

    Cli audit(String page, Object... args) {
        return Cli.run("audit", Given.file(folder.resolve("page"), page), "--out", out(), "--json", List.of(args));
    }

    List<Node> points(String page, Object... args) {
        return audit(page, args).exits(0).json().get("points").list();
    }

    /** Each point's speeds, as in "decode 127.7, prefill 900". */
    List<String> speeds(String page, Object... args) {
        return points(page, args).stream().map(Audits::speeds).toList();
    }

    /** Each point's speeds and all that is known of its set-up. */
    List<String> read(String page, Object... args) {
        return points(page, args).stream()
                .map(point -> speeds(point)
                        + Stream.of("/setup/devices", "/setup/hardware", "/setup/model", "/setup/precision")
                                .map(pointer -> point.json().at(pointer))
                                .filter(value -> !value.isNull())
                                .map(value -> value.asText())
                                .collect(joining(", ", ": ", "")))
                .toList();
    }

    private static String speeds(Node point) {
        return SPEEDS.stream()
                .filter(key -> point.json().get(key).isNumber())
                .map(key -> key.replaceFirst("_.*", " ")
                        + JsonValues.text(point.get(key).number()))
                .collect(joining(", "));
    }

    /** The findings that are more than notes, as in "serious beyond-the-limit". */
    static List<String> warnings(Cli audit) {
        return audit.json().get("findings").list().stream()
                .map(finding ->
                        finding.get("severity").text() + " " + finding.get("id").text())
                .filter(finding -> !finding.startsWith("note"))
                .toList();
    }
}
