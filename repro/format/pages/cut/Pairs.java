package repro.format.pages.cut;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.format.pages.cut.Sheet.Box;
import repro.format.pages.words.Lexicon;

/** Gathers lines of "label: number" into sheets of one row. A label that comes again begins the next. */
public final class Pairs {
    private static final int LONGEST_LINE = 1000;
    /** A tool's report has titles and rules between its figures. */
    private static final int WIDEST_GAP = 15;

    private static final Pattern PAIR = Pattern.compile(
            "(?:^|(?<=[:=|,;]))(?<label>(?:[^:=|,;()]|\\([^()]{0,60}\\)){1,100}?)[\"']? {0,80}(?:=|:(?![\\d.]{1,6}[bm]\\b)) {0,80}(?<value>[~≈]?\\d.*?)"
                    + "(?=[\\s,\\]]*$|\\s*[,|;][^:=|,;()]{1,60}[:=]|\\s+\\|)");

    private static final Pattern BULLET = Pattern.compile("^(?:[^\\p{L}\\d]|\\d{1,2}\\. )+");
    private static final Pattern NAME = Pattern.compile("\\w{1,80}:?");
    /** A figure of this many digits does not come twice by chance, so it is the same one printed again. */
    private static final Pattern EXACT = Pattern.compile("(?=(?:\\.?\\d){5})\\d+\\.\\d+");

    private final List<Sheet> sheets = new ArrayList<>();
    private final Map<String, Box> open = new LinkedHashMap<>();
    private int from;
    private int last;

    private Pairs() {}

    /** Those outside the lines that are {@code covered}. */
    public static List<Sheet> in(List<Line> lines, BitSet covered) {
        Pairs pairs = new Pairs();
        String parent = "";
        for (int at = 0; at < lines.size(); at++) {
            Line line = lines.get(at);
            if (covered.get(at)
                    || line.level() > 0
                    || at - pairs.last > WIDEST_GAP
                    || line.block() != lines.get(pairs.last).block()) {
                pairs.close();
            }
            String text = covered.get(at) || line.level() > 0 || line.raw().length() > LONGEST_LINE
                    ? ""
                    : Lexicon.ordinary(line.text()).replace('\t', ' ');
            parent = NAME.matcher(text).matches() ? text.replace(":", "") : parent;
            for (Matcher pair = PAIR.matcher(text); pair.find(); ) {
                String label =
                        BULLET.matcher(pair.group("label")).replaceFirst("").strip();
                // Statistics may be listed below the name of what they describe.
                pairs.add(
                        Lexicon.is("{statistic-row}", label) ? parent + " " + label : label,
                        new Box(pair.group("value").replaceAll(" +", " "), line.number()),
                        at);
            }
        }
        pairs.close();
        return pairs.sheets;
    }

    private void add(String label, Box value, int at) {
        Box earlier = open.get(label);
        // A sentence may hold a speed and then an equals sign, as in "80 tok/s at c=4".
        if ((label.chars().noneMatch(Character::isLetter) && !label.matches("\\d{4}"))
                || Lexicon.has("\\d ?(?:{speed}).*\\p{L}|(?:{speed})(?:\\W+\\w+){3}", label.replace('_', ' '))) {
            return;
        }
        if (earlier != null
                && !(earlier.text().equals(value.text())
                        && EXACT.matcher(value.text()).matches()
                        && open.size() > 4
                        && !label.equals(open.keySet().iterator().next()))) {
            close();
        }
        from = open.isEmpty() ? at : from;
        last = at;
        open.putIfAbsent(label, value);
    }

    private void close() {
        if (!open.isEmpty()) {
            sheets.add(new Sheet(
                    from,
                    last + 1,
                    List.copyOf(open.keySet()),
                    List.of(List.copyOf(open.values())),
                    Sheet.Shape.PAIRS,
                    List.of()));
            open.clear();
        }
    }
}
