package repro.client;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestEncoder;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.nio.ByteBuffer;

/** Makes a request's bytes, before its clock starts. */
final class Encoder {
    /** A request as it goes on the wire. The body is the caller's own array, so a long prompt is held only once. */
    record Message(String path, byte[] head, byte[] body) {
        ByteBuffer[] buffers() {
            return new ByteBuffer[] {ByteBuffer.wrap(head), ByteBuffer.wrap(body)};
        }
    }

    private final Endpoint endpoint;
    private final EmbeddedChannel codec = new EmbeddedChannel(new HttpRequestEncoder());

    Encoder(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    synchronized Message encode(HttpCall request) {
        boolean post = request.body().length > 0;
        HttpRequest head = new DefaultHttpRequest(
                HttpVersion.HTTP_1_1, post ? HttpMethod.POST : HttpMethod.GET, endpoint.path(request.path()));
        HttpHeaders headers = head.headers().set("Host", endpoint.base().getRawAuthority());
        if (post) {
            headers.set("Content-Type", "application/json").setInt("Content-Length", request.body().length);
        }
        endpoint.key().ifPresent(key -> headers.set("Authorization", "Bearer " + key));
        request.headers().forEach(headers::set);
        codec.writeOutbound(head, LastHttpContent.EMPTY_LAST_CONTENT);
        ByteBuf encoded = codec.readOutbound();
        byte[] bytes = ByteBufUtil.getBytes(encoded);
        encoded.release();
        codec.releaseOutbound();
        return new Message(head.uri(), bytes, request.body());
    }
}
