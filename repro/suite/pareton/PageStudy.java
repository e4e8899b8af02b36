package repro.suite.pareton;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Finding;
import repro.report.Plot;
import repro.result.Point;
import repro.result.Result;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Study;
import tech.tablesaw.api.Table;

/** A submission page: scored, turned down, or still on its way. */
final class PageStudy implements Study {
    private final Page page;
    private final List<Claim> claims;

    PageStudy(Page page) {
        this.page = page;
        claims = PageClaims.of(page);
    }

    @Override
    public String kind() {
        return ParetonSuite.NAME;
    }

    @Override
    public String title() {
        return "pareton: did the patch win?";
    }

    @Override
    public String answer() {
        if (Double.isNaN(page.score())) {
            return Fmt.of(
                    "The submission has no score: it stands at '%s' after %d of %d stages%s. %s",
                    page.state(),
                    page.reached().size(),
                    Page.STAGES.size(),
                    page.reason().isEmpty() ? "" : ", because: " + page.reason(),
                    claimsSentence());
        }
        return Fmt.of(
                "The page's score of %.4f means %s, but it cannot be recomputed from the page. %s",
                page.score(), Score.meaning(page.score()), claimsSentence());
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
    public List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        if (Double.isFinite(page.score())) {
            findings.add(Finding.of(
                    "The score rests on the contest's word",
                    "Recomputing it would need %s. A bare score has no known noise, so it cannot carry a verdict either.",
                    PageClaims.SCORE_NEEDS));
        }
        if (!page.files().isEmpty()) {
            findings.add(Finding.of(
                    "The surface gate looks at paths only",
                    "%d of the patch's %s pass SGLang's rules. That says nothing of what the code does.",
                    page.files().stream()
                            .filter(path -> Rules.sglang().refusal(path).isEmpty())
                            .count(),
                    Fmt.count(page.files().size(), "file")));
        }
        double seated = page.detail("round_assigned", "ordinal").numberOrNaN();
        double scored = page.detail("scored", "ordinal").numberOrNaN();
        if (scored > seated) {
            findings.add(Finding.of(
                    "It was raced more than once",
                    "It was seated in round %.0f and scored in round %.0f. We assume that the first was void; the page does not say.",
                    seated,
                    scored));
        }
        return findings;
    }

    @Override
    public List<Figure> figures() {
        Plot stages = Plot.rows(
                "The stages of the submission",
                "stages passed (count)",
                Page.STAGES.stream().map(Page.Stage::name).toList());
        for (int row = 0; row < Page.STAGES.size(); row++) {
            Page.Stage stage = Page.STAGES.get(row);
            if (page.reached().containsKey(stage.name())) {
                stages.bar(stage.phase(), row, row, row + 1.0).note(row, "reached");
            } else {
                stages.faintLine("", new double[] {row, row + 1.0}, new double[] {-row, -row})
                        .note(row, "not reached");
            }
        }
        List<Figure> figures = new ArrayList<>(
                List.of(stages.figure("stages", "In order. The page's text does not say how long each took.")));
        Areas.figure(page.files()).ifPresent(figures::add);
        if (Double.isFinite(page.score())) {
            figures.add(Score.figure(page.score()));
        }
        return figures;
    }

    @Override
    public List<Table> tables() {
        record Fact(String stage, String name, String value) {}
        List<Fact> facts = new ArrayList<>();
        page.reached()
                .forEach((stage, detail) -> detail.members().forEach((name, value) -> {
                    if (value.json().isValueNode()) {
                        facts.add(new Fact(stage, name, value.textOr("")));
                    }
                }));
        return List.of(
                Columns.of("stages", Page.STAGES)
                        .text("stage", Page.Stage::name)
                        .text("phase", Page.Stage::phase)
                        .flag("reached", stage -> page.reached().containsKey(stage.name()))
                        .table(),
                Columns.of("facts", facts)
                        .text("stage", Fact::stage)
                        .text("name", Fact::name)
                        .text("value", Fact::value)
                        .table(),
                Areas.table(page.files(), Rules.sglang()));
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
                kind(), List.of(new Point(workload, Setup.UNKNOWN, List.of(), List.of(Score.quantity(page.score())))));
    }
}
