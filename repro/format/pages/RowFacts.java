package repro.format.pages;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.format.pages.words.Amount;
import repro.format.pages.words.Dimension;
import repro.format.pages.words.Lexicon;
import repro.format.pages.words.Mentions;
import repro.format.pages.words.Sense;

/** What the cells of one row say of its set-up and its load. A column that is headed for a fact outranks a name in any other. */
final class RowFacts {
    /** A name that stands in only if nothing else on the page gives the hardware or the model. */
    static final String WEAK = "weak ";

    static final String SPECULATION = "speculation";
    static final String NODES = "nodes";
    static final String OFFLOAD = "offload";

    private static final int LONGEST_NAME = 200;
    private static final int LONGEST_LABEL = 100;
    private static final Pattern COUNT =
            Pattern.compile("(?i)(?:tp ?=? ?|[x×] ?)?([1-9]\\d{0,2}) ?(?:[x×]|gpus?|cards?)?");
    private static final Pattern LENGTHS =
            Pattern.compile("(\\d{1,7}k?) ?/ ?(\\d{1,6}k?)\\b.*", Pattern.CASE_INSENSITIVE);

    private final Meanings meanings;

    private final Map<String, String> named = new HashMap<>();
    private final Map<String, String> headed = new HashMap<>();
    private final List<String> labels = new ArrayList<>();

    RowFacts(Meanings meanings) {
        this.meanings = meanings;
    }

    /** The facts that a text names by itself. */
    static Map<String, String> named(String written) {
        Map<String, String> facts = new HashMap<>();
        String text = Lexicon.ordinary(written.substring(0, Math.min(LONGEST_NAME, written.length())));
        Mentions.TOPICS.forEach(topic -> Mentions.only(text, topic).ifPresent(value -> facts.put(topic, value)));
        if (Lexicon.has("{speculation}", text)) {
            facts.put(SPECULATION, Lexicon.has("{no-speculation}", text) ? "" : text);
        }
        Lexicon.first("{nodes}", text).ifPresent(nodes -> facts.put(NODES, nodes));
        if (Lexicon.has("{offload}", text)) {
            facts.put(OFFLOAD, text);
        }
        return facts;
    }

    /** Adds a cell of words. */
    void text(String head, String role, String cell, boolean labels) {
        Map<String, String> own = meanings.facts(
                List.of(role, head, cell),
                () -> headed(head, role, Lexicon.ordinary(cell).replace('\n', ' ')));
        Map<String, String> any = meanings.named(cell);
        headed.putAll(own);
        any.forEach((topic, value) -> {
            if (!(role.equals("note") || role.equals("cache")) || topic.equals(SPECULATION) || topic.equals(OFFLOAD)) {
                named.putIfAbsent(topic, value);
            }
        });
        if (!labels) {
            return;
        }
        boolean told =
                Mentions.TOPICS.stream().anyMatch(topic -> cell.equals(own.get(topic)) || cell.equals(any.get(topic)))
                        || (!own.isEmpty() && cell.length() < 5)
                        || Lexicon.is("(?i)(c|tp) ?=?\\d+", cell);
        if (!told && !Lexicon.is("note|other|ignore|engine", role) && cell.length() <= LONGEST_NAME) {
            this.labels.add(cell.length() < 6 && !head.isEmpty() && head.length() < 20 ? head + " " + cell : cell);
        }
    }

    /** Adds a number, if it is one of the set-up or the load. {@code labels} is whether it may help to name the row. */
    void number(String head, Sense sense, Amount amount, boolean labels) {
        String role = sense.role().equals("length")
                ? (sense.traits().contains("reads") ? Mentions.INPUT : Mentions.OUTPUT)
                : sense.role();
        if (role.equals("other") || role.equals(Sense.IGNORE)) {
            return;
        }
        String value = BigDecimal.valueOf(amount.value()).stripTrailingZeros().toPlainString();
        switch (role) {
            case "max_concurrency", "devices" -> {
                if (amount.value() >= 1
                        && amount.value() % 1 == 0
                        && amount.words().isEmpty()) {
                    headed.put(role, value);
                }
            }
            case "input_len", "output_len", "request_rate", "price", "price_million", "price_to_buy" -> {
                if (amount.value() > 0
                        && !amount.words().endsWith(" end")
                        && (amount.whole() || !sense.role().equals("length"))) {
                    headed.putIfAbsent(role, value);
                }
            }
            case "billions" -> headed.put(Mentions.SIZE, value + "B");
            case "input_output_len" ->
                List.of(Mentions.INPUT, Mentions.OUTPUT).forEach(topic -> headed.put(topic, value));
            case "setting", "cache", "" -> {
                if (labels) {
                    this.labels.add((head + " " + value).strip());
                }
                headed.putAll(meanings.facts(List.of(role, head, value), () -> headed(head, role, value)));
            }
            default -> {}
        }
    }

    private static Map<String, String> headed(String head, String role, String cell) {
        Matcher count = COUNT.matcher(cell);
        Matcher lengths = LENGTHS.matcher(cell);
        if (cell.length() > LONGEST_NAME) {
            return Map.of();
        }
        if (Lexicon.has("{speculation}", head)) {
            return Map.of(SPECULATION, Lexicon.is("{blank}|no|off|false|0", cell) ? "" : head + " " + cell);
        }
        if (Lexicon.has("{offload}|ngl|gpu layers", Lexicon.words(head))) {
            return Lexicon.is("{blank}|no|off|false|all|-1|999?", cell) ? Map.of() : Map.of(OFFLOAD, head + " " + cell);
        }
        if (lengths.matches() && Lexicon.has("workload|(?:in|input|isl|prompt)\\W.*(?:out|output|osl|gen\\w*)", head)) {
            return Map.of(Mentions.INPUT, lengths.group(1), Mentions.OUTPUT, lengths.group(2));
        }
        if (Lexicon.is("hardware|devices", role) && count.matches()) {
            return Map.of(Mentions.DEVICES, count.group(1));
        }
        return Lexicon.is("{blank}", cell)
                ? Map.of()
                : value(role, cell)
                        .map(value -> Map.of(topic(role, cell), value))
                        .orElse(Map.of());
    }

    private static Optional<String> value(String role, String cell) {
        Optional<String> device = Lexicon.is("hardware|machine|processor", role)
                ? Mentions.only(cell, Mentions.HARDWARE)
                : Optional.empty();
        return switch (role) {
            case "hardware" ->
                Lexicon.is(
                                "(?:gpu|cuda|metal|mps|rocm|vulkan|npu|xpu|auto|yes|no)\\W?\\d?|\\d{1,3} ?gi?b|\\d\\d?|total",
                                cell)
                        ? Optional.empty()
                        : device.filter("none"::equals)
                                .or(() -> Optional.of(cell.replaceFirst("^(\\d+) ?[卡张] ?", "$1x ")));
            case "machine" -> device.isPresent() ? Optional.empty() : Optional.of(cell);
            case "model" -> Lexicon.is("{size}(?![ -]\\p{L}{3}).*", cell) ? Optional.empty() : Optional.of(cell);
            case "precision" ->
                Mentions.in(cell, Mentions.PRECISION).isEmpty() && !Lexicon.is("[a-z]{0,5}\\d[\\w.]{0,8}", cell)
                        ? Optional.empty()
                        : Lexicon.has("kv|cache", cell) ? Mentions.only(cell, Mentions.PRECISION) : Optional.of(cell);
            case "size" -> Optional.of(cell.replace(" ", "")).filter(size -> size.matches("[\\d.]+[bB]"));
            case "engine", "processor" ->
                Optional.of(cell).filter(_ -> !Lexicon.has("{throughput}|{any-speed}", Lexicon.words(cell)));
            case "max_concurrency" ->
                Amount.in(cell, false).stream()
                        .filter(amount -> amount.unit().equals(Dimension.OTHER)
                                && Lexicon.is("(?i)[1-9]\\d{0,3} ?(users?|clients?|streams?|x)", cell))
                        .findFirst()
                        .map(amount -> "" + Math.round(amount.value()));
            default -> Optional.empty();
        };
    }

    private static String topic(String role, String cell) {
        return role.equals("machine")
                ? WEAK + Mentions.HARDWARE
                : role.equals("model")
                                && !Lexicon.has(
                                        "{family}|{size}|[a-z]+\\S*\\d\\S*",
                                        cell.replaceAll("(?i)\\b(b?fp?|int|q)\\d\\S*", ""))
                        ? WEAK + role
                        : role;
    }

    Map<String, String> facts() {
        Map<String, String> facts = new HashMap<>(named);
        facts.putAll(headed);
        if (named.containsKey(Mentions.MODEL) && !headed.containsKey(Mentions.MODEL)) {
            facts.put(WEAK + Mentions.MODEL, named.get(Mentions.MODEL));
        }
        return facts;
    }

    void label(String words) {
        if (!words.isEmpty()) {
            labels.add(words);
        }
    }

    String label() {
        String label = String.join(", ", labels).replace('\n', ' ');
        return label.length() > LONGEST_LABEL ? label.substring(0, LONGEST_LABEL) + "..." : label;
    }
}
