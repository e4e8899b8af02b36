package repro.archive;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Programs;
import repro.base.Progress;
import repro.base.Source;
import repro.engine.Sidecar;

/**
 * Packs the running program with a Java runtime of its own.
 *
 * @param options the JVM options of its launcher
 * @param training a class whose main method does what users will do, from which the launcher makes its cache
 */
public record Archive(List<String> options, Class<?> training) {
    /** The built-in engines are left out: they are for laptops, and their libraries alone would double the size. */
    private static final List<Sidecar> CARRIED = List.of(new Sidecar("CudaProbeMain"), new Sidecar("TokenizerMain"));

    private static final Path JLINK = Path.of(System.getProperty("java.home"), "bin", "jlink");

    /** Writes a .tar.gz that holds one folder, "repro". */
    public void write(Path file) {
        if (!System.getProperty("os.name").equals("Linux") || !Files.exists(JLINK)) {
            throw Failure.run(
                    "the archive is built on Linux with a full JDK 25, as by './jbang repro@catalog archive'");
        }
        List<Path> jars = Stream.concat(
                        Stream.of(Programs.classPath()), CARRIED.stream().map(Sidecar::classPath))
                .flatMap(Pattern.compile(File.pathSeparator)::splitAsStream)
                .map(Path::of)
                .distinct()
                .toList();
        if (!jars.stream().allMatch(Files::isRegularFile)) {
            throw Failure.run("the archive is built from jars; run './jbang repro@catalog archive'");
        }
        Disk.replace(file, packed -> {
            Path scratch = Files.createTempDirectory("repro-archive");
            try {
                fill(Files.createDirectory(scratch.resolve("repro")), jars);
                Progress.say("Packing");
                run(
                        "tar",
                        "-czf",
                        packed.toAbsolutePath().toString(),
                        "--owner=0",
                        "--group=0",
                        "-C",
                        scratch.toString(),
                        "repro");
            } finally {
                Disk.delete(scratch);
            }
        });
    }

    private void fill(Path folder, List<Path> jars) throws IOException {
        Progress.say("Merging %s", Fmt.count(jars.size(), "jar"));
        MergedJar merged = new MergedJar(jars);
        Path jar = folder.resolve("repro.jar");
        merged.write(jar);

        Progress.say("Linking a Java runtime");
        Path runtime = folder.resolve("runtime");
        run(
                JLINK.toString(),
                "-J-XX:TieredStopAtLevel=1",
                "--add-modules=" + String.join(",", merged.modules()),
                "--strip-java-debug-attributes",
                "--no-header-files",
                "--no-man-pages",
                "--output=" + runtime);
        CARRIED.forEach(sidecar -> Disk.write(sidecar.marker(runtime), ""));

        Path launcher = folder.resolve("repro");
        Files.writeString(
                launcher,
                Source.bundled("repro/archive/launcher.txt")
                        .text()
                        .replace("{options}", Fmt.shell(options))
                        .replace("{training}", training.getName()));
        Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.write(folder.resolve("LICENSE"), Source.bundled("LICENSE").bytes());
    }

    private static void run(String... command) {
        Programs.run(1800, command).orFail(new File(command[0]).getName());
    }
}
