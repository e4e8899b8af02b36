package repro.lesson;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.testing.Cli;

@Tag("slow")
class KernelStopTest {
    @TempDir
    Path folder;

    @Test
    void aRealKernelInterruptedInMidRunLeavesNoEngine() {
        ProcessBuilder script = Jupyter.install().python("stop-button", folder.toString());
        script.environment().put("PYTHONPATH", "tests/fixtures" + File.pathSeparator + "repro/lesson");
        script.environment().put("PYTHONDONTWRITEBYTECODE", "1");
        assertThat(Cli.of(script).exits(0).out()).contains("engines before: 1 after: 0");
    }
}
