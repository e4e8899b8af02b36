package repro.format.pages;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import repro.base.Failure;
import repro.base.Source;
import repro.format.console.ConsoleLog;
import repro.format.llamabench.LlamaBench;
import repro.format.pages.words.Mentions;
import repro.format.reading.Benchmark;
import repro.format.reading.Embedded;
import repro.format.reading.ToolReading;
import repro.result.Place;
import repro.result.Setup;
import repro.study.Format.Fit;

/** The results on a page that a tool's own reader reads. */
final class ToolRuns {
    private static final List<Embedded> READERS = List.of(new ConsoleLog(), new LlamaBench());

    final List<ToolReading> readings = new ArrayList<>();
    /** Why a reader gave up on what it recognised. */
    final List<Failure> refusals = new ArrayList<>();
    /** The numbers of the lines that they stand on. */
    final BitSet lines = new BitSet();

    ToolRuns(Source source) {
        for (Embedded reader : READERS) {
            try {
                if (!source.isJson() && reader.fit(source) == Fit.GOOD) {
                    readings.add(reader.read(source));
                    lines.or(reader.lines(source));
                }
            } catch (Failure e) {
                refusals.add(e);
            }
        }
    }

    /** Gives a run, which begins at this index, the device and the model that the page names where its own text names none. */
    static Benchmark completed(Benchmark entry, int at, Clues clues, PagePoints points) {
        Setup own = entry.setup();
        Map<String, String> facts = new HashMap<>();
        Map<String, String> inferred = new TreeMap<>(entry.run().place().inferred());
        boolean open = own.value(Setup.GPU).isEmpty() && !own.value("backend").equals("CPU");
        for (String topic : List.of(Mentions.HARDWARE, Mentions.DEVICES, Mentions.MODEL)) {
            clues.find(at, topic)
                    .filter(_ -> topic.equals(Mentions.MODEL)
                            ? own.value(Setup.MODEL).isEmpty()
                            : open && (topic.equals(Mentions.HARDWARE) || facts.containsKey(Mentions.HARDWARE)))
                    .ifPresent(clue -> {
                        facts.put(topic, clue.value());
                        inferred.put(topic, points.safe(clue.words()));
                    });
        }
        Mentions.in(facts.getOrDefault(Mentions.MODEL, own.value(Setup.MODEL)), Mentions.PRECISION).stream()
                .limit(1)
                .forEach(name -> {
                    facts.put(Mentions.PRECISION, name.value());
                    inferred.put(Mentions.PRECISION, "the model's name");
                });
        Place place = new Place(entry.run().place().line(), points.safe(clues.title(at)), inferred, false);
        return new Benchmark(
                entry.workload(),
                facts.isEmpty() ? own : own.with(points.setup(facts, inferred)),
                entry.run().at(place),
                entry.caveats());
    }
}
