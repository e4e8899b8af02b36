package repro.suite.pareton;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.page.FirstScreen.Tone;
import repro.page.Section;
import repro.page.TableView;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Point;
import repro.result.Result;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Gist;
import repro.study.Reading;
import tech.tablesaw.api.Table;

/** A submission page: scored, turned down, or still on its way. */
final class SubmissionRecord implements Reading {
    private static final String CEILINGS = "ceiling (\\d+) / (\\d+) ms";

    private final Submission page;
    private final List<Claim> claims;

    SubmissionRecord(Submission page) {
        this.page = page;
        claims = SubmissionClaims.of(page);
    }

    @Override
    public String title() {
        return "Did a patch in the Pareton contest make a model server faster?";
    }

    @Override
    public String answer() {
        if (Double.isNaN(page.score())) {
            return Fmt.of(
                    "The submission has no score: it stands at '%s' after %d of %d stages%s.",
                    page.state(),
                    page.reached().size(),
                    Submission.STAGES.size(),
                    page.reason().isEmpty() ? "" : ", because: " + page.reason());
        }
        return Fmt.of(
                "The page's score of %.4f means %s, but it cannot be recomputed from the page.",
                page.score(), Score.meaning(page.score()));
    }

    @Override
    public Gist gist() {
        if (Double.isNaN(page.score())) {
            return Gist.of(answer(), "");
        }
        return Gist.of(
                        Fmt.of(
                                "The patched server scored %.4f against the unpatched one. That means %s.",
                                page.score(), Score.meaning(page.score())),
                        "The score is the share of time saved on the median prompt, so 0.5 means twice as fast, and not 50% faster.")
                .judged(
                        Tone.UNSURE,
                        "It cannot be checked",
                        "The times behind the score were not published, so it cannot be recomputed. The rest of the page agrees with itself.");
    }

    @Override
    public Section numbers() {
        Map<String, String> head = new LinkedHashMap<>();
        BiConsumer<String, String> read = (label, regex) -> page.find(regex).forEach(value -> head.put(label, value));
        head.put(
                "Stage",
                page.state() + ", with " + page.reached().size() + " of " + Submission.STAGES.size()
                        + " stages reached");
        read.accept("Committed", "\\ncommitted ([^\\n]+)");
        read.accept("Time from commitment to result", "Settled in\\s+([^\\n]+)");
        read.accept("Score", "Round score\\s+([^\\n]+)");
        page.find("p99 latency\\s+([^\\n]+)")
                .forEach(value -> head.put("p99 latency", value.matches(".*\\d.*") ? value : "not given"));
        List<String> ceilings = page.find(CEILINGS);
        if (!ceilings.isEmpty()) {
            head.put("Ceiling on the p99 time to first token", ceilings.get(0) + " ms");
            head.put("Ceiling on the p99 gap between tokens", ceilings.get(1) + " ms");
        }
        double bytes = page.detail("fetched", "size").numberOrNaN();
        if (Double.isFinite(bytes)) {
            head.put("Size of the patch", Units.with(bytes, "bytes"));
        }
        return Section.of("The numbers")
                .table(TableView.of(Columns.of("page", head.entrySet())
                                .text("fact", Map.Entry::getKey)
                                .text("value", Map.Entry::getValue)
                                .table())
                        .caption("What the head of the page says."))
                .table(TableView.of(table("stages"))
                        .caption("The stages of an entry, in order. The page does not say how long each took.")
                        .text("stage", row -> Submission.STAGES.get(row).name().replace('_', ' ')))
                .table(TableView.of(table("files"))
                        .caption("The files that the patch changes, and what the gate says of each."))
                .text("The page's hashes, image names, block numbers and ids are in tables/facts.csv.");
    }

    @Override
    public Map<String, Object> headline() {
        return Map.of(
                "score",
                page.score(),
                "times_as_fast",
                Score.timesAsFast(page.score()),
                "state",
                page.state(),
                "stages",
                page.reached().size());
    }

    @Override
    public List<Finding> notes() {
        List<Finding> findings = new ArrayList<>();
        if (Double.isFinite(page.score())) {
            findings.add(Finding.of(
                    "The score rests on the contest's word",
                    "Recomputing it would need %s. Nothing says how much the score would vary between rounds, so a rerun cannot confirm it either.",
                    SubmissionClaims.SCORE_NEEDS));
        }
        if (!page.files().isEmpty()) {
            findings.add(Finding.of(
                    "The contest's gate looks only at which files are changed",
                    "%d of the patch's %s are among those that its rules for SGLang allow. That says nothing of what the code does.",
                    page.files().stream()
                            .filter(path -> PathRules.sglang().refusal(path).isEmpty())
                            .count(),
                    Fmt.count(page.files().size(), "file")));
        }
        double seated = page.detail("round_assigned", "ordinal").numberOrNaN();
        double scored = page.detail("scored", "ordinal").numberOrNaN();
        if (scored > seated) {
            findings.add(Finding.of(
                    "It was scored in a later round than it was seated in",
                    "It was seated in round %.0f and scored in round %.0f. The page does not say why; the first round may have been void.",
                    seated,
                    scored));
        }
        if (!page.find(CEILINGS).isEmpty()) {
            findings.add(Finding.of(
                    "The ceilings on latency turn no entry away",
                    "The page names ceilings of %s ms for the first token and %s ms between tokens, both at p99. The contest only reports how many requests meet them.",
                    page.find(CEILINGS).toArray()));
        }
        return findings;
    }

    @Override
    public List<Figure> figures() {
        List<Figure> figures = new ArrayList<>();
        if (Double.isFinite(page.score())) {
            figures.add(Score.figure(
                    page.score(),
                    "with the patch",
                    "This only draws the score. The times themselves were not published."));
        }
        Areas.figure(page.files()).ifPresent(figures::add);
        return figures;
    }

    @Override
    public List<Table> tables() {
        record Detail(String stage, String name, String value) {}
        List<Detail> facts = new ArrayList<>();
        page.reached()
                .forEach((stage, detail) -> detail.members().forEach((name, value) -> {
                    if (value.json().isValueNode()) {
                        facts.add(new Detail(stage, name, value.textOr("")));
                    }
                }));
        return List.of(
                Columns.of("stages", Submission.STAGES)
                        .text("stage", Submission.Stage::name)
                        .text("phase", Submission.Stage::phase)
                        .flag("reached", stage -> page.reached().containsKey(stage.name()))
                        .table(),
                Columns.of("facts", facts)
                        .text("stage", Detail::stage)
                        .text("name", Detail::name)
                        .text("value", Detail::value)
                        .table(),
                Areas.table(page.files(), PathRules.sglang()));
    }

    @Override
    public List<Claim> claims() {
        return claims;
    }

    @Override
    public Result result() {
        Workload workload = Workload.UNKNOWN
                .stated("prompts", "the contest's own, not published")
                .stated(Workload.SCALE, "full");
        return new Result(
                ParetonSuite.NAME,
                List.of(new Point(workload, Setup.UNKNOWN, List.of(), List.of(Score.quantity(page.score())))));
    }
}
