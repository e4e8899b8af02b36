package repro.cli;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import repro.page.Inputs;
import repro.page.Invocation;
import repro.summary.SummaryFile;

/** Notes the files that a command names, for the copies in its report's folder. */
final class NamedFiles {
    private static final Pattern OPTION =
            Pattern.compile("--(dataset[-_]path|tokenizer|model|patch|rules|repo|texts|prompts)");

    private NamedFiles() {}

    /** A folder that an option names, such as a model's, is never copied. */
    static void ofOptions(CommandLine.ParseResult given) {
        List<String> words = given.originalArgs().stream()
                .takeWhile(word -> !word.equals("--"))
                .flatMap(word -> Stream.of(word.split("=", word.startsWith("--") ? 2 : 1)))
                .toList();
        IntStream.range(1, words.size())
                .filter(i -> OPTION.matcher(words.get(i - 1)).matches())
                .mapToObj(words::get)
                .map(File::new)
                .filter(file -> !file.getPath().isEmpty() && file.exists())
                .forEach(file -> Invocation.inputs()
                        .add(file.toPath(), file.isFile() ? List.of(file.toPath()) : List.of(), false));
    }

    /** A result that was named by this word, or lies in the folder that was. Of a large run, the summary stands for the whole. */
    static void ofResult(Path word, Path result) {
        List<Path> files = Files.isDirectory(result)
                ? Stream.ofNullable(result.toFile()
                                .listFiles((_, name) -> name.matches("(run|summary|record(-\\d+)?)\\.json")))
                        .flatMap(Stream::of)
                        .map(File::toPath)
                        .toList()
                : List.of(result);
        Path summary = result.resolve(SummaryFile.FILE);
        boolean large = files.stream().mapToLong(file -> file.toFile().length()).sum() > Inputs.MOST_BYTES;
        Invocation.inputs()
                .add(
                        word,
                        (large && files.contains(summary) ? List.of(summary) : files)
                                .stream()
                                        .filter(file -> Files.isRegularFile(file) && Files.isReadable(file))
                                        .toList(),
                        true);
    }
}
