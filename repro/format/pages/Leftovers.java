package repro.format.pages;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import repro.base.Fmt;
import repro.base.Secrets;
import repro.check.Caveat;
import repro.check.Severity;
import repro.check.Warning;
import repro.format.pages.cut.Sheet;
import repro.format.pages.words.Lexicon;

/** Whatever on a page looks like a result and was not read. */
final class Leftovers {
    private static final int MOST_NAMED = 5;
    private static final int LONGEST = 160;

    /**
     * One such thing.
     *
     * @param grave whether it is a table or a row, and not a remark or a cell that says that there was no result
     */
    record Leftover(int line, boolean grave, String what) {}

    private final List<Leftover> all = new ArrayList<>();
    private final List<Sheet> unread = new ArrayList<>();

    /** Notes what a sheet did not give. {@code described} is whether the text beside it speaks of speed. */
    void of(SheetReader read, boolean described) {
        Sheet sheet = read.sheet;
        List<String> open = read.open().stream()
                .filter(column ->
                        column.sense().is("maybe") || (described && read.speeds.isEmpty() && column.index > 0))
                .map(column -> column.head)
                .toList();
        boolean headed = read.columns.stream().anyMatch(column -> column.sense().isSpeed());
        if (read.speeds.isEmpty() && sheet.table()) {
            unread.add(sheet);
        }
        if (!open.isEmpty()) {
            add(
                    sheet.line(),
                    sheet.table(),
                    "nothing says that the numbers under " + heads(open) + " are tokens a second");
        }
        read.columns.stream()
                .filter(column -> column.hasNumbers && read.tool.isEmpty() && sheet.table())
                .filter(column -> Lexicon.has("{slow-unit}", column.head)
                        || column.sense().is("prefill_per_token"))
                .forEach(column ->
                        add(sheet.line(), false, "the numbers under '" + column.head + "', which are in another unit"));
        if (read.speeds.isEmpty() && read.tool.isPresent()) {
            add(
                    sheet.line(),
                    false,
                    "a table of " + read.tool.get().name().replaceFirst("'s .*", "") + " that is passed over");
        } else if (read.speeds.isEmpty() && sheet.table() && headed) {
            add(sheet.line(), true, "the table with " + heads(sheet.heads()) + " has no plain number under its speeds");
        } else {
            read.empty.stream()
                    .filter(box -> !box.text().matches("[-–—]+"))
                    .forEach(box -> add(
                            box.line(),
                            Lexicon.has("{stated-speed}", box.text()),
                            "'" + box.text() + "' in place of a speed"));
        }
        if (!read.speeds.isEmpty() || headed) {
            sheet.damaged().forEach(line -> add(line, true, "a row that does not fit its table's columns"));
        }
    }

    boolean anyGrave() {
        return all.stream().anyMatch(Leftover::grave);
    }

    void add(int line, boolean grave, String what) {
        all.add(new Leftover(
                line,
                grave,
                Secrets.hide(Fmt.line(what.length() > LONGEST ? what.substring(0, LONGEST) + "..." : what))));
    }

    List<Leftover> list() {
        return all.stream()
                .distinct()
                .sorted(Comparator.comparing(Leftover::line))
                .toList();
    }

    Optional<Caveat> caveat() {
        List<Leftover> worstFirst =
                list().stream().sorted(Comparator.comparing(one -> !one.grave)).toList();
        return worstFirst.stream()
                .findFirst()
                .map(first -> Warning.NOT_READ
                        .of(
                                "Line %d: %s%s%s",
                                first.line,
                                first.what,
                                first.what.endsWith(".\"") ? "" : ".",
                                worstFirst.size() == 1
                                        ? ""
                                        : Fmt.of(
                                                " The table 'unread' has all %d, such as those in lines %s.",
                                                worstFirst.size(),
                                                Fmt.list(worstFirst.stream()
                                                        .skip(1)
                                                        .map(one -> "" + one.line)
                                                        .distinct()
                                                        .limit(MOST_NAMED)
                                                        .toList())))
                        .as(first.grave ? Severity.WARNING : Severity.NOTE));
    }

    /** What was seen on a page with no result, and what is missing. */
    String refusal(boolean json) {
        Optional<Leftover> nearest = list().stream()
                .filter(one -> one.grave || !one.what.startsWith("\""))
                .min(Comparator.comparing(one -> !one.grave));
        if (nearest.isPresent()) {
            return Fmt.of(
                    "at line %d, %s; if they are speeds, say which with --column 'HEAD=decode_tok_s'",
                    nearest.get().line, nearest.get().what);
        }
        if (json) {
            return "it is JSON of no tool that repro knows, with no number under a key such as tokens_per_second";
        }
        return unread.isEmpty()
                ? "it has no table, and no number with a unit such as tokens/s"
                : Fmt.of(
                        "it has %s, %s with %s, but no head, cell or text beside %s has a unit such as tokens/s",
                        Fmt.count(unread.size(), "table"),
                        unread.size() > 1 ? "the first" : "one",
                        heads(unread.getFirst().heads()),
                        unread.size() > 1 ? "them" : "it");
    }

    private static String heads(List<String> heads) {
        return Fmt.line(Fmt.list(heads.stream()
                .filter(head -> !head.isEmpty())
                .limit(MOST_NAMED)
                .map(head -> "'" + head.substring(0, Math.min(40, head.length())) + "'")
                .toList()));
    }
}
