package repro.client;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequestEncoder;
import io.netty.handler.codec.http.HttpVersion;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Makes a request's bytes, before its clock starts. For one thread. */
final class Encoder {
    private final Endpoint endpoint;
    private final EmbeddedChannel codec = new EmbeddedChannel(new HttpRequestEncoder());
    private @Nullable HttpCall lastRequest;
    private ByteBuffer lastEncoded = ByteBuffer.allocate(0);

    Encoder(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** Load repeats one request, so the last is kept. */
    ByteBuffer encode(HttpCall request) {
        if (!request.equals(lastRequest)) {
            boolean post = request.body().length > 0;
            FullHttpRequest message = new DefaultFullHttpRequest(
                    HttpVersion.HTTP_1_1,
                    post ? HttpMethod.POST : HttpMethod.GET,
                    endpoint.base().getRawPath() + request.path(),
                    Unpooled.wrappedBuffer(request.body()));
            HttpHeaders headers = message.headers().set("Host", endpoint.base().getRawAuthority());
            if (post) {
                headers.set("Content-Type", "application/json").setInt("Content-Length", request.body().length);
            }
            endpoint.key().ifPresent(key -> headers.set("Authorization", "Bearer " + key));
            request.id().ifPresent(id -> headers.set("X-Request-Id", id));
            codec.writeOutbound(message);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            for (ByteBuf part = codec.readOutbound(); part != null; part = codec.readOutbound()) {
                bytes.writeBytes(ByteBufUtil.getBytes(part));
                part.release();
            }
            lastEncoded = ByteBuffer.allocateDirect(bytes.size())
                    .put(bytes.toByteArray())
                    .flip();
            lastRequest = request;
        }
        return lastEncoded;
    }
}
