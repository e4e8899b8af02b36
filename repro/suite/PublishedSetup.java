package repro.suite;

import java.util.List;
import java.util.Map;
import repro.analysis.Columns;
import repro.engine.Recipe;
import repro.engine.Tuning;
import repro.gpu.Telemetry;
import repro.page.Section;
import repro.page.TableView;
import repro.result.Fact.Basis;
import repro.result.Result;
import repro.result.Setup;
import repro.runner.Plan;
import repro.verdict.Comparison;
import repro.view.Origin;
import tech.tablesaw.api.Table;

/**
 * How a record was made, from its setup.json.
 *
 * @param publisher the short form of the credit, for the first screen
 * @param url the publisher's page; empty if it is not known
 * @param engine the recipe that launches its engine; empty if there is none
 * @param gpuPattern matches the name of its GPU, however a driver spells it
 * @param tuning its engine's flags for its model
 */
public record PublishedSetup(
        String summary,
        String record,
        String credit,
        String publisher,
        String url,
        String engine,
        String smallEngine,
        String gpuPattern,
        int gpuCount,
        List<Noted> facts,
        Map<String, Tuning> tuning) {

    /** One fact. Its basis is "stated" by the publisher, or "assumed" by us. */
    public record Noted(String name, String value, String basis) {}

    public String fact(String name) {
        return facts.stream()
                .filter(fact -> fact.name().equals(name))
                .map(Noted::value)
                .findFirst()
                .orElse("");
    }

    /** Whether this machine has the record's GPUs and its engine. */
    public boolean presentOn(Telemetry telemetry) {
        return !engine.isEmpty()
                && telemetry.visible().stream()
                                .filter(card -> card.name().matches(gpuPattern))
                                .count()
                        >= gpuCount
                && Recipe.named(engine).installed();
    }

    /** A run beside the record. A GPU, model or engine that differs or is unknown blocks a verdict, unless the user vouches. */
    public Comparison compare(Result published, Result run, Plan plan) {
        Setup stated = Setup.UNKNOWN;
        for (String name : List.of(Setup.GPU, Setup.MODEL, Setup.ENGINE)) {
            stated = stated.stated(name, fact(name));
        }

        return Comparison.of(
                "published",
                published.with(stated),
                "this run",
                run,
                plan.againstPublished().withGpuPattern(gpuPattern));
    }

    /** All the facts, each with its basis. */
    public Setup stated() {
        Setup setup = Setup.UNKNOWN;
        for (Noted fact : facts) {
            setup = setup.with(
                    fact.name(), fact.value(), fact.basis().equals("assumed") ? Basis.ASSUMED : Basis.STATED);
        }
        return setup;
    }

    /** The publisher and the facts, for a report. */
    public Origin origin() {
        Table table = Columns.of("published-setup", facts)
                .text("fact", Noted::name)
                .text("value", Noted::value)
                .text("basis", Noted::basis)
                .table();
        Section section = Section.of("The publisher's set-up")
                .text(credit)
                .table(TableView.of(table)
                        .text("fact", row -> facts.get(row).name().replace("gpu", "GPU")));
        return new Origin(publisher, url, stated(), "https://huggingface.co/" + fact("model"), List.of(section));
    }
}
