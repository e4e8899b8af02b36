package repro.lesson;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.lesson.LessonStep.Kind;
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

    /** Each loop keeps a process for as long as it runs, and the check waits for a cell's processes to end. */
    @Test
    void onePressEndsALoopAndTheQueueBehindIt() {
        List<LessonStep> steps = Stream.of(
                        "while (true) {}",
                        "java.util.stream.DoubleStream.generate(() -> 1).sum();",
                        "Arrivals.poisson(1, 1e9, 1e9).count();")
                .flatMap(loop -> Stream.of(
                        step(
                                Kind.STOPPED,
                                "{ var held = new ProcessBuilder(\"cat\").start(); try { " + loop
                                        + " } finally { held.destroy(); } }"),
                        step(Kind.QUEUED, "System.setProperty(\"queue\", \"ran\");"),
                        step(Kind.QUEUED, "Lab.start()"),
                        new LessonStep(
                                Kind.IN_ORDER,
                                "after",
                                "System.getProperty(\"queue\", \"ended\")",
                                Optional.of("ended"))))
                .toList();
        assertThat(LessonCheck.faults(steps, new LessonCheck(Jupyter.install()).play("stop", steps, 0), 0))
                .isEmpty();
    }

    private static LessonStep step(Kind kind, String code) {
        return new LessonStep(kind, code, code, Optional.empty());
    }
}
