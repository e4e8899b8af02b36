package repro.gpu;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Programs;
import repro.base.Source;
import repro.result.Signal;

/** Holds the latest readings that a vendor's program printed. A subclass runs the program on a thread of its own. */
abstract class ToolReader implements Telemetry.Reader {
    private static final Pattern JSON_START = Pattern.compile("(?m)^(\\{|\\[\\s*[{\\]])");
    /** xpu-smi can take several seconds to start on a machine with many cards. */
    private static final double FIRST_READING_S = 15;

    private static final int INTERVALS_UNTIL_STALE = 3;

    private record Reading(double atS, Map<Signal, Double> values) {}

    private final Map<Integer, Reading> readings = new ConcurrentHashMap<>();
    private final int cardCount;
    private volatile String complaint = "";
    private volatile boolean failed;

    ToolReader(int cardCount) {
        this.cardCount = cardCount;
    }

    /** Runs a program that prints JSON, possibly after some warnings. */
    static Node json(String... command) {
        Programs.Finished output = Programs.run(30, command);
        Matcher start = JSON_START.matcher(output.out());
        if (!output.ok() || !start.find()) {
            throw Failure.run("%s", output.complaint().isEmpty() ? "it printed nothing" : output.complaint());
        }
        return Source.of("its output", output.out().substring(start.start())).json();
    }

    @Override
    public Map<Signal, Double> latest(Card card) {
        Reading reading = readings.get(card.index());
        return reading == null || Clock.now() - reading.atS() > INTERVALS_UNTIL_STALE * intervalS()
                ? Map.of()
                : reading.values();
    }

    @Override
    public void awaitFirst() {
        Clock.await(FIRST_READING_S, () -> failed || readings.size() >= cardCount);
    }

    void put(int index, Map<Signal, Double> values) {
        readings.put(index, new Reading(Clock.now(), values));
    }

    void complain(String text) {
        complaint = Fmt.line(text);
    }

    /** No reading is on its way. */
    void fail() {
        failed = true;
    }

    /** The last thing that the program said that was no reading, as a sentence; empty if there was none. */
    String said(String program) {
        return complaint.isEmpty() ? "" : program + " said: \"" + complaint + "\". ";
    }
}
