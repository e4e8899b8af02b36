package repro.engine;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.base.Fmt;

/** Finds the processes behind a port of this machine. Linux only; elsewhere there are none. */
final class Listener {
    private static final String LISTENING = "0A";

    private static final Pattern TUNNEL =
            Pattern.compile(".*/(ssh|sshd|sshd-session|autossh|socat|kubectl|cloudflared)");

    private Listener() {}

    /** The process that listens at the address, and its descendants. A tunnel to another machine does not count. */
    static Stream<ProcessHandle> family(InetSocketAddress address) {
        if (!address.getAddress().isLoopbackAddress()) {
            return Stream.empty();
        }
        Set<String> sockets = Stream.of("tcp", "tcp6")
                .flatMap(table -> lines(Path.of("/proc/net", table)))
                .map(line -> line.strip().split("\\s+", -1))
                .filter(row -> row[1].endsWith(Fmt.of(":%04X", address.getPort())) && row[3].equals(LISTENING))
                .map(row -> "socket:[" + row[9] + "]")
                .collect(Collectors.toSet());
        return ProcessHandle.allProcesses()
                .filter(process -> !sockets.isEmpty() && holds(process, sockets))
                .filter(process ->
                        !TUNNEL.matcher(process.info().command().orElse("")).matches())
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()));
    }

    private static boolean holds(ProcessHandle process, Set<String> sockets) {
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/" + process.pid(), "fd"))) {
            for (Path descriptor : descriptors) {
                if (Files.isSymbolicLink(descriptor)
                        && sockets.contains(Files.readSymbolicLink(descriptor).toString())) {
                    return true;
                }
            }
            return false;
        } catch (IOException | DirectoryIteratorException e) {
            // Another user's process, or one that has just ended.
            return false;
        }
    }

    private static Stream<String> lines(Path file) {
        try {
            return Files.readAllLines(file).stream();
        } catch (IOException e) {
            return Stream.empty();
        }
    }
}
