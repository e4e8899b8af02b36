package repro.suite.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import repro.client.HttpCall;

/**
 * The encoded bodies of one run's requests, in a temporary file. They are made before the clock starts, and they take
 * no memory while it runs. The file is gone when this is closed or the process ends.
 */
final class RequestSpool implements AutoCloseable {
    private final FileChannel file;
    /** Where each body starts, and where the last one ends. */
    private final long[] starts;

    private int count;
    private byte[] longest = new byte[0];

    RequestSpool(int capacity) {
        starts = new long[capacity + 1];
        try {
            file = FileChannel.open(
                    Files.createTempFile("repro-requests-", ".tmp"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void add(byte[] body) {
        try {
            for (ByteBuffer bytes = ByteBuffer.wrap(body); bytes.hasRemaining(); ) {
                file.write(bytes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        starts[count + 1] = starts[count] + body.length;
        count++;
        longest = body.length > longest.length ? body.clone() : longest;
    }

    /** Every body is read into the same array, so that long prompts make no garbage. It is good until the next call. */
    HttpCall call(int index, HttpCall template) {
        ByteBuffer bytes = ByteBuffer.wrap(longest, 0, (int) (starts[index + 1] - starts[index]));
        try {
            while (bytes.hasRemaining()) {
                if (file.read(bytes, starts[index] + bytes.position()) < 0) {
                    throw new IOException("the temporary file of requests was cut short");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new HttpCall(template.path(), longest, bytes.limit(), template.headers());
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
