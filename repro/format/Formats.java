package repro.format;

import java.util.List;
import repro.study.Format;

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
}
