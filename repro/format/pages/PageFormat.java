package repro.format.pages;

import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Source;
import repro.check.Caveat;
import repro.check.Severity;
import repro.check.Warning;
import repro.format.reading.ToolReading;
import repro.study.Format;
import repro.study.Reading;

/** Any page, paste or table. */
public final class PageFormat implements Format {
    static final String NAME = "page";

    private final Corrections corrections;

    public PageFormat(Corrections corrections) {
        this.corrections = corrections;
    }

    @Override
    public String name() {
        return NAME;
    }

    /** It is tried when no other format fits, so it claims nothing. */
    @Override
    public Fit fit(Source source) {
        return Fit.NONE;
    }

    @Override
    public Reading read(Source source) {
        ToolRuns tools = new ToolRuns(source);
        try {
            return new PageReader(source, tools, corrections).read();
        } catch (Failure e) {
            if (tools.readings.isEmpty()) {
                throw tools.refusals.isEmpty() ? e : tools.refusals.getFirst();
            }
            // A tool's own reader takes logs that are past the limits of a page.
            ToolReading tool = tools.readings.getFirst();
            Caveat rest = Warning.NOT_READ
                    .of(
                            "Only the results of %s were looked for, since %s.",
                            tool.result().kind(), e.getMessage())
                    .as(Severity.NOTE);
            return new ToolReading(
                    tool.result(),
                    tool.entries(),
                    tool.claims(),
                    Stream.concat(tool.remarks().stream(), Stream.of(rest)).toList(),
                    "");
        }
    }
}
