package repro.runner;

import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import repro.analysis.Stats;
import repro.base.Clock;
import repro.client.Completion;
import repro.client.Headway;
import repro.client.Traffic;

/** Follows a run's conversations. Their turns say little of the time left, since pauses come between them. */
final class Talks implements Traffic.Sequel {
    private final Traffic.Sequel sequel;
    private final Map<Integer, Double> beganS = new HashMap<>();
    private final DoubleSummaryStatistics lengthsS = new DoubleSummaryStatistics();

    Talks(Traffic.Sequel sequel) {
        this.sequel = sequel;
    }

    @Override
    public Optional<Traffic.NextTurn> after(int index, int turn, Completion answer) {
        Optional<Traffic.NextTurn> next = sequel.after(index, turn, answer);
        synchronized (this) {
            double fromS = beganS.computeIfAbsent(index, _ -> answer.sentS());
            if (next.isEmpty()) {
                beganS.remove(index);
                lengthsS.accept(Stats.known(Clock.now() - fromS, 0));
            }
        }
        return next;
    }

    /** An open one counts by its age. */
    synchronized Headway headway() {
        double now = Clock.now();
        int ended = (int) lengthsS.getCount();
        double open = beganS.values().stream()
                .mapToDouble(fromS -> Math.min(1, (now - fromS) / lengthsS.getAverage()))
                .sum();
        return new Headway(now, ended, ended + open, lengthsS.getMin());
    }
}
