package repro.engine;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Programs;
import repro.base.Progress;
import repro.base.Sha256;
import repro.base.Source;

/**
 * A program of ours that runs as its own process with libraries of its own, which are fetched only when it is first
 * needed. Its sources travel as resources, so this works from a remote catalog, an exported jar or a notebook too.
 *
 * @param script the name of its entry point in scripts/
 */
public record Sidecar(String script) {
    private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));
    private static final Pattern LISTED = Pattern.compile("^//(?:SOURCES|FILES) (.*)$", Pattern.MULTILINE);

    /** Whether it is built or can be. The archive's small runtime has no compiler. */
    public boolean available() {
        return carried() || ModuleFinder.ofSystem().find("jdk.compiler").isPresent();
    }

    /** The file by which the archive's runtime says that this program is in the same jar as the command line. */
    public Path marker(Path runtime) {
        return runtime.resolve("programs").resolve(script);
    }

    /** The command that starts it. It needs neither JBang nor a network once this has returned. */
    public List<String> command() {
        Path own = classCache();
        return command(
                carried()
                        ? List.of("-XX:AOTCache=" + (Files.exists(own) ? own : JAVA_HOME.resolve("repro.aot")))
                        : List.of());
    }

    /** In the archive, where the JVM's ahead-of-time cache for this program alone is. Without one, it uses the command line's. */
    public Path classCache() {
        return JAVA_HOME.resolve(script + ".aot");
    }

    /** The command of a run that writes such a cache as it ends. The launcher says why that gets no machine code. */
    public List<String> trainingCommand(Path cache) {
        return command(List.of(
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-AOTAdapterCaching",
                "-XX:-AOTStubCaching",
                "-XX:AOTCacheOutput=" + cache));
    }

    private List<String> command(List<String> more) {
        // The JVM's warnings would go to standard output, where some of these programs give their answers.
        List<String> options =
                new ArrayList<>(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx1g", "-Xlog:disable"));
        // llama.cpp may crash if it is stopped in mid-answer. That must leave no file in the user's folder.
        options.addAll(List.of("-XX:+ErrorFileToStderr", "-XX:-CreateCoredumpOnCrash"));
        options.addAll(more);
        return Programs.java(classPath(), "scripts." + script, options);
    }

    /** Its jars, which are built if need be. */
    public String classPath() {
        if (carried()) {
            return Programs.classPath();
        }
        if (!available()) {
            throw Failure.run("this Java runtime cannot build %s; that needs a full JDK 25", script);
        }
        Map<String, byte[]> files = new TreeMap<>();
        collect("scripts/" + script + ".java", files);
        String content = files.values().stream().map(Sha256::of).collect(joining());
        Path folder = Disk.cache()
                .resolve("programs")
                .resolve(script + "-" + Sha256.of(content).substring(0, 12));
        Path saved = folder.resolve("classpath");
        String classPath =
                Source.of(Disk.once(saved, file -> build(files, folder, file))).text();
        if (!allExist(classPath)) {
            // JBang's or Maven's cache was cleared.
            Disk.replace(saved, file -> build(files, folder, file));
            classPath = Source.of(saved).text();
        }
        return classPath;
    }

    private boolean carried() {
        return Files.exists(marker(JAVA_HOME));
    }

    private void build(Map<String, byte[]> files, Path folder, Path result) throws IOException {
        Progress.say(
                "Fetching and building %s (once)",
                script.replace("Main", "").replaceAll("(?<=.)[A-Z]", " $0").toLowerCase(Locale.ROOT));
        files.forEach((name, bytes) -> Disk.write(folder.resolve(name), bytes));
        String launcher = Programs.WINDOWS ? "jbang.cmd" : "jbang";
        Disk.write(folder.resolve(launcher), Source.bundled(launcher).bytes());
        jbang(folder, "build");
        Files.writeString(result, classPathIn(jbang(folder, "info", "classpath")));
    }

    /** A launcher, a shell's start-up file or the JVM may print other lines, before the class path or after it. */
    static String classPathIn(String output) {
        return output.lines()
                .map(String::strip)
                .filter(line -> line.endsWith(".jar") && allExist(line))
                .reduce((_, last) -> last)
                .orElseThrow(() -> Failure.run("JBang printed no class path, only: %s", Fmt.line(output)));
    }

    private static boolean allExist(String classPath) {
        return Pattern.compile(File.pathSeparator).splitAsStream(classPath).allMatch(jar -> new File(jar).isFile());
    }

    private String jbang(Path folder, String... verb) {
        List<String> command = new ArrayList<>(
                Programs.WINDOWS ? List.of("cmd", "/d", "/c", ".\\jbang.cmd") : List.of("bash", "./jbang"));
        command.addAll(List.of(verb));
        command.add("scripts/" + script + ".java");
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("JAVA_HOME", JAVA_HOME.toString());
        return Programs.run(1800, builder).orFail("building " + script);
    }

    /** Follows the script's own lists of files. */
    private static void collect(String name, Map<String, byte[]> files) {
        Source source = Source.bundled(name);
        files.put(name, source.bytes());
        LISTED.matcher(source.text())
                .results()
                .flatMap(line -> Pattern.compile("\\s+").splitAsStream(line.group(1)))
                .forEach(entry -> collect(
                        URI.create(name)
                                .resolve(entry.substring(entry.indexOf('=') + 1))
                                .toString(),
                        files));
    }
}
