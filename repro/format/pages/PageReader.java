package repro.format.pages;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Source;
import repro.check.Caveat;
import repro.check.Warning;
import repro.format.pages.Clues.Span;
import repro.format.pages.cut.Outline;
import repro.format.pages.cut.Pairs;
import repro.format.pages.cut.Sheet;
import repro.format.pages.words.Lexicon;
import repro.format.pages.words.Tool;
import repro.format.reading.Benchmark;
import repro.format.reading.LogText;
import repro.format.reading.ToolReading;

/** Reads all the results of one page: those of the tools that have readers of their own, and then every other table and block. */
final class PageReader {
    private static final int MOST_SPEEDS = 200_000;
    private static final int SEARCHED_FOR_A_UNIT = 200_000;

    /** One run of the page. Runs with the same {@code point} are repeats. */
    private record Found(Benchmark entry, Object point, boolean example) {
        boolean isBlank() {
            return entry.caveats().stream().anyMatch(caveat -> caveat.kind() == Warning.NO_FIGURES);
        }
    }

    private final Source source;
    private final ToolRuns tools;
    private final Outline outline;
    private final Surroundings around;
    private final Meanings meanings;
    private final Leftovers leftovers = new Leftovers();
    private final PagePoints points = new PagePoints();
    /** The sheets that have speeds. */
    private final List<SheetReader> sheets = new ArrayList<>();
    /** The index of the line with each number. */
    private final TreeMap<Integer, Integer> indices = new TreeMap<>();

    private int speeds;

    PageReader(Source source, ToolRuns tools, Corrections corrections) {
        this.source = source;
        this.tools = tools;
        outline = Outline.of(source, tools.lines);
        String text = LogText.of(source);
        around = new Surroundings(
                outline,
                Lexicon.has(
                        "{speed}|(?:output|token) throughput",
                        text.substring(0, Math.min(SEARCHED_FOR_A_UNIT, text.length()))
                                .replace('_', ' ')));
        meanings = new Meanings(corrections);
        IntStream.range(0, tools.readings.isEmpty() ? 0 : outline.lines().size())
                .forEach(i -> indices.putIfAbsent(outline.lines().get(i).number(), i));
    }

    PageReading read() {
        readSheets();
        Clues clues = new Clues(
                around,
                Stream.concat(
                                sheets.stream()
                                        .map(read -> new Span(
                                                read.sheet.from(),
                                                read.sheet.to(),
                                                read.sheet.shape() != Sheet.Shape.PAIRS,
                                                read.tool.isEmpty() && read.sheet.table())),
                                tools.readings.stream()
                                        .flatMap(tool -> tool.entries().stream())
                                        .map(this::index)
                                        .map(at -> new Span(at, at + 1, true, false)))
                        .toList());
        List<Found> found = new ArrayList<>();
        tools.readings.forEach(tool -> found.addAll(completed(tool, clues)));
        int ofTools = found.size();
        for (SheetReader read : sheets) {
            boolean example = isExample(read.sheet.from());
            benchmarks(read, clues).forEach(entry -> found.add(new Found(entry, new Object(), example)));
        }
        if (found.isEmpty()) {
            sentences().forEach(entry -> found.add(new Found(entry, new Object(), false)));
        }
        boolean mixed = found.size() > ofTools || tools.readings.size() > 1;
        // An example of a format is not the page's headline, and one with no figures is no result at all.
        if (!found.stream().allMatch(Found::isBlank)) {
            found.stream()
                    .filter(Found::isBlank)
                    .forEach(one -> leftovers.add(
                            one.entry.run().place().line(), false, "a table with placeholders for its figures"));
            found.removeIf(Found::isBlank);
        }
        found.sort(Comparator.comparing(Found::example));
        noteOtherSpeeds(found);
        ToolReading all = ToolReading.of(
                tools.readings.isEmpty()
                        ? PageFormat.NAME
                        : tools.readings.getFirst().result().kind(),
                found.stream().map(Found::entry).toList(),
                found.stream().map(Found::point).toList(),
                Stream.concat(
                                tools.readings.stream().flatMap(tool -> tool.claims().stream()),
                                points.checks.claims.stream())
                        .toList(),
                remarks());
        return PageReading.of(all, sheets, leftovers.list(), mixed);
    }

    /** The lines of a table that gives no speed may still be labels with values. */
    private void readSheets() {
        List<Sheet> done = new ArrayList<>();
        Set<String> earlier = Set.of();
        for (Sheet sheet : outline.tables()) {
            SheetReader read = read(sheet, earlier);
            earlier = read.rests();
            if (!read.speeds.isEmpty() || read.tool.isPresent() || !sheet.table()) {
                done.add(sheet);
            }
        }
        Pairs.in(outline.lines(), Outline.covered(done)).forEach(sheet -> read(sheet, Set.of()));
        sheets.sort(Comparator.comparingInt(read -> read.sheet.from()));
    }

    private SheetReader read(Sheet sheet, Set<String> earlier) {
        SheetReader read = new SheetReader(sheet, meanings, around, earlier);
        speeds += read.speeds.size();
        if (speeds > MOST_SPEEDS) {
            throw Failure.input("%s: holds more than the limit of %d speeds; split it", source.name(), MOST_SPEEDS);
        }
        if (!read.speeds.isEmpty()) {
            if (sheet.heads().stream().anyMatch(head -> head.indexOf(0xfffd) >= 0)) {
                throw Failure.input(
                        "%s: the heads in line %d are not UTF-8 text; save it as UTF-8", source.name(), sheet.line());
            }
            sheets.add(read);
        }
        leftovers.of(
                read,
                read.speeds.isEmpty()
                        && sheet.table()
                        && says(
                                "{speed}|{throughput}|{any-speed}",
                                around.beside(sheet.from(), sheet.to()).stream().limit(2)));
        return read;
    }

    private boolean says(String expression, Stream<Integer> lines) {
        return lines.anyMatch(at -> Lexicon.has(expression, around.text(at)));
    }

    private List<Benchmark> benchmarks(SheetReader read, Clues clues) {
        Sheet sheet = read.sheet;
        Situation situation = new Situation(
                around,
                topic -> clues.find(sheet.from(), topic),
                read.speeds.stream().map(speed -> speed.facts).toList());
        read.speeds.forEach(situation::complete);
        List<Integer> beside = read.tool.isPresent() ? List.of() : around.beside(sheet.from(), sheet.to());
        List<Integer> above = read.tool.isPresent() ? List.of() : around.above(sheet.from());
        new Kinds(
                        read.speeds,
                        Stream.concat(
                                        beside.stream().filter(at -> at < sheet.from()),
                                        above.stream().limit(3))
                                .distinct()
                                .toList(),
                        around)
                .settle();
        boolean batched = read.tool.isEmpty()
                && (sheet.heads().stream().anyMatch(head -> Lexicon.has("{batches}", Lexicon.words(head)))
                        || says("{batches}", Stream.concat(beside.stream(), above.stream())));
        String title = Stream.of(read.tool.map(Tool::name).orElse(""), clues.title(sheet.from()))
                .filter(part -> !part.isEmpty())
                .collect(joining(": "));
        return points.of(read.speeds, read.tool, batched, title);
    }

    private boolean isExample(int from) {
        return says("{example}", around.beside(from, from).stream().limit(2).filter(at -> at < from));
    }

    private int index(Benchmark entry) {
        return Optional.ofNullable(indices.floorEntry(entry.run().place().line()))
                .map(Map.Entry::getValue)
                .orElse(0);
    }

    private List<Found> completed(ToolReading tool, Clues clues) {
        Map<String, Object> pointOfRun = new HashMap<>();
        tool.result().points().forEach(point -> {
            Object same = new Object();
            point.runs().forEach(run -> pointOfRun.put(run.name(), same));
        });
        return tool.entries().stream()
                .map(entry -> {
                    boolean placed = entry.run().place().line() > 0;
                    return new Found(
                            placed ? ToolRuns.completed(entry, index(entry), clues, points) : entry,
                            pointOfRun.getOrDefault(entry.run().name(), entry),
                            placed && isExample(index(entry)));
                })
                .toList();
    }

    /** A page with no table may still state a speed in a sentence. */
    private List<Benchmark> sentences() {
        List<Sentence> all = Sentence.in(around);
        List<Benchmark> found = new ArrayList<>();
        for (Sentence sentence : all.subList(0, Math.min(all.size(), Surroundings.REACH))) {
            List<Stated> stated = sentence.speeds(meanings.corrections);
            stated.forEach(new Situation(around, _ -> Optional.empty(), List.of())::complete);
            new Kinds(stated, List.of(), around).settle();
            found.addAll(points.of(stated, Optional.empty(), Lexicon.has("{batches}", sentence.text()), ""));
        }
        if (found.isEmpty()) {
            throw Failure.input(
                    "%s: no speed was read: %s. You can also type its figures into a claim file, as docs/formats.md shows",
                    source.name(),
                    points.safe(
                            all.isEmpty() || leftovers.anyGrave()
                                    ? leftovers.refusal(source.isJson())
                                    : Fmt.of(
                                            "the sentence at line %d %s, where it needs one speed, one device and one model",
                                            all.getFirst().line(),
                                            all.getFirst().fault().orElse("is ignored"))));
        }
        return found;
    }

    /** Names each speed in the other text that is none of those read. */
    private void noteOtherSpeeds(List<Found> found) {
        Set<Double> values = found.stream()
                .flatMap(one -> one.entry.run().stated().values().stream())
                .collect(Collectors.toSet());
        BitSet read = Outline.covered(sheets.stream()
                .filter(one -> one.sheet.table() || one.tool.isPresent())
                .map(one -> one.sheet)
                .toList());
        for (int at = read.nextClearBit(0); at < outline.lines().size(); at = read.nextClearBit(at + 1)) {
            Sentence.in(outline.lines().get(at).number(), around.text(at))
                    .filter(sentence ->
                            !sentence.amounts().stream().allMatch(amount -> values.contains(amount.value())))
                    .forEach(sentence -> leftovers.add(sentence.line(), false, "\"" + sentence.text() + "\""));
        }
    }

    private List<Caveat> remarks() {
        List<Caveat> remarks = new ArrayList<>(leftovers.caveat().stream().toList());
        tools.refusals.forEach(refusal -> remarks.add(Warning.SKIPPED_TABLES.of(
                "%s.", Fmt.capitalised(String.valueOf(refusal.getMessage()).replace(source.name() + ": ", "")))));
        tools.readings.forEach(tool -> remarks.addAll(tool.remarks()));
        // A report tells one finding of each kind, so the glossaries are joined.
        String about = Stream.concat(
                        remarks.stream()
                                .filter(remark -> remark.kind() == Warning.GLOSSARY)
                                .map(Caveat::text),
                        sheets.stream()
                                .flatMap(sheet -> sheet.tool.stream())
                                .distinct()
                                .map(Tool::about))
                .collect(joining(" "));
        remarks.removeIf(remark -> remark.kind() == Warning.GLOSSARY);
        if (!about.isBlank()) {
            remarks.add(ToolReading.glossary(about));
        }
        return remarks;
    }
}
