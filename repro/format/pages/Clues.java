package repro.format.pages;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import repro.base.Fmt;
import repro.format.pages.words.Lexicon;
import repro.format.pages.words.Mentions;
import repro.format.pages.words.Mentions.Mention;

/**
 * Finds what a page's text says of each result's set-up. The nearest text that names a thing decides, and if it names several,
 * nothing is taken. A result goes by the index of its first line.
 */
final class Clues {
    private static final int LONGEST_CAPTION = 120;
    private static final int MOST_NAMES = 20;

    /** These name a thing, which holds until the page names another. The rest describe one run. */
    private static final List<String> THINGS = List.of(Mentions.HARDWARE, Mentions.PROCESSOR, Mentions.MODEL);

    /** A fact with the words that it was taken from. Its value is empty if those name several things. */
    record Clue(String value, String words) {}

    /**
     * Where a result stands.
     *
     * @param table whether its lines are all its own, where a block of labels may have other lines among them
     */
    record Span(int from, int to, boolean table, boolean handMade) {}

    private final Surroundings page;
    private final TreeMap<Integer, Span> results = new TreeMap<>();
    /** The lines that are some result's own: its rows, and all that leads up to it in its section and in those around that. */
    private final BitSet owned = new BitSet();

    private final Map<List<Object>, Optional<Clue>> known = new HashMap<>();

    Clues(Surroundings page, List<Span> spans) {
        this.page = page;
        spans.stream()
                .filter(span -> span.from < page.lines.size())
                .forEach(span -> results.putIfAbsent(span.from, span));
        for (Span span : results.values()) {
            int heading = page.heading(span.from);
            owned.set(owned.nextClearBit(heading + 1) < span.to ? owned.nextClearBit(heading + 1) : span.to, span.to);
            for (int at = heading; at >= 0 && !owned.get(at); at = page.heading(at)) {
                owned.set(at);
                opening(at)
                        .filter(line -> page.heading(page.heading(line)) >= 0)
                        .forEach(owned::set);
            }
        }
    }

    /** The nearest words that could name a result: a comment or a short line above it, or its heading. */
    String title(int from) {
        int heading = page.heading(from);
        return lead(from)
                .filter(at -> at < from
                        && Lexicon.is(
                                page.isProse(at)
                                        ? "# .{1,60}|(?=.*\\p{L})[\\p{L}\\d][\\p{L}\\d ()+.-]{1,40}(?<!\\.)"
                                        : "# .{1,60}",
                                page.text(at)))
                .boxed()
                .reduce((_, last) -> last)
                .or(() -> Optional.of(heading).filter(at -> at >= 0))
                .map(at -> Fmt.line(page.text(at).replaceFirst("^# ", "")))
                .orElse("");
    }

    /** What the page says of a topic for the result that begins here. Results are asked about in their order. */
    Optional<Clue> find(int from, String topic) {
        if (!results.containsKey(from)) {
            return Optional.empty();
        }
        Optional<Clue> own =
                remembered(List.of("own", from, topic), () -> own(from, topic).or(() -> carried(from, topic)));
        Supplier<Optional<Clue>> wider =
                () -> remembered(List.of("section", page.heading(from), topic), () -> ofSection(from, topic));
        // "Qwen3.5" under the heading "Qwen3.5-397B" is that model.
        return own.filter(clue ->
                        topic.equals(Mentions.MODEL) && !clue.value.isEmpty() && !Lexicon.has("{size}", clue.value))
                .flatMap(clue -> wider.get().filter(fuller -> Mentions.within(clue.value, fuller.value)))
                .or(() -> own)
                .or(wider)
                .filter(clue -> !clue.value.isEmpty());
    }

    /** A caption outranks the heading, and that the rest of the text above. Of two names for one thing, the fuller is taken. */
    private Optional<Clue> own(int from, String topic) {
        // A command above a tool's output is that of the run. Above a hand-made table, it may be that of one column.
        boolean commands = !isHandMade(from) || !(topic.equals(Mentions.MODEL) || topic.equals(Mentions.PRECISION));
        int[] lead = lead(from)
                .filter(at -> commands
                        || (page.isProse(at) && !page.lines.get(at).raw().startsWith("    ")))
                .toArray();
        Optional<Clue> caption = among(
                IntStream.of(lead).filter(at -> at < from).reduce((_, last) -> last).stream()
                        .filter(at -> page.text(at).length() <= LONGEST_CAPTION),
                topic,
                _ -> true);
        Optional<Clue> heading = among(IntStream.of(page.heading(from)).filter(at -> at >= 0), topic, _ -> true);
        Optional<Clue> text = led(from, lead, topic);
        List<Clue> clear = List.of(caption, heading, text).stream()
                .flatMap(Optional::stream)
                .filter(clue -> !clue.value.isEmpty())
                .toList();
        return clear.stream()
                .reduce((first, later) -> Mentions.within(first.value, later.value) ? later : first)
                .or(() -> text)
                .or(() -> heading);
    }

    private Optional<Clue> led(int from, int[] lead, String topic) {
        Optional<Clue> cued = among(IntStream.of(lead), topic, _ -> false);
        if (cued.filter(clue -> clue.value.isEmpty()).isPresent()
                && !isHandMade(from)
                && !topic.equals(Mentions.HARDWARE)
                && before(from).isPresent()) {
            // A log goes on from the run before, so of several names in it the last is this run's.
            return IntStream.of(lead)
                    .mapToObj(at -> among(IntStream.of(at), topic, _ -> false))
                    .flatMap(Optional::stream)
                    .reduce((_, last) -> last);
        }
        // A log names the libraries that it uses, which are not the engine.
        return cued.or(() -> among(
                IntStream.of(lead).filter(at -> !topic.equals(Mentions.ENGINE) || page.isProse(at)), topic, _ -> true));
    }

    /** What held for the result before it in its section. A load carries over only if nothing stands between them. */
    private Optional<Clue> carried(int from, String topic) {
        return before(from)
                .filter(_ -> THINGS.contains(topic)
                        || topic.equals(Mentions.ENGINE)
                        || lead(from).allMatch(at -> at >= from))
                .flatMap(earlier -> known.getOrDefault(List.of("own", earlier.from, topic), Optional.empty()));
    }

    /** By the sections above it, then by a note after its section's results, then by any part of the page that is no result's own. */
    private Optional<Clue> ofSection(int from, String topic) {
        List<Integer> outer = IntStream.iterate(page.heading(from), at -> at >= 0, page::heading)
                .map(page::heading)
                .boxed()
                .toList();
        boolean thing = THINGS.contains(topic);
        // Prose speaks of many precisions, so far from the table only a label counts.
        IntPredicate fit = at -> !topic.equals(Mentions.PRECISION)
                || Lexicon.has("(?:precision|quant\\w*|dtype|精度|量化)\\W{0,3}:", page.text(at));
        List<Supplier<Optional<Clue>>> ways = new ArrayList<>();
        for (int at : outer) {
            // The opening of a section describes its runs, where that of a whole page describes its project.
            boolean ofRuns = !thing && !topic.equals(Mentions.ENGINE) && at >= 0 && page.heading(at) >= 0;
            ways.add(() -> remembered(
                    List.of("opening", at, topic),
                    () -> among(opening(at).filter(line -> thing || page.isProse(line)), topic, _ -> ofRuns)));
            ways.add(() -> among(IntStream.of(at).filter(heading -> heading >= 0), topic, _ -> true));
        }
        ways.add(() -> among(closing(from).filter(fit), topic, _ -> false));
        outer.forEach(at -> ways.add(() -> remembered(
                List.of("within", at, topic), () -> among(unowned(at, thing).filter(fit), topic, this::isListed))));
        if (thing) {
            outer.forEach(at ->
                    ways.add(() -> remembered(List.of("any", at, topic), () -> among(opening(at), topic, _ -> true))));
            ways.add(() -> among(closing(from), topic, _ -> true));
        }
        return ways.stream().map(Supplier::get).flatMap(Optional::stream).findFirst();
    }

    /** The lines under a heading that belong to no result. Of code, only that which sets things up counts. */
    private IntStream unowned(int heading, boolean thing) {
        return IntStream.range(heading + 1, page.lines.size())
                .takeWhile(at -> heading < 0
                        || page.lines.get(at).level() == 0
                        || page.lines.get(at).level() > page.lines.get(heading).level())
                .filter(at -> !owned.get(at) && page.lines.get(at).level() == 0)
                .filter(at -> page.isProse(at)
                        ? thing || page.text(at).length() <= LONGEST_CAPTION
                        : thing && page.heading(at) >= 0 && Lexicon.has("{set-up}", page.text(page.heading(at))));
    }

    /** Whether a line stands below a label or a heading such as "Hardware". */
    private boolean isListed(int at) {
        return Lexicon.is("\\W*{cue}\\W*:", page.text(Math.max(0, at - 1)))
                || (page.heading(at) >= 0
                        && Lexicon.is(
                                "(?:test )?(?:{cue}|environment|set-?up|设置|测试环境)\\W*", page.text(page.heading(at))));
    }

    private Optional<Clue> remembered(List<Object> key, Supplier<Optional<Clue>> find) {
        Optional<Clue> clue = known.containsKey(key) ? known.get(key) : find.get();
        known.put(key, clue);
        return clue;
    }

    /** What these lines name. A name counts if its words say that it was used, or if its line is one where any name does. */
    private Optional<Clue> among(IntStream lines, String topic, IntPredicate anyName) {
        Map<String, Integer> places = new LinkedHashMap<>();
        lines.takeWhile(_ -> places.size() <= MOST_NAMES)
                .forEach(at -> Mentions.in(page.text(at), topic).stream()
                        .filter(name -> (name.cued() || anyName.test(at)) && !isPassing(name, at, topic))
                        .forEach(name -> places.putIfAbsent(name.value(), at)));
        if (places.isEmpty()) {
            return Optional.empty();
        }
        String value = Mentions.agreed(List.copyOf(places.keySet()), topic).orElse("");
        String bare = value.replaceFirst("^\\d+x ", "");
        int at = places.entrySet().stream()
                .filter(place -> place.getKey().endsWith(bare))
                .mapToInt(Map.Entry::getValue)
                .findFirst()
                .orElse(0);
        return Optional.of(new Clue(value, page.quote(at, bare)));
    }

    /** A model in a long list, or a precision in a long paragraph or as short as "q8", is seldom that of the run. */
    private boolean isPassing(Mention name, int at, String topic) {
        String text = page.text(at);
        return topic.equals(Mentions.MODEL)
                ? Lexicon.is("(?:[^,]{0,40}, ){5}.*", text)
                : topic.equals(Mentions.PRECISION)
                        && !page.isHeading(at)
                        && (Lexicon.is("q\\d", name.value()) || (!name.cued() && text.length() > 2 * LONGEST_CAPTION));
    }

    private boolean isHandMade(int from) {
        return Optional.ofNullable(results.get(from)).filter(Span::handMade).isPresent();
    }

    private Optional<Span> before(int from) {
        return Optional.ofNullable(results.lowerEntry(from))
                .map(Map.Entry::getValue)
                .filter(span -> span.from > page.heading(from));
    }

    /** The lines with text from the last result or heading up to this result, and those among its figures. */
    private IntStream lead(int from) {
        Span span = results.get(from);
        int start = Math.max(before(from).map(Span::to).orElse(page.heading(from) + 1), from - Surroundings.REACH);
        return IntStream.range(Math.min(start, from), span == null || span.table ? from : span.to)
                .filter(at -> !page.text(at).isBlank());
    }

    /** The lines of a section before its first result or heading. */
    private IntStream opening(int heading) {
        return IntStream.range(heading + 1, page.lines.size())
                .takeWhile(at -> page.lines.get(at).level() == 0 && !results.containsKey(at));
    }

    /** The prose of a section after its last result. A command there is the next result's. */
    private IntStream closing(int from) {
        int end = IntStream.range(from, page.lines.size())
                .filter(page::isHeading)
                .findFirst()
                .orElse(page.lines.size());
        int start = Optional.ofNullable(results.lowerEntry(end))
                .map(last -> last.getValue().to)
                .orElse(end);
        return IntStream.range(start, end).filter(page::isProse);
    }
}
