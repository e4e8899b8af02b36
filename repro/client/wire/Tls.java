package repro.client.wire;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import repro.base.Env;
import repro.base.Failure;
import repro.base.Fmt;

/**
 * HTTPS. Netty has BoringSSL do the work where that loads, and else Java's own TLS, whose ciphers the JVM's quick compiler
 * runs without the processor's instructions for them.
 */
public final class Tls {
    private static final String AUTHORITIES = "SSL_CERT_FILE";

    /** Room for the largest record. */
    private static final ThreadLocal<ByteBuffer> RECORD = ThreadLocal.withInitial(() -> ByteBuffer.allocate(18 << 10));

    private Tls() {}

    /** For an endpoint that needs it. It trusts the authorities in SSL_CERT_FILE, as curl and Python do, or else Java's. */
    public static Optional<SslContext> of(Endpoint endpoint) {
        return endpoint.secure() ? Optional.of(build(trusting())) : Optional.empty();
    }

    /** The same trust for Java's own client. */
    public static Optional<SSLSocketFactory> sockets(Endpoint endpoint) {
        return endpoint.secure()
                ? Optional.of(((JdkSslContext) build(trusting().sslProvider(SslProvider.JDK)))
                        .context()
                        .getSocketFactory())
                : Optional.empty();
    }

    private static SslContextBuilder trusting() {
        Optional<String> file =
                Env.get(AUTHORITIES).filter(_ -> System.getProperty("javax.net.ssl.trustStore") == null);
        SslContextBuilder builder = SslContextBuilder.forClient();
        try {
            file.map(File::new).ifPresent(builder::trustManager);
        } catch (IllegalArgumentException e) {
            throw Failure.input(
                    "%s names %s, which is not a readable file of PEM certificates",
                    AUTHORITIES, Fmt.line(file.orElseThrow()));
        }
        return builder.endpointIdentificationAlgorithm("HTTPS");
    }

    public static SslContext build(SslContextBuilder builder) {
        try {
            return builder.build();
        } catch (SSLException e) {
            throw Failure.run("cannot set up TLS: %s", Failure.cause(e));
        }
    }

    /** Encrypts a request ahead of its clock. The engine's next bytes on the wire must be these. */
    public static Pages seal(SSLEngine engine, Pages plain) throws IOException {
        Pages sealed = new Pages();
        ByteBuffer record = RECORD.get();
        for (ByteBuffer page : plain.buffers()) {
            while (page.hasRemaining()) {
                SSLEngineResult result = engine.wrap(page, record.clear());
                if (result.getStatus() != SSLEngineResult.Status.OK || result.bytesProduced() == 0) {
                    throw new SSLException("the server ended the TLS session");
                }
                sealed.add(record.array(), record.arrayOffset(), record.position());
            }
        }
        return sealed;
    }

    /** Why a connection could not be made, with the remedy where TLS was the cause. */
    public static String explain(Throwable error) {
        if (has(error, NotSslRecordException.class)) {
            return "the server does not speak TLS; try http:// in place of https://";
        }
        if (has(error, CertPathBuilderException.class)) {
            return "no trusted authority signed the server's certificate. If yours is a private one, name its PEM file in "
                    + AUTHORITIES;
        }
        return has(error, CertificateException.class) || has(error, CertPathValidatorException.class)
                ? "the server's certificate is not valid for this address at this time, or by the authorities in "
                        + AUTHORITIES + " (" + Failure.cause(error) + ")"
                : Failure.cause(error);
    }

    private static boolean has(Throwable error, Class<?> kind) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause).anyMatch(kind::isInstance);
    }
}
