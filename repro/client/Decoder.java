package repro.client;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpResponseDecoder;
import java.util.AbstractList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Netty's HTTP decoder, called directly. Each token is an HTTP chunk of its own, and passing each one down a pipeline
 * cost more than decoding it.
 */
final class Decoder extends HttpResponseDecoder {
    private final List<Object> decoded;

    /** The start of a line that a read cut off. It is a copy, since the caller uses its buffer again. */
    private ByteBuf rest = Unpooled.EMPTY_BUFFER;

    /** The listener gets each head and each piece of content as it is decoded, and must copy the content before it returns. */
    Decoder(Consumer<Object> listener) {
        super(new HttpDecoderConfig().setMaxChunkSize(Intake.READ_BYTES));
        decoded = new AbstractList<>() {
            @Override
            public boolean add(Object message) {
                listener.accept(message);
                return true;
            }

            @Override
            public Object get(int index) {
                throw new IndexOutOfBoundsException(index);
            }

            @Override
            public int size() {
                return 0;
            }
        };
    }

    void feed(ChannelHandlerContext context, ByteBuf bytes) throws Exception {
        ByteBuf in = rest.isReadable()
                ? Unpooled.copiedBuffer(rest, Unpooled.wrappedBuffer(ByteBufUtil.getBytes(bytes)))
                : bytes;
        for (int before = -1; in.isReadable() && in.readerIndex() > before; ) {
            before = in.readerIndex();
            decode(context, in, decoded);
        }
        rest = in.isReadable() ? Unpooled.wrappedBuffer(ByteBufUtil.getBytes(in)) : Unpooled.EMPTY_BUFFER;
    }

    /** The connection has closed, which is how an answer with no stated length ends. */
    void finish(ChannelHandlerContext context) throws Exception {
        decodeLast(context, rest, decoded);
    }
}
