package repro.limit.facts;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.base.Fmt;

/**
 * How the weights are stored.
 *
 * @param bits for each weight of the layers, with its share of the scales
 * @param headBits the same for the output layer, which most formats keep more exact
 * @param leastBits the fewest that any file under this name could have
 * @param mathBits the narrowest numbers that an engine can compute it in
 * @param kind "gguf" for llama.cpp's formats, and "method" for a name such as AWQ, which only suggests a number of bits
 */
public record Precision(String name, double bits, double headBits, double leastBits, int mathBits, String kind) {
    /** What an unstated precision is taken for: the fewest bits in common use, and at the least a ternary model's. */
    public static final Precision UNKNOWN = new Precision("4 bits", 4, 4, 1.58, 4, "");

    private record Row(Pattern pattern, Precision precision) {}

    private static final List<Row> ROWS = FactTable.read("precisions").stream()
            .map(line -> new Row(
                    Pattern.compile(" (" + line.text("pattern") + ")(?= )"),
                    new Precision(
                            line.text("name"),
                            line.number("bits"),
                            line.number("head_bits"),
                            line.number("least_bits"),
                            (int) line.number("math_bits"),
                            line.text("kind"))))
            .toList();

    /** "4.65bpw" counts the scales, and MLX's "4bit" does not. */
    private static final Pattern COUNTED = Pattern.compile(" ([1-9](?:\\.\\d{1,4})?) ?(bpw|bits?)(?= )");

    /** As in "KV cache q8_0" or "fp8 KV". */
    private static final Pattern OF_THE_CACHE = Pattern.compile(
            " (kv( cache)?( dtype)? [a-z]{1,3}\\d+( 0)?|[a-z]{1,3}\\d+( 0)? kv(?!( cache)?( dtype)? [a-z]{1,3}\\d))(?= )");

    /** The one that a text names, such as a model's name. Of several it is that with the fewest bits. */
    public static Optional<Precision> in(String text) {
        String rest = " "
                + text.toLowerCase(Locale.ROOT).replaceAll("[^a-z\\d.]+|(?<=[a-z_]\\d{0,2})\\.|\\.(?!\\d)", " ") + " ";
        rest = OF_THE_CACHE.matcher(rest.replaceAll(" +", " ")).replaceAll(" ");
        List<Precision> named = new ArrayList<>();
        for (Row row : ROWS) {
            Matcher found = row.pattern().matcher(rest);
            if (found.find()) {
                named.add(row.precision().as(found.group(1)));
                rest = found.replaceAll(" ");
            }
        }
        COUNTED.matcher(rest).results().findFirst().ifPresent(found -> {
            double count = Double.parseDouble(found.group(1));
            double bits = found.group(2).equals("bpw") ? count : count + 0.5;
            // llama.cpp writes such a count after its own name for the format.
            if (named.stream().noneMatch(Precision::gguf)) {
                named.add(new Precision(found.group().strip(), bits, bits, count, count <= 4 ? 4 : 8, ""));
            }
        });
        boolean counted = named.stream().anyMatch(one -> one.bits < 16 && !one.kind.equals("method"));
        return named.stream()
                .filter(one -> !counted || !one.kind.equals("method"))
                .min(comparingDouble(Precision::bits));
    }

    /** A row stands for a format's variants too, such as Q4_K_XL, and each keeps its own name. */
    private Precision as(String written) {
        return gguf() && written.matches("i?q\\d( \\w{1,3})*")
                ? new Precision(
                        written.toUpperCase(Locale.ROOT).replace(' ', '_'), bits, headBits, leastBits, mathBits, kind)
                : this;
    }

    public boolean gguf() {
        return kind.equals("gguf");
    }

    /** That of weights whose size is known. The embedding table may be more exact than the rest, so the least is lower. */
    public static Precision ofSize(ModelShape model, Optional<Precision> named) {
        double bits = 8 * model.bytes() / model.parameters();
        return new Precision(
                named.filter(one -> bits > 0.8 * one.bits && bits < 1.5 * one.bits)
                        .map(Precision::name)
                        .orElse(Fmt.of("%.1f bits", bits)),
                bits,
                bits,
                Math.min(0.9 * bits, named.map(Precision::bits).orElse(bits)),
                bits < 4.6 ? named.map(Precision::mathBits).orElse(4) : bits < 15 ? 8 : 16,
                "gguf");
    }

    /** This precision, where the weights may in truth have as few bits as the other's. */
    public Precision orAsLowAs(Precision other) {
        return new Precision(name, bits, headBits, Math.min(leastBits, other.leastBits), mathBits, kind);
    }

    /** The most favourable reading of it. */
    public Precision least() {
        return new Precision(name, leastBits, leastBits, leastBits, leastBits < 8 && bits >= 8 ? 4 : mathBits, kind);
    }

    /** The bytes that one token reads. */
    public double read(ModelShape model) {
        return ((model.active() - model.head()) * bits + model.head() * headBits) / 8;
    }

    /** The bytes of all the weights. A format that leaves the output layer at 16 bits does so with the embeddings too. */
    public double size(ModelShape model) {
        double exact = model.head() * (headBits >= 16 && !model.tied() ? 2 : 1);
        return ((model.parameters() - exact) * bits + exact * headBits) / 8;
    }
}
