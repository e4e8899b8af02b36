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
import java.util.HashMap;
import java.util.Map;
import repro.client.wire.Endpoint;
import repro.client.wire.Pages;

/** Makes a request's bytes, before its clock starts. */
final class Encoder {
    /** A request as it goes on the wire. */
    record Message(String path, int bodyBytes, HttpCall.Limit limit, Pages bytes) {}

    private final Endpoint endpoint;
    private final Map<String, String> paths = new HashMap<>();
    private final EmbeddedChannel codec = new EmbeddedChannel(new HttpRequestEncoder());

    Encoder(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    synchronized Message encode(HttpCall request) {
        boolean post = request.length() > 0;
        HttpRequest head = new DefaultHttpRequest(
                HttpVersion.HTTP_1_1,
                post ? HttpMethod.POST : HttpMethod.GET,
                paths.computeIfAbsent(request.path(), endpoint::path));
        HttpHeaders headers = head.headers().set("Host", endpoint.base().getRawAuthority());
        if (post) {
            headers.set("Content-Type", "application/json").setInt("Content-Length", request.length());
        }
        endpoint.key().ifPresent(key -> headers.set("Authorization", "Bearer " + key));
        request.headers().forEach(headers::set);
        codec.writeOutbound(head, LastHttpContent.EMPTY_LAST_CONTENT);
        ByteBuf encoded = codec.readOutbound();
        Pages bytes = new Pages();
        bytes.add(ByteBufUtil.getBytes(encoded), 0, encoded.readableBytes());
        bytes.add(request.body(), 0, request.length());
        encoded.release();
        codec.releaseOutbound();
        return new Message(head.uri(), request.length(), request.limit(), bytes);
    }
}
