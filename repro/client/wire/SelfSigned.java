package repro.client.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.stream.Stream;

/** Both ends of TLS for the rehearsal's server. The key never leaves memory. Java has no public way to make a certificate. */
public record SelfSigned(SslContext server, SslContext client) {
    private static final int SEQUENCE = 0x30;
    private static final int BIT_STRING = 0x03;
    private static final int UTC_TIME = 0x17;
    private static final byte[] SERIAL_ONE = HexFormat.of().parseHex("020101");
    private static final byte[] ECDSA_WITH_SHA256 = HexFormat.of().parseHex("300a06082a8648ce3d040302");
    private static final byte[] NAMED_REPRO = HexFormat.of().parseHex("3010310e300c06035504030c05726570726f");

    public static final SelfSigned ONE = make();

    private static SelfSigned make() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            KeyPair keys = generator.generateKeyPair();
            byte[] validity = der(
                    SEQUENCE,
                    der(UTC_TIME, "700101000000Z".getBytes(US_ASCII)),
                    der(UTC_TIME, "491231235959Z".getBytes(US_ASCII)));
            byte[] body = der(
                    SEQUENCE,
                    SERIAL_ONE,
                    ECDSA_WITH_SHA256,
                    NAMED_REPRO,
                    validity,
                    NAMED_REPRO,
                    keys.getPublic().getEncoded());
            Signature signer = Signature.getInstance("SHA256withECDSA");
            signer.initSign(keys.getPrivate());
            signer.update(body);
            byte[] signed = der(SEQUENCE, body, ECDSA_WITH_SHA256, der(BIT_STRING, new byte[1], signer.sign()));
            X509Certificate certificate = (X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(signed));
            return new SelfSigned(
                    Tls.build(SslContextBuilder.forServer(keys.getPrivate(), certificate)),
                    Tls.build(SslContextBuilder.forClient()
                            .trustManager(certificate)
                            .endpointIdentificationAlgorithm(null)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java has P-256", e);
        }
    }

    /** One value of ASN.1: its tag, its length in the fewest bytes, and its parts. */
    private static byte[] der(int tag, byte[]... parts) {
        int length = Stream.of(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xFF) {
            out.write(0x82);
            out.write(length >> 8);
        } else if (length > 0x7F) {
            out.write(0x81);
        }
        out.write(length);
        Stream.of(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
