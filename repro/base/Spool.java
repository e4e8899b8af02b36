package repro.base;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/**
 * Pieces of data kept in a temporary file, so that thousands of long prompts take no memory. The file is gone when this
 * is closed or collected, or the process ends. One thread adds to it, and after that any may read.
 */
public final class Spool implements AutoCloseable {
    private final FileChannel file;
    /** Where each piece starts, and where the last one ends. */
    private long[] starts = new long[1024];

    private int count;

    public Spool() {
        try {
            file = FileChannel.open(
                    Files.createTempFile("repro-spool-", ".tmp"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the number of the piece, which counts from 0. */
    public int add(byte[] piece) {
        try {
            for (ByteBuffer bytes = ByteBuffer.wrap(piece); bytes.hasRemaining(); ) {
                file.write(bytes);
            }
        } catch (IOException e) {
            throw Failure.writing(Path.of(System.getProperty("java.io.tmpdir")), e);
        }
        starts = count + 1 < starts.length ? starts : Arrays.copyOf(starts, 2 * starts.length);
        starts[count + 1] = starts[count] + piece.length;
        return count++;
    }

    public int length(int index) {
        return (int) (starts[index + 1] - starts[index]);
    }

    public byte[] get(int index) {
        return read(index, new byte[length(index)]);
    }

    /** Reads a piece into the start of an array that is long enough, and returns the array. */
    public byte[] read(int index, byte[] into) {
        ByteBuffer bytes = ByteBuffer.wrap(into, 0, length(index));
        try {
            while (bytes.hasRemaining()) {
                if (file.read(bytes, starts[index] + bytes.position()) < 0) {
                    throw new IOException("a temporary file was cut short");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return into;
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
