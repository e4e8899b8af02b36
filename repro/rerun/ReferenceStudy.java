package repro.rerun;

import java.util.List;
import java.util.Map;
import repro.analysis.Claim;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Result;
import repro.study.Study;
import tech.tablesaw.api.Table;

/** A saved reference as a report takes it. Its own tables and figures are in the report of {@code repro audit}. */
record ReferenceStudy(Reference reference) implements Study {
    @Override
    public String kind() {
        return reference.kind();
    }

    @Override
    public String title() {
        return "Does the result in " + reference.name() + " hold?";
    }

    @Override
    public String answer() {
        return reference.says();
    }

    @Override
    public String source() {
        return reference.source();
    }

    @Override
    public Map<String, Object> headline() {
        return Map.of();
    }

    @Override
    public List<Finding> findings() {
        return reference.findings();
    }

    @Override
    public List<Figure> figures() {
        return List.of();
    }

    @Override
    public List<Table> tables() {
        return List.of();
    }

    @Override
    public List<Claim> claims() {
        return List.of();
    }

    @Override
    public Result result() {
        return reference.result();
    }
}
