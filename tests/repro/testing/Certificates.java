package repro.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import repro.base.Programs;

/**
 * A private authority of one certificate, for a test's HTTPS server.
 *
 * @param store the key and the certificate, as Java keeps them
 * @param pem the certificate, as SSL_CERT_FILE takes it
 */
public record Certificates(SSLContext server, Path store, Path pem) {
    public static final String PASSWORD = "throwaway";

    /** The name is one such as "ip:127.0.0.1". */
    public static Certificates of(Path folder, String name) throws IOException, GeneralSecurityException {
        Path store = folder.resolve("keys.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Programs.run(
                        60,
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=" + name,
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        PASSWORD)
                .orFail("keytool");
        KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
        managers.init(keys, PASSWORD.toCharArray());
        SSLContext server = SSLContext.getInstance("TLS");
        server.init(managers.getKeyManagers(), null, null);
        String encoded = Base64.getMimeEncoder()
                .encodeToString(keys.getCertificate("mykey").getEncoded());
        return new Certificates(
                server,
                store,
                Given.file(
                        folder.resolve("authority.pem"),
                        "-----BEGIN CERTIFICATE-----\n" + encoded + "\n-----END CERTIFICATE-----\n"));
    }
}
