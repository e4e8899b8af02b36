package repro.base;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class LeftBehindTest {
    @Test
    void aProcessThatAProgramLeavesBehindDoesNotKeepUsWaiting() {
        Programs.Finished output =
                Programs.run(60, "sh", "-c", "(sleep 60; echo late) & echo early; sleep 0.2; exit 4");
        assertThat(output.exitCode()).isEqualTo(4);
        assertThat(output.out()).isEqualTo("early\n");
    }
}
