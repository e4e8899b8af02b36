package repro.limit.facts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CountingInputStream;
import com.google.common.io.LittleEndianDataInputStream;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.analysis.Stats;
import repro.base.Failure;
import repro.base.Fmt;

/** Counts a model's weights from the list of tensors at the head of its GGUF file, version 2 or 3. */
final class GgufHeader {
    private static final Pattern SPLIT = Pattern.compile("(.*)-\\d{5}-of-(\\d{5})\\.gguf");
    private static final Pattern BLOCK = Pattern.compile("blk\\.(\\d{1,4})\\.(.*)");

    /** The bytes of each type of value, by its code. Texts (8) and lists (9) carry their own lengths. */
    private static final int[] SIZES = {1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};

    private static final int LONGEST_NAME = 1 << 16;
    private static final int MOST_TENSORS = 1 << 20;

    /** Whole numbers, by their keys without the architecture's name. Of a list it is the least above 0. */
    private final Map<String, Double> numbers = new HashMap<>();

    private final Map<String, Double> tensors = new HashMap<>();
    private double bytes;

    private GgufHeader() {}

    static ModelShape shape(Path file) {
        GgufHeader header = new GgufHeader();
        String name = String.valueOf(file.getFileName());
        Matcher split = SPLIT.matcher(name);
        int parts = split.matches() ? Integer.parseInt(split.group(2)) : 0;
        if (parts == 0) {
            header.read(file);
        }
        for (int part = 1; part <= parts; part++) {
            header.read(file.resolveSibling(Fmt.of("%s-%05d-of-%05d.gguf", split.group(1), part, parts)));
        }
        ModelShape shape = header.count(name);
        if (!(shape.head() > 0 && shape.layers() > 0)) {
            throw Failure.input("%s: it holds no language model", file);
        }
        return shape;
    }

    private ModelShape count(String name) {
        double layers = number("block_count", 0) - number("nextn_predict_layers", 0);
        double chosen = number("expert_used_count", 1) / Math.max(1, number("expert_count", 1));
        boolean tied = !tensors.containsKey("output.weight");
        double all = 0;
        double used = 0;
        double active = 0;
        int attending = 0;
        for (Map.Entry<String, Double> tensor : tensors.entrySet()) {
            Matcher block = BLOCK.matcher(tensor.getKey());
            all += tensor.getValue();
            // The layers after the last one draft tokens, and plain decoding skips them.
            if (block.matches() && Integer.parseInt(block.group(1)) >= layers) {
                continue;
            }
            boolean lookedUp =
                    tensor.getKey().matches("per_layer_token_embd.*|position_embd.*" + (tied ? "" : "|token_embd.*"));
            used += tensor.getValue();
            active += lookedUp ? 0 : tensor.getValue() * (tensor.getKey().contains("_exps") ? chosen : 1);
            attending += tensor.getKey().endsWith(".attn_output.weight") ? 1 : 0;
        }
        double heads = number("attention.head_count", 1);
        double key = number("attention.key_length", number("embedding_length", 0) / heads);
        double cache = 2.0
                * attending
                * Stats.known(
                        number("attention.kv_lora_rank", Double.NaN) + number("rope.dimension_count", 0),
                        number("attention.head_count_kv", heads) * (key + number("attention.value_length", key)));
        // The header need not say which layers slide, and all is the most favourable reading.
        double window = number("attention.sliding_window", 0);
        return new ModelShape(
                name,
                used,
                active,
                tensors.getOrDefault("token_embd.weight", 0.0),
                tied,
                chosen < 1,
                (int) layers,
                window > 0 ? 0 : cache,
                window > 0 ? cache : 0,
                window,
                "",
                bytes * used / all,
                "its GGUF header");
    }

    private double number(String key, double otherwise) {
        return numbers.getOrDefault(key, otherwise);
    }

    private void read(Path file) {
        try (CountingInputStream counter =
                        new CountingInputStream(new BufferedInputStream(Files.newInputStream(file)));
                LittleEndianDataInputStream in = new LittleEndianDataInputStream(counter)) {
            if (!new String(in.readNBytes(4), UTF_8).equals("GGUF") || in.readInt() / 2 != 1) {
                throw Failure.input("%s: a model's file must be a GGUF of version 2 or 3, or a config.json", file);
            }
            long count = within(in.readLong(), MOST_TENSORS);
            for (long left = in.readLong(); left > 0; left--) {
                String key = text(in);
                double value = value(in, in.readInt(), true);
                if (value > 0) {
                    numbers.put(key.substring(key.indexOf('.') + 1), value);
                }
            }
            long lastStart = 0;
            for (; count > 0; count--) {
                String name = text(in);
                double weights = 1;
                for (long dimensions = within(in.readInt(), 4); dimensions > 0; dimensions--) {
                    weights *= (double) within(in.readLong(), Integer.MAX_VALUE);
                }
                tensors.put(name, weights);
                in.readInt();
                lastStart = Math.max(lastStart, in.readLong());
            }
            // A download that was cut short would pass for a smaller model.
            bytes += (double) (lastStart + within(Files.size(file) - counter.getCount() - lastStart, Long.MAX_VALUE));
        } catch (EOFException e) {
            throw Failure.input("%s: it is cut off or damaged", file);
        } catch (IOException e) {
            throw Failure.input("%s cannot be read: %s", file, Failure.cause(e));
        }
    }

    /** A whole number of 32 bits; NaN for any other value, which is skipped. */
    private static double value(LittleEndianDataInputStream in, int type, boolean mayBeList) throws IOException {
        if (type == 4 || type == 5) {
            return in.readInt();
        }
        double least = Double.NaN;
        if (type == 9 && mayBeList) {
            int itemType = in.readInt();
            for (long left = in.readLong(); left > 0; left--) {
                double item = value(in, itemType, false);
                least = item > 0 && !(least < item) ? item : least;
            }
        } else {
            in.skipNBytes(within(
                    type == 8 ? in.readLong() : type == 9 ? -1 : SIZES[(int) within(type, SIZES.length - 1)],
                    Integer.MAX_VALUE));
        }
        return least;
    }

    private static String text(LittleEndianDataInputStream in) throws IOException {
        return new String(in.readNBytes((int) within(in.readLong(), LONGEST_NAME)), UTF_8);
    }

    private static long within(long value, long most) throws EOFException {
        if (value < 0 || value > most) {
            throw new EOFException();
        }
        return value;
    }
}
