package repro.suite;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import repro.analysis.Columns;
import repro.base.Fmt;
import repro.engine.Recipe;
import repro.engine.Tuning;
import repro.gpu.Telemetry;
import repro.report.Finding;
import repro.report.Section;
import repro.runner.Plan;
import repro.study.Difference;
import repro.study.Side;
import tech.tablesaw.api.Table;

/**
 * How a record was made, from its setup.json.
 *
 * @param engine the recipe that launches its engine; empty if there is none
 * @param gpuPattern matches the name of its GPU, however a driver spells it
 * @param tuning its engine's flags for its model
 */
public record PublishedSetup(
        String summary,
        String record,
        String credit,
        String engine,
        String smallEngine,
        String gpuPattern,
        int gpuCount,
        List<Fact> facts,
        Map<String, Tuning> tuning) {

    /** One fact. Its basis is "stated" by the publisher, or "assumed" by us. */
    public record Fact(String name, String value, String basis) {}

    public String fact(String name) {
        return facts.stream()
                .filter(fact -> fact.name().equals(name))
                .map(Fact::value)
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

    /** The record's set-up beside a run's. A GPU, model or engine that differs or is unknown blocks a verdict, unless the user vouches. */
    public List<Difference> against(Side published, Side run, Plan plan) {
        List<Difference> differences = new ArrayList<>();
        Map<String, String> ours = run.facts();
        for (Fact fact : facts) {
            if (List.of("gpu", "model", "engine").contains(fact.name())) {
                String value = ours.getOrDefault(fact.name(), "unknown");
                boolean same = fact.name().equals("gpu") ? sameGpu(value) : value.equalsIgnoreCase(fact.value());
                String status = same ? "same" : value.equals("unknown") ? "unknown" : "differs";
                boolean vouched = !same && plan.sameSetup();
                differences.add(new Difference(
                        fact.name(),
                        fact.value(),
                        value,
                        vouched ? status + ", vouched for" : status,
                        !same && !vouched));
            }
        }
        Difference.stated(published, run).stream()
                .filter(d -> fact(d.fact()).isEmpty())
                .forEach(differences::add);
        if (!plan.engine().flags().isEmpty()) {
            differences.add(new Difference(
                    "extra engine flags", "none", Fmt.shell(plan.engine().flags()), "differs", false));
        }
        return differences;
    }

    /** The credit and the facts, for a report. */
    public List<Section> sections() {
        Table table = Columns.of("published-setup", facts)
                .text("fact", Fact::name)
                .text("value", Fact::value)
                .text("basis", Fact::basis)
                .table();
        return List.of(new Section(
                "The publisher's set-up",
                List.of(new Finding("Source", credit)),
                List.of(table),
                List.of(),
                List.of()));
    }

    private boolean sameGpu(String described) {
        return described.matches((gpuCount > 1 ? gpuCount + " x " : "(?!\\d+ x )") + "(?!.* [+|] )" + gpuPattern);
    }
}
