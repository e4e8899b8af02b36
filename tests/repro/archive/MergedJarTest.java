package repro.archive;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Programs;

/** The rules by which the archive's jar shrinks, on real libraries. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class MergedJarTest {
    /** The program to be packed. */
    static final class User {
        static final String FONT = "/net/sf/jasperreports/fonts/dejavu/DejaVuSerif.ttf";
        static final String BY_REFLECTION = "com.google.common.escape.Escapers";

        static String use() {
            return Ascii.toLowerCase(java.sql.Types.class.getName());
        }
    }

    @Test
    void onlyWhatTheCodeNamesAndThisSystemCanLoadIsKept(@TempDir Path folder) throws IOException {
        Path user = folder.resolve("user.jar");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(user));
                InputStream in = User.class.getResourceAsStream("MergedJarTest$User.class")) {
            out.putNextEntry(new ZipEntry("scripts/User.class"));
            in.transferTo(out);
        }
        MergedJar merged =
                new MergedJar(List.of(user, library("guava-"), library("jasperreports-fonts-"), library("jna-5")));
        String guava = "com/google/common/";
        assertThat(merged.names())
                .contains(guava + "base/Preconditions.class", guava + "escape/Escapers.class", User.FONT.substring(1))
                .anyMatch(name -> name.matches("META-INF/licences/guava.*/LICENSE"))
                .doesNotContain(guava + "eventbus/EventBus.class", "net/sf/jasperreports/fonts/dejavu/DejaVuSans.ttf")
                .filteredOn(name -> name.contains("jnidispatch"))
                .containsExactly("com/sun/jna/linux-x86-64/libjnidispatch.so");
        assertThat(merged.modules()).contains("java.base", "java.sql").doesNotContain("jdk.compiler");
    }

    @Test
    void classesForJava5AreRenewed() throws IOException {
        String name = "picocli/CommandLine.class";
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name)) {
            Map<String, byte[]> files = new HashMap<>(Map.of(name, in.readAllBytes()));
            assertThat(ClassFile.of().parse(files.get(name)).majorVersion()).isEqualTo(ClassFile.JAVA_5_VERSION);
            OldClasses.renew(files);
            assertThat(ClassFile.of().parse(files.get(name)).majorVersion()).isEqualTo(ClassFile.JAVA_6_VERSION);
        }
    }

    private static Path library(String start) {
        return Stream.of(Programs.classPath().split(File.pathSeparator))
                .map(Path::of)
                .filter(jar -> jar.getFileName().toString().startsWith(start))
                .findFirst()
                .orElseThrow();
    }
}
