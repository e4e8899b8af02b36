package repro;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import repro.base.Sha256;
import repro.base.Source;
import repro.check.Warning;
import repro.testing.Given;

/** The shape of the tree. */
class ProjectTest {
    private static final List<List<String>> LAYERS = List.of(
            List.of("lesson"),
            List.of("cli"),
            List.of("rerun"),
            List.of("suite", "format"),
            List.of("compare"),
            List.of("runner", "view", "archive", "summary"),
            List.of("study"),
            List.of("page"),
            List.of("report"),
            List.of("workload", "verdict", "check"),
            List.of("limit", "gpu"),
            List.of("engine"),
            List.of("client", "model"),
            List.of("result"),
            List.of("audit"),
            List.of("analysis"),
            List.of("base"));

    @Test
    void importsPointDown() {
        JavaClasses classes = new ClassFileImporter().importPath("target/classes");
        for (int i = 0; i < LAYERS.size(); i++) {
            for (String name : LAYERS.get(i)) {
                String[] barred = Stream.concat(
                                LAYERS.subList(0, i + 1).stream().flatMap(List::stream), Stream.of("builtin"))
                        .filter(other -> !other.equals(name))
                        .map(other -> "repro." + other + "..")
                        .toArray(String[]::new);
                noClasses()
                        .that()
                        .resideInAPackage("repro." + name + "..")
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(barred)
                        .allowEmptyShould(true)
                        .check(classes);
            }
        }
        slices().matching("repro.suite.(*)..").should().notDependOnEachOther().check(classes);
        slices().matching("repro.(**)")
                .should()
                .beFreeOfCycles()
                .check(classes.that(resideOutsideOfPackage("repro.builtin..")));
    }

    @Test
    void noNameMeansTwoThingsAndNoFolderIsALongList() throws IOException {
        List<Path> sources = files("repro")
                .filter(path -> path.toString().matches(".*[A-Z]\\w*\\.java"))
                .toList();
        assertThat(sources).map(Path::getFileName).doesNotHaveDuplicates();
        assertThat(sources.stream().collect(groupingBy(Path::getParent, counting())))
                .allSatisfy((_, count) -> assertThat(count).isLessThan(35));
    }

    @Test
    void theManualExplainsEveryWarning() {
        assertThat(Given.text(Path.of("docs/findings.md")))
                .contains(Stream.of(Warning.values())
                        .map(kind -> "`" + kind.id() + "`")
                        .toList());
    }

    @Test
    void jbangsListsMatchTheTree() throws IOException {
        Set<Path> listed = new TreeSet<>();
        for (Path file : files("repro", "scripts")
                .filter(path -> path.toString().endsWith(".java"))
                .toList()) {
            directives(file, "SOURCES|FILES")
                    .forEach(entry -> listed.add(file.resolveSibling(entry.substring(entry.indexOf('=') + 1))
                            .normalize()));
        }
        assertThat(listed)
                .allMatch(Files::exists)
                .containsAll(files("repro", "data", "notebooks")
                        .filter(path -> !path.toString().matches(".*(README.md|/runs/.*|checkpoints.*|/my-[^/]*)"))
                        .toList());
        assertThat(directives(Path.of("repro/engine/package-info.java"), "FILES")
                        .map(entry -> Path.of(entry.substring(0, entry.indexOf('=')))))
                .containsAll(files("repro/builtin").toList());
    }

    @Test
    void theFormatterHasWrappedNoLineOfJvmOptions() throws IOException {
        assertThat(files("scripts", "bench").map(Given::text)).isNotEmpty().noneMatch(text -> text.contains("\n// -"));
    }

    @Test
    void jbangAndMavenUseTheSameLibraries() throws IOException {
        String pom = Given.text(Path.of("pom.xml")).replaceAll("(?s)<build>.*|\\s", "");
        List<String> maven = Pattern.compile(
                        "<dependency><groupId>(.*?)</groupId><artifactId>(.*?)</artifactId><version>(.*?)</version>(?:<classifier>(.*?)</classifier>)?(<scope>)?")
                .matcher(pom)
                .results()
                .filter(m -> m.group(5) == null)
                .map(m ->
                        m.group(1) + ":" + m.group(2) + ":" + m.group(3) + (m.group(4) == null ? "" : ":" + m.group(4)))
                .toList();
        assertThat(files("repro")
                        .filter(path -> path.endsWith("package-info.java"))
                        .flatMap(file -> directives(file, "DEPS"))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(maven);
    }

    @Test
    void thePublishedRecordsAreByteForByteTheOnesCredited() {
        String credits = Given.text(Path.of("data/README.md"));
        assertThat(List.of(Given.QWEN, Given.LOAD, Given.TTS, Given.PAGE))
                .allMatch(file -> credits.contains(Sha256.of(Source.of(file).bytes())));
    }

    private static Stream<String> directives(Path file, String names) {
        return Pattern.compile("(?m)^//(?:" + names + ") (.*)")
                .matcher(Given.text(file))
                .results()
                .flatMap(match -> Stream.of(match.group(1).split(" ")));
    }

    private static Stream<Path> files(String... folders) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String folder : folders) {
            try (Stream<Path> walk = Files.walk(Path.of(folder))) {
                walk.filter(Files::isRegularFile).forEach(files::add);
            }
        }
        return files.stream();
    }
}
