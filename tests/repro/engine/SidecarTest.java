package repro.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.testing.Given;

/** The launchers, as the built-in engines use them. */
class SidecarTest {
    @Test
    void theClassPathIsFoundAmongWhateverElseALauncherPrints(@TempDir Path folder) {
        String classPath = Given.file(folder.resolve("a b.jar"), "")
                + File.pathSeparator
                + Given.file(folder.resolve("c.jar"), "");
        assertThat(Sidecar.classPathIn("JAVA_VERSION=\"25.0.1\"\r\n" + classPath + "\r\n\r\nSee missing.jar\r\n"))
                .isEqualTo(classPath);
        assertThatThrownBy(() -> Sidecar.classPathIn("Welcome\n")).hasMessageContaining("no class path, only: Welcome");
    }

    /** cmd has no escaped quote, and an odd quote swallows the rest of its line, redirections included. */
    @Test
    void theWindowsLauncherHasPlainQuotesAndKeepsItsMessagesOffStandardOutput() {
        assertThat(Given.text(Path.of("jbang.cmd")).lines())
                .noneMatch(line -> line.contains("\\\""))
                .allMatch(line -> line.chars().filter(c -> c == '"').count() % 2 == 0)
                .filteredOn(line -> line.matches("(echo|powershell) .*"))
                .isNotEmpty()
                .allMatch(line -> line.endsWith("1>&2"));
    }
}
