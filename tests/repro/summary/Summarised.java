package repro.summary;

import java.nio.file.Path;
import java.util.List;
import repro.base.Json;
import repro.result.Result;
import repro.study.Study;

/** Saves a result that a test made as a summary. */
public final class Summarised {
    private Summarised() {}

    public static Path save(Path file, Result result) {
        Json.write(file, SummaryWriter.json(Study.of(List.of(new SummaryReading(result, List.of(), false)))));
        return file;
    }
}
