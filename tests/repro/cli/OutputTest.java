package repro.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutputTest {
    @Test
    void commandsStartedInTheSameSecondGetAFolderEach() {
        assertThat(IntStream.range(0, 5).parallel().mapToObj(_ -> new Output().folder("same")))
                .doesNotHaveDuplicates();
    }
}
