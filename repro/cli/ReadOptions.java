package repro.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import repro.format.pages.Corrections;
import repro.study.Study;

/** The options that say how a file is read. */
final class ReadOptions {
    @Option(
            names = "--format",
            paramLabel = "NAME",
            completionCandidates = Catalog.FormatNames.class,
            description = "Read it as this format, whatever it looks like: ${COMPLETION-CANDIDATES}.")
    private @Nullable String format;

    @Option(
            names = "--column",
            paramLabel = "HEAD=KEY",
            description =
                    "Say what a column of a page holds, as in 'TPS=decode_tok_s' or 'Score=ignore'. Repeat it for more.")
    private List<String> columns = new ArrayList<>();

    private @Nullable Corrections corrections;

    Study read(String file) {
        return Catalog.read(file, Optional.ofNullable(format).map(Catalog::format), corrections());
    }

    /** These options, for another command that reads the same file. */
    List<String> words() {
        return Stream.concat(
                        Stream.ofNullable(format).flatMap(name -> Stream.of("--format", name)),
                        columns.stream().flatMap(column -> Stream.of("--column", column)))
                .toList();
    }

    /** Refuses a {@code --column} that no file had. */
    void requireAllUsed() {
        corrections().requireAllUsed();
    }

    private Corrections corrections() {
        if (corrections == null) {
            corrections = new Corrections(columns);
        }
        return corrections;
    }
}
