package repro.lesson;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import repro.base.Node;

/** Mistakes in a real kernel. */
@Tag("slow")
class MistakeTest {
    @Test
    void eachMistakeGetsOneLineAndNoEngineIsLeft() {
        List<List<String>> cells = List.of(
                List.of("qwen.answer()", "There is no variable qwen yet"),
                List.of("var qwen = Repro.published(\"qwen\");", "qwen-b70"),
                List.of("qwen.answer()", "The variable qwen has no value"),
                List.of("Repro.published(\"pareton\").tabel(\"files\")", "cannot find symbol method tabel"),
                List.of("Repro.published(\"pareton\").table(\"files\").column(\"size\")", "size"),
                List.of("int count = 1.5;", "double to int, in: int count = 1.5;"),
                List.of("Stats.median(1, 2", "bracket"),
                List.of("List.of(1).get(3)", "IndexOutOfBoundsException"),
                List.of("double twice() { return 2 * later; }\ntwice()", "There is no variable later yet"),
                List.of("Repro.run(\"bench\", \"--quick\", \"--max-concurrency\", \"many\")", "many"),
                List.of("var lab = Lab.start(); lab.openLoop(0, 5)", "between 1 and"),
                List.of("var lab = Lab.start(\"--slots\", \"1\"); lab.ask(\"Hello\", 0)", "at least 1 token"));
        List<LessonStep> steps = Stream.concat(cells.stream().map(List::getFirst), Stream.of("lab = null;"))
                .map(code -> new LessonStep(LessonStep.Kind.TOO_EARLY, code, code, Optional.empty()))
                .toList();
        List<Node> played = new LessonCheck(Jupyter.install()).play("mistakes", steps, 1);
        assertThat(LessonCheck.faults(steps, played, 1)).isEmpty();
        for (int i = 0; i < cells.size(); i++) {
            assertThat(played.get(i).json().findValues("traceback").toString())
                    .contains(cells.get(i).getLast());
        }
        assertThat(played.getLast().get("engines").integer()).isZero();
    }
}
