package repro.suite.qwen;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.base.Node;
import repro.check.Caveat;
import repro.check.TokenChecks;
import repro.check.Warning;
import repro.page.Section;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.LiveNotes;
import repro.result.Result;
import repro.study.Gist;
import repro.study.Reading;
import tech.tablesaw.api.Table;

/** A record in the Qwen publisher's format. */
final class QwenRecord implements Reading {
    private final Node root;
    private final Derived derived;
    private final List<QwenRow> rows;
    private final List<Claim> claims;

    QwenRecord(Node root) {
        this.root = root;
        derived = Derived.of(root);
        rows = derived.rows();
        root.get("rows").require(!rows.isEmpty() || LiveNotes.of(root).isPresent(), "a list with at least one row");
        claims = QwenClaims.of(root, derived);
    }

    @Override
    public String title() {
        return "How fast does a language model write for one user?";
    }

    @Override
    public String answer() {
        if (Double.isNaN(median(QwenRow::publishedRate))) {
            return Fmt.of("No answer has %d timed tokens, so there is no headline.", derived.window());
        }
        return Fmt.of(
                "From the raw times of %s, the median rate is %.3f tokens a second as the publisher counts, and %.3f with one token for each interval.",
                Fmt.count(words().timed(), "prompt"), median(QwenRow::publishedRate), median(QwenRow::intervalRate));
    }

    @Override
    public Map<String, Object> headline() {
        return Map.of(
                Derived.HEADLINE,
                median(QwenRow::publishedRate),
                Derived.INTERVALS,
                median(QwenRow::intervalRate),
                "ttft_ms",
                1e3 * median(QwenRow::ttftS),
                "tokens_per_chunk",
                tokensPerChunk(),
                "gate_passed",
                gateFailures().isEmpty());
    }

    @Override
    public List<Finding> notes() {
        List<Finding> notes = new ArrayList<>(words().findings(gateFailures()));
        new QwenResult(root, derived)
                .publishersSetup()
                .map(setup -> setup.get("without_speculation_tok_s").number())
                .ifPresent(plain -> notes.add(Finding.of(
                        "What speculation bought",
                        "The publisher gets about %s without it, so it makes the model %s as fast. That is less than the tokens in a step, since drafting and checking them slows the steps to %s a second.",
                        Units.tokensPerS(plain),
                        Units.times(median(QwenRow::intervalRate) / plain),
                        Fmt.rough(median(row -> row.windowSteps() / row.windowS())))));
        Node same = root.at("/repro/same_text_as_published");
        if (same.present()) {
            notes.add(Finding.of(
                    "The answers need not have the published text",
                    "%d of %d answers have the published text. The publisher's own answers differed between restarts, so only answers that do not even begin alike count against a run.",
                    same.integer(),
                    rows.size()));
        }
        return notes;
    }

    @Override
    public Gist gist() {
        return words().gist();
    }

    @Override
    public Section numbers() {
        return QwenTables.shown(rows, derived.window())
                .stated(root.get("run_identity"), "created_at_utc", "model", "api_mode", "max_tokens", "seed")
                .text(
                        "The time of every chunk and token is in the CSV files. Left out are the record's hashes, request ids, clock times"
                                + " and previews of the answers, and the publisher's notes on its rules.");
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

    private QwenWords words() {
        return new QwenWords(root, rows, derived.window());
    }

    private List<String> gateFailures() {
        Stream<String> failed =
                root.at("/repro/failures").listOrEmpty().stream().limit(1).map(_ -> "a request failed");
        return Stream.concat(derived.gateFailures().stream(), failed).toList();
    }

    @Override
    public List<Caveat> caveats() {
        List<Caveat> warnings = new ArrayList<>();
        words().severalAtATime(tokensPerChunk()).ifPresent(warnings::add);
        if (rows.stream().anyMatch(QwenRow::byChunk)) {
            warnings.add(TokenChecks.timedByChunk(
                    rows.stream().mapToInt(row -> row.chunksS().length).sum(),
                    Math.round(Stats.sum(Stats.of(rows, QwenRow::completionTokens)))));
        }
        if (rows.stream().anyMatch(row -> Double.isNaN(row.cachedTokens()))) {
            warnings.add(
                    Warning.CACHE_UNKNOWN.of(
                            "The engine does not report cached tokens, so the times to first token may be too good. Use an engine that does, with its prefix cache off."));
        }
        long shortOnes = rows.stream()
                .filter(row -> !row.untimed() && Double.isNaN(row.publishedRate()))
                .count();
        if (shortOnes > 0) {
            warnings.add(TokenChecks.tooShort(Fmt.of(
                    "The headline leaves out %s with under %d timed tokens",
                    Fmt.count(shortOnes, "answer"), derived.window())));
        }

        return warnings;
    }

    private double tokensPerChunk() {
        return Stats.sum(Stats.of(rows, QwenRow::completionTokens))
                / Stats.sum(Stats.of(rows, row -> row.chunksS().length));
    }

    private double median(ToDoubleFunction<QwenRow> value) {
        return Stats.median(Stats.of(rows, value));
    }
}
