package repro.runner;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.regex.Pattern;
import repro.base.Env;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Programs;

/** Describes the machine that this process runs on. In a container, cores and memory are the container's share. */
final class Machine {
    private static final String SYSTEM = System.getProperty("os.name");
    static final String CPU = cpu();

    private Machine() {}

    static ObjectNode describe() {
        return Json.object()
                .put("started", Instant.now().toString())
                .put("node", Env.get("SLURMD_NODENAME").orElse("local"))
                .put("system", SYSTEM + " " + System.getProperty("os.arch"))
                .put("cores", Runtime.getRuntime().availableProcessors())
                .put("cpu", CPU)
                .put("memory", Fmt.of("%.0f GiB", memoryGib()));
    }

    static double memoryGib() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() / 0x1p30;
    }

    private static String cpu() {
        if (Programs.WINDOWS) {
            String key = "HKLM\\HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0";
            return printed("REG_SZ(.+)", "reg", "query", key, "/v", "ProcessorNameString");
        }
        // On Arm, /proc/cpuinfo has only part numbers, which lscpu turns into a name.
        return SYSTEM.startsWith("Mac")
                ? printed("(.+)", "/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string")
                : printed("(?m)^ *Model name:(.+)", "/usr/bin/lscpu");
    }

    private static String printed(String pattern, String... command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("LC_ALL", "C");
        return Pattern.compile(pattern)
                .matcher(Programs.run(10, builder).out())
                .results()
                .map(match -> Fmt.line(match.group(1)))
                .findFirst()
                .orElse("unknown");
    }
}
