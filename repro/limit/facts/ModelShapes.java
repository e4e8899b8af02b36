package repro.limit.facts;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Spelling;

/** Finds models in data/limit/models.csv by their names as people write them. The table has the commonest of a size first. */
public final class ModelShapes {
    /** "7B", "0.5b" or "135M", but not the parts of "8x7B", "E4B" or "A3B". "1M" is a length of context. */
    private static final Pattern SIZE = Pattern.compile(
            "(?<![\\d.]|\\dx|(?<![a-z])[ae])(\\d{1,4}(?:\\.\\d{1,3})?(?= ?b|t)|\\d{2,3}(?=m)) ?([bmt])(?![a-z])");

    private static final Pattern ACTIVE = Pattern.compile("(?<![a-z])a(\\d{1,3}(?:\\.\\d{1,2})?)b(?![a-z])");

    /** In a name without a size, these mark another model than the one that the rest of it names. */
    private static final Pattern OTHER_MODEL =
            Pattern.compile(" (mini|flash|lite|air|nano|tiny|small|micro|edge|turbo|distill|reap|pruned|draft) ");

    /** And these leave it the same: its tuning, its date and its format. */
    private static final Pattern SAME_MODEL = Pattern.compile(
            "((instruct|chat|base|it|thinking|reasoning|preview|exp|gguf|mlx|hf|ud|awq|gptq|(nv|mx)?fp|bf|int|i?q \\d( ([kmls]|x+[sl]|nl|small|medium|large))*|[aw]|bits?|(v )?[\\d.]+) ){0,20}");

    /** How far the size in a name may be from the true count, as a share. */
    private static final double NEAR = 0.1;

    /** Few models with more weights than this have no experts. */
    private static final double MOSTLY_EXPERTS = 80e9;

    /** A name as its words, its size and its active size. An unstated size is NaN, and of several it has the first. */
    private record Name(String words, double size, double active, boolean severalSizes) {
        static Name of(String text) {
            String plain = text.toLowerCase(Locale.ROOT).replaceAll("(?<=\\d)_(?=\\d(?!\\d*(\\.\\d+)?[a-z]))", ".");
            Matcher active = ACTIVE.matcher(plain);
            double reads = active.find() ? 1e9 * Double.parseDouble(active.group(1)) : Double.NaN;
            String rest = active.replaceAll(" ");
            // A path may name other sizes before the model's own.
            double[] sizes = Pattern.compile("[/\\\\]")
                    .splitAsStream(rest)
                    .map(part -> SIZE.matcher(part)
                            .results()
                            .mapToDouble(found -> Double.parseDouble(found.group(1))
                                    * Math.pow(1e3, 2 + "mbt".indexOf(found.group(2))))
                            .filter(value -> value > 0)
                            .distinct()
                            .toArray())
                    .reduce(new double[0], (before, after) -> after.length > 0 ? after : before);
            return new Name(
                    FactTable.words(SIZE.matcher(rest).replaceAll(" ")), Stats.known(sizes), reads, sizes.length > 1);
        }

        String after(Name part) {
            return words.substring(words.indexOf(part.words) + part.words.length());
        }

        /** Its first word, with the space before it. */
        String family() {
            return words.substring(0, words.indexOf(' ', 1));
        }
    }

    private record Row(Name name, ModelShape shape) {
        /** Whether the sizes in another name are this model's. */
        boolean sized(Name other) {
            boolean total = other.size() == name.size()
                    || (Double.isNaN(name.size()) && near(other.size(), shape.parameters()));
            return total
                    && !(other.active() > 0
                            && (!shape.experts() || Math.abs(Math.log(shape.active() / other.active())) > Math.log(2)));
        }
    }

    private static final List<Row> ROWS = FactTable.read("models").stream()
            .flatMap(line -> {
                ModelShape shape = shape(line);
                return Stream.concat(Stream.of(shape.name()), line.list("aliases").stream())
                        .map(name -> new Row(Name.of(name), shape.with(name, 0)));
            })
            .toList();

    private ModelShapes() {}

    /** The model of this name. {@code counted} is its parameters, where the source has counted them, and otherwise NaN. */
    public static Optional<Found<ModelShape>> find(String text, double counted) {
        Name name = Name.of(text);
        List<Row> rows = ROWS.stream()
                .filter(row ->
                        Double.isNaN(counted) || near(counted, row.shape().parameters()))
                .filter(row -> row.shape().experts() || !hasExperts(name))
                .toList();
        double size = Stats.known(counted, name.size());
        return byName(text, name, rows)
                .or(() -> byFamily(text, name, rows, counted))
                .or(() -> Optional.of(size).filter(value -> value > 0).map(_ -> bySize(text, name, rows, counted)));
    }

    /** A model of which only the sizes are known. It is dense if {@code active} is NaN. */
    public static ModelShape ofSize(String name, double parameters, double active) {
        return closest(parameters, active < 0.8 * parameters).resized(name, parameters, active);
    }

    public static List<String> nearest(String name) {
        return Spelling.nearest(
                name.replaceFirst(".*/(?=.)", ""),
                ROWS.stream().map(row -> row.shape().name()).distinct().toList(),
                3);
    }

    private static Optional<Found<ModelShape>> byName(String text, Name name, List<Row> rows) {
        return rows.stream()
                .filter(row -> name.words().contains(row.name().words()))
                .filter(row -> Double.isNaN(name.size())
                        ? Double.isNaN(row.name().size())
                                && !OTHER_MODEL
                                        .matcher(name.words().replace(row.name().words(), " "))
                                        .find()
                        : row.sized(name))
                .max(comparingInt(row -> row.name().words().length()))
                .map(row -> (name.size() > 0
                                ? !name.severalSizes()
                                : SAME_MODEL.matcher(name.after(row.name())).matches())
                        ? Found.exactly(row.shape())
                        : guess(text, row.shape(), row.shape().name()));
    }

    /** A family and a size, as in "llama 8B", is the fastest such model. With a version that the table lacks, that is a guess. */
    private static Optional<Found<ModelShape>> byFamily(String text, Name name, List<Row> rows, double counted) {
        return alike(name, rows, counted)
                .filter(row -> name.words().contains(row.name().family()))
                .min(comparingDouble(row -> row.shape().active()))
                .map(row -> name.severalSizes()
                                || !name.words().matches(".*" + row.name().family() + " (?!\\d).*")
                        ? guess(text, row.shape(), row.shape().name())
                        : new Found<>(
                                row.shape(),
                                true,
                                Fmt.of(
                                        "'%s' is taken for %s, the fastest of its family and size.",
                                        Fmt.line(text), row.shape().name())));
    }

    /** Most unknown names are fine-tunes of the commonest model of their size. But one may have experts and not say so. */
    private static Found<ModelShape> bySize(String text, Name name, List<Row> rows, double counted) {
        double size = Stats.known(counted, name.size());
        ModelShape shape = alike(name, rows, counted)
                .findFirst()
                .map(row -> row.shape().resized(Fmt.line(text), row.shape().parameters(), Double.NaN))
                .orElseGet(() -> closest(size, name.active() > 0 || hasExperts(name) || size > MOSTLY_EXPERTS)
                        .resized(Fmt.line(text), size, Math.min(size, name.active())));
        return guess(text, shape, shape.source());
    }

    private static Found<ModelShape> guess(String text, ModelShape shape, String what) {
        return new Found<>(
                shape, false, Fmt.of("'%s' is not in the table, and is guessed to be %s.", Fmt.line(text), what));
    }

    /** The rows with the same size in their name, or with the same count. */
    private static Stream<Row> alike(Name name, List<Row> rows, double counted) {
        return rows.stream()
                .filter(row -> (row.name().size() == name.size() && row.sized(name))
                        || Math.abs(counted / row.shape().parameters() - 1) < 0.005);
    }

    private static boolean hasExperts(Name name) {
        return name.words().contains("moe ");
    }

    private static ModelShape closest(double size, boolean experts) {
        return ROWS.stream()
                .map(Row::shape)
                .filter(shape -> shape.experts() == experts && (experts || shape.active() > 0.8 * shape.parameters()))
                .min(comparingDouble(shape -> Math.round(Math.abs(Math.log(shape.parameters() / size)) / NEAR)))
                .orElseThrow();
    }

    private static boolean near(double size, double parameters) {
        return Math.abs(size / parameters - 1) < NEAR;
    }

    private static ModelShape shape(FactTable.Line line) {
        return new ModelShape(
                line.text("name"),
                1e9 * line.number("parameters_b"),
                1e9 * line.number("active_b"),
                1e9 * line.number("head_b"),
                !line.text("tied").isEmpty(),
                !line.text("experts").isEmpty(),
                (int) line.number("layers"),
                line.number("cache_bytes"),
                line.number("sliding_cache_bytes"),
                line.number("window"),
                line.text("precision"),
                0,
                line.text("source"));
    }
}
