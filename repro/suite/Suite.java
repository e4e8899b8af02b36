package repro.suite;

import java.util.List;
import repro.base.Failure;
import repro.base.Source;
import repro.limit.Known;
import repro.runner.RunFolder;
import repro.study.Outcome;
import repro.study.Study;
import repro.view.Published;

/** One published benchmark: how to read its format, replay its workload, and fold a journal back into that format. */
public interface Suite extends Experiment {
    /** A new holder of the suite's own options. */
    Planner planner();

    /** Whether the file has a key or a phrase of this suite's format. It may throw for a file that is not JSON. */
    boolean recognises(Source source);

    /** Another tool's file may have that key too, as metadata, so any format that fits it fully comes first. */
    @Override
    default Fit fit(Source source) {
        try {
            return Fit.WEAK.when(recognises(source));
        } catch (Failure notJson) {
            return Fit.NONE;
        }
    }

    default PublishedSetup setup() {
        return Source.bundled("data/" + name() + "/setup.json").json().as(PublishedSetup.class);
    }

    default Study published() {
        PublishedSetup setup = setup();
        return Study.of(List.of(read(Source.bundled("data/" + name() + "/" + setup.record()))))
                .knowing(Known.of(setup.stated()));
    }

    /** Compares the run with the published record. */
    @Override
    default Outcome report(RunFolder folder, Study run) {
        Study published = published();
        PublishedSetup setup = setup();
        return Live.judged(
                folder,
                setup.compare(published.result(), run.result(), folder.plan()),
                Published.of(published, setup.origin()),
                Study.justMade(run.readings()));
    }
}
