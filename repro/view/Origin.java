package repro.view;

import java.util.List;
import repro.page.Section;
import repro.result.Setup;
import repro.study.Study;

/**
 * Where a result comes from, as far as that is known from outside its file.
 *
 * @param publisher who published it, and when; empty if nobody is known to have
 * @param url the publisher's page; may be empty, as may {@code modelUrl}
 * @param sections what the report says of it at its end
 */
public record Origin(String publisher, String url, Setup setup, String modelUrl, List<Section> sections) {
    /** What the file itself says, and what the user has added. */
    public static Origin of(Study study, List<Section> sections) {
        return new Origin(
                study.source(), study.source(), study.limits().result().setup(), "", sections);
    }
}
