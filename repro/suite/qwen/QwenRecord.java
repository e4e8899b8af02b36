package repro.suite.qwen;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Result;
import repro.study.LiveNotes;
import repro.study.Study;
import repro.study.Warning;
import tech.tablesaw.api.Table;

/** A record in the Qwen publisher's format. */
final class QwenRecord implements Study {
    private final Node root;
    private final Derived derived;
    private final List<Row> rows;
    private final List<Claim> claims;

    QwenRecord(Node root) {
        this.root = root;
        derived = Derived.of(root);
        rows = derived.rows();
        root.get("rows").require(!rows.isEmpty() || notes().isPresent(), "a list with at least one row");
        claims = QwenClaims.of(root, derived);
    }

    @Override
    public String kind() {
        return QwenSuite.NAME;
    }

    @Override
    public String title() {
        return "qwen-b70: tokens a second, one prompt at a time";
    }

    @Override
    public String answer() {
        if (Double.isNaN(median(Row::publishedRate))) {
            return Fmt.of(
                    "No answer has %d timed tokens, so there is no headline. %s", derived.window(), claimsSentence());
        }
        return Fmt.of(
                "From the raw times of %s, the median rate is %.3f tokens a second as the publisher counts, and %.3f with one token for each interval. %s",
                Fmt.count(rows.size(), "prompt"),
                median(Row::publishedRate),
                median(Row::intervalRate),
                claimsSentence());
    }

    @Override
    public Map<String, Object> headline() {
        return Map.of(
                Derived.HEADLINE,
                median(Row::publishedRate),
                Derived.INTERVALS,
                median(Row::intervalRate),
                "ttft_ms",
                1e3 * median(Row::ttftS),
                "tokens_per_chunk",
                tokensPerChunk(),
                "gate_passed",
                gateFailures().isEmpty());
    }

    @Override
    public List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        int window = derived.window();
        if (Double.isFinite(median(Row::publishedRate))) {
            findings.add(Finding.of(
                    "The headline counts " + window + " tokens over " + (window - 1) + " intervals",
                    "The clock starts when token 1 arrives, so only %d tokens are made while it runs. That turns %.3f into %.3f, %s less."
                            + " Counting whole chunks after the first, up to the one that holds token %d, gives %.3f.",
                    window - 1,
                    median(Row::publishedRate),
                    median(Row::intervalRate),
                    Fmt.percent(1.0 / window),
                    window,
                    median(Row::wholeChunkRate)));
            findings.add(Finding.of(
                    "The wait for the first token is left out",
                    "It is %.0f ms at the median. Whole answers run at %.3f tokens a second after it, and at %.3f with it.",
                    1e3 * median(Row::ttftS),
                    median(Row::afterTtftRate),
                    median(Row::wallRate)));
        }
        if (tokensPerChunk() > 1.2) {
            findings.add(Finding.of(
                    "Tokens come several at a time",
                    "A chunk carries %.3f tokens on average, as with speculative decoding. The engine makes %.1f steps a second; a client that counted chunks would report that.",
                    tokensPerChunk(),
                    median(row -> row.windowSteps() / row.windowS())));
        }
        findings.add(
                gateFailures().isEmpty()
                        ? Finding.of(
                                "The publisher's gate passes",
                                "The prompts are distinct, none was cached, and each answer has at least %d tokens.",
                                window)
                        : Finding.of(
                                "The publisher's gate fails",
                                "Because %s. That alone does not make the timings wrong.",
                                String.join(", and ", gateFailures())));
        findings.addAll(warnings());
        return findings;
    }

    @Override
    public List<Figure> figures() {
        return rows.isEmpty() ? List.of() : QwenFigures.of(rows, derived.window());
    }

    @Override
    public List<Table> tables() {
        return QwenTables.of(rows);
    }

    @Override
    public List<Claim> claims() {
        return claims;
    }

    @Override
    public Result result() {
        return new QwenResult(root, derived).result();
    }

    @Override
    public Optional<LiveNotes> notes() {
        return LiveNotes.of(root);
    }

    private List<String> gateFailures() {
        Stream<String> failed =
                root.at("/repro/failures").listOrEmpty().stream().limit(1).map(_ -> "a request failed");
        return Stream.concat(derived.gateFailures().stream(), failed).toList();
    }

    private List<Finding> warnings() {
        List<Finding> warnings = new ArrayList<>();
        if (rows.stream().anyMatch(Row::byChunk)) {
            warnings.add(Warning.CHUNK_TIMING.with(
                    rows.stream().mapToInt(row -> row.chunksS().length).sum(),
                    Math.round(Stats.sum(Stats.of(rows, Row::completionTokens)))));
        }
        if (rows.stream().anyMatch(row -> Double.isNaN(row.cachedTokens()))) {
            warnings.add(Warning.CACHE_UNKNOWN.with());
        }
        long shortOnes = rows.stream()
                .filter(row -> !row.buffered() && Double.isNaN(row.publishedRate()))
                .count();
        if (shortOnes > 0) {
            warnings.add(Warning.SHORT_ANSWERS.with(Fmt.of(
                    "The headline leaves out %s with under %d timed tokens",
                    Fmt.count(shortOnes, "answer"), derived.window())));
        }
        Node same = root.at("/repro/same_text_as_published");
        if (same.present()) {
            warnings.add(Finding.of(
                    "The text is reported, not required",
                    "%d of %d answers have the published hash. The publisher's own differed between restarts.",
                    same.integer(),
                    rows.size()));
        }
        return warnings;
    }

    private double tokensPerChunk() {
        return Stats.sum(Stats.of(rows, Row::completionTokens))
                / Stats.sum(Stats.of(rows, row -> row.chunksS().length));
    }

    private double median(ToDoubleFunction<Row> value) {
        return Stats.median(Stats.of(rows, value));
    }
}
