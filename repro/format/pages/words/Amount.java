package repro.format.pages.words;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A number in a cell, with its unit.
 *
 * @param slack half of its last digit
 * @param words what stands beside it in the cell, such as "decode"
 * @param part its place among the figures that slashes separate, from 0; -1 if there are no such
 */
public record Amount(double value, double slack, Dimension unit, String words, int part) {
    private static final String NUMBER =
            "[1-9]\\d{0,2}(?:[. '’]\\d{3}){1,4},\\d{1,9}|[1-9]\\d{0,2}(?:[, '’]\\d{3}){1,4}(?!\\d)(?:\\.\\d{1,20})?"
                    + "|\\d{1,15}(?:[.,]\\d{1,20})?(?:e[+-]?\\d{1,2})?|\\.\\d{1,20}";

    private static final Pattern PLAIN = Pattern.compile("\\d{1,15}(\\.\\d{1,20})?");
    private static final Pattern DECIMAL_COMMA =
            Pattern.compile("(?:\\d{1,6}|\\d{1,3}\\.\\d{3}),(\\d{1,2}|\\d{4,20})(?![\\d,.])");
    private static final Pattern FIGURE = Pattern.compile(
            "(?i)(?:(?<label>[^:=]{1,48})[:=] ?|(?<lead>\\p{L}[\\p{L} .]{0,22}|(?:pp|tg) ?\\d{1,6}) )?[~≈<>≥≤约$\\p{So}\\x{fe0f} ]{0,6}"
                    + "(?:(?:(?<hours>\\d{1,2})h)?(?<minutes>\\d{1,2})m(?=[\\d.]{1,20}s))?(?<number>" + NUMBER
                    + ")(?<k> ?k(?=tok|[^a-z]|$))?"
                    + "(?: ?(?:±|\\+/?-|\\x{fffd}|â±) ?[\\d.,]{1,24}%?)?(?: ?(?:[-–—~]|to) ?~?(?<high>" + NUMBER
                    + ")(?<highK> ?k(?![a-z]))?)?"
                    + " ?(?<rest>.{0,90})");

    private static final Pattern BETWEEN = Pattern.compile(
            "(?<slash>(?<=[\\d%sk*]) ?/ ?(?=[~≈]?\\d)|(?<=\\d) ?/ ?(?=[-—–]|N/?A|OOM)| / )|(?<aside>\\((?!s\\)))|\\n|;|, |→|->");

    /** Whether a text writes decimal commas, so that "1,234" in it is a little over one. */
    public static boolean hasDecimalComma(String text) {
        return text.indexOf(',') > 0 && DECIMAL_COMMA.matcher(text).lookingAt();
    }

    /** Whether a cell holds a number and nothing else. */
    public static boolean isPlain(String cell) {
        return !cell.isEmpty()
                && Character.isDigit(cell.charAt(0))
                && PLAIN.matcher(cell).matches();
    }

    /** The numbers in a cell, or none if it is text. Both ends of a range are given. */
    public static List<Amount> in(String cell, boolean decimalCommas) {
        if (isPlain(cell)) {
            return List.of(of(cell, decimalCommas, 1, Dimension.NONE, "", -1));
        }
        if (cell.length() > 400 || cell.chars().noneMatch(Character::isDigit)) {
            return List.of();
        }
        return sharingTheLastUnit(pieces(Lexicon.ordinary(cell), decimalCommas));
    }

    private static List<Amount> pieces(String text, boolean commas) {
        List<Amount> amounts = new ArrayList<>();
        Matcher between = BETWEEN.matcher(text);
        int part = -1;
        boolean aside = false;
        for (int from = 0; from <= text.length(); ) {
            boolean more = between.find();
            if (!aside && (part >= 0 || (more && between.group("slash") != null))) {
                part++;
            }
            String piece =
                    text.substring(from, more ? between.start() : text.length()).strip();
            List<Amount> found = piece(piece, commas, part);
            if (aside && !amounts.isEmpty() && found.stream().noneMatch(Amount::hasKnownUnit)) {
                // Only a number with a unit counts in brackets. Words there may say what the number before them is.
                amounts.add(amounts.removeLast().with(found.isEmpty() && piece.length() < 24 ? piece : ""));
            } else {
                amounts.addAll(found);
                if (isProse(piece, amounts)) {
                    break;
                }
            }
            aside = more && between.group("aside") != null;
            from = more ? between.end() : text.length() + 1;
        }
        return amounts;
    }

    /** What begins with words, or goes on as a sentence, is not read further. */
    private static boolean isProse(String piece, List<Amount> soFar) {
        return soFar.isEmpty()
                ? !Lexicon.is("{blank}", piece)
                : soFar.getLast().unit.equals(Dimension.OTHER) && piece.split(" ", -1).length > 3;
    }

    private boolean hasKnownUnit() {
        return !unit.equals(Dimension.NONE) && !unit.equals(Dimension.OTHER);
    }

    /** As in "67 / 85 tok/s". */
    private static List<Amount> sharingTheLastUnit(List<Amount> amounts) {
        return amounts.stream()
                .map(one -> one.unit.equals(Dimension.NONE)
                                && amounts.getLast().unit.isSpeed()
                                && amounts.size() == 2
                                && one.part == 0
                                && amounts.getLast().part == 1
                        ? new Amount(one.value, one.slack, Dimension.SPEED, one.words, one.part)
                        : one)
                .toList();
    }

    private static List<Amount> piece(String text, boolean commas, int part) {
        Matcher figure = FIGURE.matcher(text);
        if (!figure.matches()) {
            return List.of();
        }
        String rest = figure.group("rest");
        String lead = Optional.ofNullable(figure.group("lead")).orElse("");
        Matcher unit = Lexicon.pattern(
                        "(?<before>(?:(?:{output}|{decode}|{prefill}|{total}|{all-streams}|prompt|input) ){0,2})"
                                + "(?:(?<speed>{speed})|(?<perToken>{per-token})|(?<time>{time})|(?<tokens>{tokens}))")
                .matcher(rest);
        Dimension dimension;
        if (unit.lookingAt()) {
            String kind = unit.group("speed") != null
                    ? "speed"
                    : unit.group("perToken") != null ? "per-token" : unit.group("time") != null ? "time" : "tokens";
            dimension = Dimension.of(kind, rest.substring(unit.end("before")));
            rest = unit.group("before") + rest.substring(unit.end());
        } else {
            dimension = Lexicon.is(
                            "(?:[^\\p{L}\\d%×$°+/:-]|{prefill}|{decode}|{all-streams}|{mean}|{median}){0,12}(?:@.*|\\+)?",
                            rest)
                    ? Dimension.NONE
                    : Dimension.OTHER;
        }
        boolean worded = lead.isEmpty()
                || Lexicon.is(
                        "(?:(?:{prefill}|{decode}|{output}|{total}|{all-streams}|{mean}|{median}|prompt|about|around|approx|up to|peak|约)\\.? ?){1,3}",
                        lead);
        if (!worded || Lexicon.has("{speed}", rest)) {
            return List.of();
        }
        String words = (Optional.ofNullable(figure.group("label")).orElse(lead) + " "
                        + (dimension.equals(Dimension.OTHER) ? "" : rest))
                .replaceFirst("[)\\].\\s]+$", "")
                .strip();
        return ends(figure, commas, dimension, words, part);
    }

    private static List<Amount> ends(Matcher figure, boolean commas, Dimension unit, String words, int part) {
        double highScale = figure.group("highK") == null ? 1 : 1000;
        Amount low =
                of(figure.group("number"), commas, figure.group("k") == null ? highScale : 1000, unit, words, part);
        if (figure.group("minutes") != null) {
            double minutes = Double.parseDouble(figure.group("minutes"))
                    + 60
                            * Double.parseDouble(
                                    Optional.ofNullable(figure.group("hours")).orElse("0"));
            return List.of(new Amount(60 * minutes + low.value, low.slack, unit, words, part));
        }
        if (figure.group("high") == null) {
            return List.of(low);
        }
        Amount high = of(figure.group("high"), commas, highScale, unit, words, part);
        return high.value > low.value ? List.of(low.with("low end"), high.with("high end")) : List.of();
    }

    private static Amount of(String printed, boolean commas, double scale, Dimension unit, String words, int part) {
        String digits = printed;
        if (!PLAIN.matcher(printed).matches() || commas) {
            boolean decimal = commas
                    ? !printed.matches(".*,.*[.,].*") && !printed.matches("\\d*\\.(\\d{1,2}|\\d{4,})|0\\..*")
                    : printed.matches("\\d+,(\\d{1,2}|\\d{4,})|0,\\d+|.*[. '’].*,.*");
            digits = (decimal ? printed.replace(".", "").replace(',', '.') : printed).replaceAll("[, '’]", "");
        }
        BigDecimal number = new BigDecimal(digits);
        return new Amount(
                number.scaleByPowerOfTen(scale > 1 ? 3 : 0).doubleValue(),
                0.5 * scale * Math.pow(10, -number.scale()),
                unit,
                words,
                part);
    }

    /** The same under a head that counts in thousands. */
    public Amount thousands() {
        return new Amount(
                BigDecimal.valueOf(value).scaleByPowerOfTen(3).doubleValue(), 1000 * slack, unit, words, part);
    }

    private Amount with(String more) {
        return new Amount(value, slack, unit, (words + " " + more.replace(")", "")).strip(), part);
    }

    /** Whether it was printed without a fraction. */
    public boolean whole() {
        return slack >= 0.5;
    }
}
