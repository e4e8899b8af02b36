package repro.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TimeLeftTest {
    private static final Unit LIGHT = scheduled("light", 20);
    private static final Unit HEAVY = scheduled("heavy", 10);

    private double nowS;
    private final TimeLeft left = new TimeLeft(() -> nowS);

    @Test
    void aScheduleAloneIsTakenOnTrust() {
        left.begin(LIGHT, List.of());
        assertThat(left.words()).isEqualTo("; about 20 s left if it keeps up");
        nowS = 5;
        left.endsAt(22);
        assertThat(left.words()).isEqualTo("; about 17 s left");
    }

    @Test
    void laterSchedulesCountUntilTheServerFallsBehind() {
        left.begin(LIGHT, List.of(HEAVY));
        left.endsAt(21);
        assertThat(left.words()).isEqualTo("; about 31 s left if it keeps up");
        left.endsAt(50);
        assertThat(left.words()).isEqualTo("; about 50 s left in this part");
    }

    @Test
    void afterAMissedScheduleTheNextSaysNothingUntilItIsMeasured() {
        left.begin(LIGHT, List.of(HEAVY));
        nowS = 50;
        left.end();
        left.begin(HEAVY, List.of());
        assertThat(left.words()).isEmpty();
        left.endsAt(95);
        assertThat(left.words()).isEqualTo("; about 45 s left");
    }

    @Test
    void aRepeatTakesAsLongAsTheOneBefore() {
        left.begin(LIGHT, List.of(LIGHT, LIGHT));
        nowS = 40;
        left.end();
        left.begin(LIGHT, List.of(LIGHT));
        assertThat(left.words()).isEqualTo("; about 80 s left");
    }

    private static Unit scheduled(String name, double seconds) {
        return new Unit(name, name, new Unit.Length(seconds, seconds, name), 1, _ -> {});
    }
}
