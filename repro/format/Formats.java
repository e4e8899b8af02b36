package repro.format;

import java.util.List;
import repro.format.aiperf.AiPerf;
import repro.format.claim.ClaimFile;
import repro.format.console.ConsoleLog;
import repro.format.guidellm.GuideLlm;
import repro.format.inferenceperf.InferencePerf;
import repro.format.inferencex.InferenceX;
import repro.format.llamabench.LlamaBench;
import repro.format.serving.SgLangBench;
import repro.format.serving.VllmBench;
import repro.result.Point;
import repro.study.Format;
import repro.study.Study;

/** The formats of other tools. A new one is a reader and a line here. */
public final class Formats {
    public static final List<Format> ALL = List.of(
            // One to a line.
            new VllmBench(),
            new SgLangBench(),
            new GuideLlm(),
            new AiPerf(),
            new InferencePerf(),
            new InferenceX(),
            new ConsoleLog(),
            new LlamaBench(),
            new ClaimFile());

    private Formats() {}

    /** A tool's study as if its file held only these points. A study of another kind stays whole. */
    public static Study only(Study study, List<Point> points) {
        return study.readings().size() == 1
                ? Study.of(List.of(study.readings().getFirst().only(points)))
                : study;
    }
}
