package repro.gpu;

import com.google.common.base.Suppliers;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import repro.base.Failure;
import repro.base.Programs;

/** The bandwidth of the computer's own memory. It is measured once in a process. */
public final class CpuMemory {
    /** Far more than a laptop's caches hold. A server's grow with its cores, and so does what is read. */
    private static final int LEAST_MIB = 512;

    private static final int LEAST_MIB_A_THREAD = 16;
    private static final Supplier<Double> GB_S = Suppliers.memoize(CpuMemory::measure);

    private CpuMemory() {}

    public static double bandwidthGbS() {
        return GB_S.get();
    }

    /** For a live run, which goes on without it. */
    public static Optional<Double> bandwidthIfPossible() {
        return Cuda.optional(GB_S);
    }

    private static double measure() {
        int threads = Runtime.getRuntime().availableProcessors();
        int each = Math.max(LEAST_MIB_A_THREAD, LEAST_MIB / threads);
        int heap = threads * (each + 2) + 64;
        List<String> command = Programs.java(
                ownClasses(),
                MemoryProbe.class.getName(),
                List.of(
                        "-Xms" + heap + "m",
                        "-Xmx" + heap + "m",
                        "-Xmn8m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=4",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Xlog:disable"));
        command.addAll(List.of("" + threads, "" + each));
        return Programs.run(60, new ProcessBuilder(command))
                .orFail("measuring the memory")
                .lines()
                .filter(line -> line.matches("[\\d.]+"))
                .map(Double::valueOf)
                .findFirst()
                .orElseThrow(() -> Failure.run("measuring the memory gave no figure"));
    }

    /** A notebook's kernel has these classes on no class path of its JVM. */
    private static String ownClasses() {
        try {
            return Path.of(MemoryProbe.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
