package repro.lesson;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExerciseTest {
    /** The wrong answers are those of likely mistakes, such as a neighbouring row or a forgotten penalty. */
    @ParameterizedTest
    @CsvSource({
        "1a, 86.107 86.11 86.1, 86.07 86.41 86.98 80.24",
        "1b, 11.111 11.11 11.1 11, 10 1.01 0.111 11.2",
        "2a, 307, 306 308 300 310 307.4",
        "2b, 15.191 15.19 15.2 15, 15.1 7.6 8.68",
        "3a, 677.8 678, 677 842.8 165 680",
        "3b, 725.2 725, 715.4 691.6 726",
        "4a, 0.6667 0.666 0.67, 3 0.333 66.7 0.66 1",
        "4b, 0.275 0.28, 0.3 0.2 0.225 0.274",
        "5a, 0.7273 0.727 0.73, 0.88 0.7 0.72 1.375",
        "5b, 12, 6 9 13 12.05",
        "6a, 34.836 35.594 35.6 34.8 35, 94.431 250.5 31 35.95",
        "6b, 20, 19 21 5 20.1",
        "7a, 32, 4 8 200 32.1",
        "7b, 320, 1600 400 1280 321",
        "8b, 2.667 2.67 2.7, 0.667 2.4 3 2.66"
    })
    void everyRightAnswerPassesAndNoWrongOne(String exercise, String right, String wrong) {
        assertThat(right.split(" ", -1))
                .allSatisfy(answer -> assertThat(Exercise.check(exercise, Double.parseDouble(answer)))
                        .contains("Correct"));
        assertThat(wrong.split(" ", -1))
                .allSatisfy(answer -> assertThat(Exercise.check(exercise, Double.parseDouble(answer)))
                        .contains("not yet"));
    }

    @ParameterizedTest
    @CsvSource({
        "1a, 86.98, published_tok_s",
        "1b, 10, share of the correct one",
        "2a, 300, average over all seeds",
        "2b, 7.6, left out the rate",
        "3a, 842.8, whole wait",
        "3b, 691.6, worst of the three",
        "4a, 0.333, remains",
        "4b, 0.3, penalty",
        "5a, 0.88, multiplied",
        "5b, 6, square root of 2",
        "6a, 250.5, multiplied",
        "6b, 1, closed loop",
        "7a, 4, finish each second",
        "7b, 400, all 640",
        "8b, 0.667, idle hours",
        "9a, 3, bits for bytes",
        "9b, 74, steps a second. The claim"
    })
    void aHintNamesTheSlip(String exercise, double answer, String slip) {
        assertThat(Exercise.check(exercise, answer)).contains("not yet", slip);
    }

    @Test
    void anyOtherWrongAnswerGetsAHintToo() {
        assertThat(Exercise.check("8a", 3)).contains("too low", "all five loads");
        assertThat(Exercise.check("4a", 66.7)).contains("unit");
        assertThat(Exercise.check("4a", Double.NEGATIVE_INFINITY)).contains("too low");
        assertThat(Exercise.check("4a", Exercise.TODO)).contains("replace");
    }
}
