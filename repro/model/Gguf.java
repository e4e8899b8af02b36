package repro.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CountingOutputStream;
import com.google.common.io.LittleEndianDataOutputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Writes the GGUF container, version 3. */
final class Gguf {
    private static final int ALIGNMENT = 32;

    /** A tensor whose values are produced row by row when its turn comes. Matrices are stored in F16, vectors in F32. */
    record Tensor(String name, int rows, int columns, IntFunction<float[]> row) {
        boolean matrix() {
            return rows > 1;
        }

        long bytes() {
            return (long) rows * columns * (matrix() ? 2 : 4);
        }
    }

    private final CountingOutputStream counter;
    private final LittleEndianDataOutputStream out;

    private Gguf(OutputStream stream) {
        counter = new CountingOutputStream(stream);
        out = new LittleEndianDataOutputStream(counter);
    }

    /** @param metadata values of String, Integer, Float, Boolean, String[] or int[] */
    static void write(Path file, Map<String, Object> metadata, List<Tensor> tensors) throws IOException {
        try (OutputStream stream = new BufferedOutputStream(Files.newOutputStream(file))) {
            Gguf gguf = new Gguf(stream);
            gguf.header(metadata, tensors);
            for (Tensor tensor : tensors) {
                gguf.data(tensor);
            }
        }
    }

    private void header(Map<String, Object> metadata, List<Tensor> tensors) throws IOException {
        out.write("GGUF".getBytes(UTF_8));
        out.writeInt(3);
        out.writeLong(tensors.size());
        out.writeLong(metadata.size());
        for (Map.Entry<String, Object> entry : metadata.entrySet()) {
            text(entry.getKey());
            value(entry.getValue());
        }
        long offset = 0;
        for (Tensor tensor : tensors) {
            text(tensor.name());
            out.writeInt(tensor.matrix() ? 2 : 1);
            out.writeLong(tensor.columns());
            if (tensor.matrix()) {
                out.writeLong(tensor.rows());
            }
            out.writeInt(tensor.matrix() ? 1 : 0);
            out.writeLong(offset);
            offset += Math.ceilDiv(tensor.bytes(), ALIGNMENT) * ALIGNMENT;
        }
        pad();
    }

    /** Each value follows its type's code: 4 u32, 5 i32, 6 f32, 7 bool, 8 string, 9 array. */
    private void value(Object value) throws IOException {
        switch (value) {
            case Integer number -> ints(4, number);
            case Float number -> ints(6, Float.floatToIntBits(number));
            case Boolean flag -> {
                ints(7);
                out.writeBoolean(flag);
            }
            case int[] numbers -> {
                ints(9, 5);
                out.writeLong(numbers.length);
                ints(numbers);
            }
            case String[] texts -> {
                ints(9, 8);
                out.writeLong(texts.length);
                for (String text : texts) {
                    text(text);
                }
            }
            default -> {
                ints(8);
                text((String) value);
            }
        }
    }

    private void data(Tensor tensor) throws IOException {
        ByteBuffer row = ByteBuffer.allocate(4 * tensor.columns()).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < tensor.rows(); i++) {
            row.clear();
            for (float value : tensor.row().apply(i)) {
                if (tensor.matrix()) {
                    row.putShort(Float.floatToFloat16(value));
                } else {
                    row.putFloat(value);
                }
            }
            out.write(row.array(), 0, row.position());
        }
        pad();
    }

    private void ints(int... numbers) throws IOException {
        for (int number : numbers) {
            out.writeInt(number);
        }
    }

    private void text(String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeLong(bytes.length);
        out.write(bytes);
    }

    private void pad() throws IOException {
        out.write(new byte[Math.floorMod(-counter.getCount(), ALIGNMENT)]);
    }
}
