package repro;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import java.io.File;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Fmt;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;

/** The ways in that the README names, through JBang and with the built-in engine. */
@Tag("installed")
@EnabledOnOs({OS.LINUX, OS.MAC})
class InstalledTest {
    private static final Path JBANG = Path.of("jbang").toAbsolutePath();

    @TempDir
    Path folder;

    @Test
    void theReadmesCommandsWork() {
        List<String> commands = Given.text(Path.of("README.md"))
                .lines()
                .filter(line -> line.startsWith("./jbang repro@catalog"))
                .map(line -> line.replaceFirst(" *#.*", ""))
                .toList();
        assertThat(commands).hasSizeGreaterThan(1).anyMatch(command -> command.endsWith("qwen-b70 --live --quick"));
        for (String command : commands) {
            Path out = folder.resolve("Größe " + commands.indexOf(command));
            Cli cli = Cli.of(new ProcessBuilder("sh", "-c", command + " --out " + Fmt.shell(out.toString())))
                    .exits(0);
            if (command.contains("--live")) {
                Node record = Given.json(out.resolve("record.json"));
                assertThat(record.get("rows").list())
                        .hasSize(12)
                        .allMatch(row -> row.get("stream_token_id_count").integer() == 128
                                && row.get("prompt_tokens").integer() >= 90
                                && row.get("prompt_tokens").integer() <= 120);
                assertThat(record.at("/realistic_final_gate/passed").flag()).isTrue();
                assertThat(record.at("/rows/2/text").text()).containsIgnoringCase("bakery");
            } else if (command.endsWith("qwen-b70")) {
                assertThat(cli.out()).contains("95.385", "94.431", "no mismatch");
            }
        }
    }

    @Test
    void aReportsCommandWorksInItsFolderAsItsFooterSays() {
        Cli.run(
                        "audit",
                        Given.file(
                                folder.resolve("page.txt"),
                                "Llama 3 8B in Q4_K_M generates 125 tok/s on one RTX 4090."),
                        "--out",
                        folder.resolve("out"))
                .exits(0);
        String report = Given.text(folder.resolve("out/report.md"));
        String repro = report.replaceFirst("(?s).*For `repro`, type `(.*?)`.*", "$1")
                .replace("COPY", Fmt.shell(JBANG.getParent().toString()));
        String command = report.lines()
                .filter(line -> line.startsWith("repro audit"))
                .findFirst()
                .orElseThrow();
        assertThat(Cli.of(new ProcessBuilder("sh", "-c", repro + command.substring("repro".length()))
                                .directory(folder.resolve("out").toFile()))
                        .exits(0)
                        .out())
                .contains("57%");
    }

    /** JBang lets one library's pom choose the versions of another's, which Maven does not. */
    @Test
    void jbangRunsTheNettyThatTheTestsDo() {
        String jars = Cli.of(new ProcessBuilder("./jbang", "info", "classpath", "repro@catalog"))
                .exits(0)
                .out();
        assertThat(Stream.of(jars.strip().split(File.pathSeparator)).filter(jar -> jar.contains("netty")))
                .isNotEmpty()
                .allSatisfy(jar -> assertThat(System.getProperty("java.class.path"))
                        .contains(Path.of(jar).getFileName().toString()));
    }

    @Test
    void theLauncherWorksFromASubfolder() {
        ProcessBuilder builder = new ProcessBuilder("../jbang", "repro@catalog", "--version");
        assertThat(Cli.of(builder.directory(Path.of("tests").toFile())).exits(0).out())
                .startsWith("repro ");
    }

    @Test
    void aCatalogServedOverHttpWorksFromAnEmptyFolder() {
        HttpServer server = SimpleFileServer.createFileServer(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                Path.of("").toAbsolutePath(),
                SimpleFileServer.OutputLevel.NONE);
        server.start();
        try {
            String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/";
            elsewhere(JBANG, "trust", "add", url);
            elsewhere(JBANG, "catalog", "add", "--name", "catalog", url + "jbang-catalog.json");
            assertThat(elsewhere(JBANG, "repro@catalog", "qwen-b70").out())
                    .contains("95.385", "Report: runs/qwen-b70-");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void anExportedJarCarriesItsRecordsAndItsEngines() throws IOException {
        Cli.of(new ProcessBuilder(
                        JBANG.toString(),
                        "export",
                        "fatjar",
                        "--output",
                        folder.resolve("repro.jar").toString(),
                        "repro@catalog"))
                .exits(0);
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Cli record = elsewhere(java, "-jar", "repro.jar", "qwen-b70");
        assertThat(record.out()).contains("95.385");
        try (JarFile jar = new JarFile(folder.resolve("repro.jar").toFile())) {
            // Java 11 can load the first class, and so say what is needed.
            String first = jar.getManifest().getMainAttributes().getValue("Main-Class");
            byte[] bytes = jar.getInputStream(jar.getEntry(first.replace('.', '/') + ".class"))
                    .readAllBytes();
            assertThat(ClassFile.of().parse(bytes).majorVersion()).isEqualTo(ClassFile.JAVA_11_VERSION);
        }
        Cli speech = elsewhere(java, "-jar", "repro.jar", "tts-pilot", "--live", "--audio-format", "wav", "--json");
        assertThat(speech.json().get("same_audio").flag()).isTrue();
        assertThat(record.err() + speech.err()).doesNotContain("WARNING");
    }

    @Test
    void theLibraryExampleRunsAndDrawsWithXChartOnAServerWithNoFonts() {
        ProcessBuilder script = new ProcessBuilder(JBANG.toString(), "-Djava.io.tmpdir=" + folder, "docs/Example.java");
        Path noFonts = Given.file(folder.resolve("fonts.conf"), "<fontconfig></fontconfig>");
        script.environment().put("FONTCONFIG_FILE", noFonts.toString());
        String out = Cli.of(script).exits(0).out();
        assertThat(out).contains("risk-register", "94.431");
        assertThat(Path.of(out.lines().toList().getLast())).startsWith(folder).isNotEmptyFile();
    }

    /** With a JBang folder of its own, so that the user's catalogs and trust are left alone. */
    private Cli elsewhere(Object... words) {
        ProcessBuilder builder =
                new ProcessBuilder(Stream.of(words).map(String::valueOf).toList()).directory(folder.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        if (words[0] == JBANG) {
            builder.environment().put("JBANG_DIR", folder.resolve("jbang-home").toString());
        }
        return Cli.of(builder).exits(0);
    }
}
