package repro.client;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Decodes answers from arrays. Netty does all but the framing of chunks: each token is a chunk of its own, and Netty makes
 * objects for each that cost more than reading the token.
 */
final class Decoder extends HttpResponseDecoder {
    static final String NOT_HTTP = "the answer is not valid HTTP";

    private static final byte[] LAST_CHUNK = "0\r\n".getBytes(US_ASCII);

    private static final int[] HEX = IntStream.range(0, 256)
            .map(code -> code < 0x80 ? Character.digit(code, 16) : -1)
            .toArray();

    /** It must copy content before it returns. */
    interface Receiver {
        void head(HttpResponse head) throws IOException;

        void content(byte[] bytes, int from, int length);

        void end();
    }

    private enum Part {
        NETTYS,
        SIZE,
        REST_OF_SIZE_LINE,
        DATA,
        END_OF_DATA
    }

    private final Receiver listener;
    private final List<Object> decoded = new ArrayList<>(2);
    private Part part = Part.NETTYS;

    /** The size that is being read, which is -1 before its first digit; then how much of the chunk is still to come. */
    private int size;

    /** Whether the last head was one such as "103 Early Hints", which another follows. */
    private boolean interim;

    /** The start of a line that a read cut off. It is a copy, since the caller uses its array again. */
    private byte[] rest = new byte[0];

    Decoder(Receiver listener) {
        super(new HttpDecoderConfig().setMaxChunkSize(Intake.READ_BYTES));
        this.listener = listener;
    }

    void feed(ChannelHandlerContext context, byte[] bytes, int from, int to) throws Exception {
        for (int at = from; at < to; ) {
            at = part == Part.NETTYS ? byNetty(context, bytes, at, to) : chunks(bytes, at, to);
        }
    }

    /** The connection has closed, which is how an answer with no stated length ends. */
    void finish(ChannelHandlerContext context) throws Exception {
        if (part == Part.NETTYS) {
            decodeLast(context, Unpooled.wrappedBuffer(rest), decoded);
            passOn();
        }
    }

    private int byNetty(ChannelHandlerContext context, byte[] bytes, int from, int to) throws Exception {
        ByteBuf in = rest.length == 0
                ? Unpooled.wrappedBuffer(bytes, from, to - from)
                : Unpooled.buffer(rest.length + to - from).writeBytes(rest).writeBytes(bytes, from, to - from);
        for (int before = -1; part == Part.NETTYS && in.isReadable() && in.readerIndex() > before; ) {
            before = in.readerIndex();
            decode(context, in, decoded);
            passOn();
        }
        rest = ByteBufUtil.getBytes(part == Part.NETTYS ? in : Unpooled.EMPTY_BUFFER);
        return part == Part.NETTYS ? to : to - in.readableBytes();
    }

    private void passOn() throws IOException {
        List<Object> messages = List.copyOf(decoded);
        decoded.clear();
        for (Object message : messages) {
            if (((HttpObject) message).decoderResult().isFailure()) {
                throw new IOException(NOT_HTTP);
            }
            if (message instanceof HttpResponse head) {
                interim = head.status().codeClass() == HttpStatusClass.INFORMATIONAL;
                // Netty ends at once an answer whose status allows no body.
                part = HttpUtil.isTransferEncodingChunked(head) && messages.size() == 1 ? Part.SIZE : Part.NETTYS;
                size = -1;
                if (!interim) {
                    listener.head(head);
                }
            } else if (!interim) {
                ByteBuf content = ((HttpContent) message).content();
                listener.content(ByteBufUtil.getBytes(content), 0, content.readableBytes());
                if (message instanceof LastHttpContent) {
                    listener.end();
                }
            }
        }
    }

    /** Reads chunks up to the last, which is empty. Netty is then given that one, and the trailers after it. */
    private int chunks(byte[] bytes, int from, int to) throws IOException {
        int at = from;
        while (at < to && part != Part.NETTYS) {
            if (part == Part.DATA) {
                int length = Math.min(size, to - at);
                listener.content(bytes, at, length);
                at += length;
                size -= length;
                part = size == 0 ? Part.END_OF_DATA : Part.DATA;
            } else {
                frame(bytes[at++]);
            }
        }
        return at;
    }

    private void frame(byte next) throws IOException {
        if (part == Part.END_OF_DATA) {
            require(next == '\r' || next == '\n');
            part = next == '\n' ? Part.SIZE : part;
            size = -1;
            return;
        }
        int digit = part == Part.SIZE ? HEX[next & 0xFF] : -1;
        if (digit >= 0) {
            require(size < 1 << 27);
            size = 16 * Math.max(0, size) + digit;
            return;
        }
        require(size >= 0 && (part != Part.SIZE || next == '\r' || next == '\n' || next == ';' || next == ' '));
        part = next != '\n' ? Part.REST_OF_SIZE_LINE : size > 0 ? Part.DATA : Part.NETTYS;
        rest = part == Part.NETTYS ? LAST_CHUNK : rest;
    }

    private static void require(boolean sound) throws IOException {
        if (!sound) {
            throw new IOException(NOT_HTTP);
        }
    }
}
