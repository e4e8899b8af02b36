package repro.view;

import java.util.List;
import repro.report.Figure;
import repro.report.Finding;
import repro.study.Gist;
import repro.study.Study;

/** What a rerun's report says of the result that it is held against. */
public record Published(String title, Gist gist, List<Finding> findings, List<Figure> figures, Origin origin) {
    public static Published of(Study study, Origin origin) {
        return new Published(study.title(), study.gist(), study.findings(), study.figures(), origin);
    }
}
