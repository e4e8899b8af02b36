package repro.base;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A process that we started, with everything that it starts in turn. All of them end when this is closed or the JVM
 * exits, Ctrl-C and SIGTERM included.
 *
 * <p>A worker leaves the process tree when its parent dies. So the tree is remembered as it grows, and on Linux a mark
 * in the environment finds the rest.
 */
public final class Child implements AutoCloseable {
    private static final String MARK = "REPRO_PROCESS_MARK";
    /** SGLang looks for a signal only every 5 s, and then waits for its workers. */
    private static final double GRACE_S = 15;

    private static final double GRACE_WHEN_EXITING_S = 4;
    private static final double GRACE_WHEN_STOPPED_S = 1;
    private static final Set<Child> OPEN = ConcurrentHashMap.newKeySet();
    private static volatile boolean exiting;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Child::closeAll));
    }

    private final Process process;
    private final String mark;
    private final Set<ProcessHandle> seen = ConcurrentHashMap.newKeySet();

    private Child(Process process, String mark) {
        this.process = process;
        this.mark = mark;
        seen.add(process.toHandle());
    }

    public static Child start(ProcessBuilder builder) throws IOException {
        return start(builder, UUID.randomUUID().toString());
    }

    public static synchronized Child start(ProcessBuilder builder, String mark) throws IOException {
        stayIfExiting();
        builder.environment().put(MARK, mark);
        // vLLM's and SGLang's workers rename themselves with setproctitle, which would otherwise overwrite the mark.
        builder.environment().put("SPT_NOENV", "1");
        Child child = new Child(builder.start(), mark);
        OPEN.add(child);
        Thread.ofPlatform().daemon().name("watch-child").start(child::watch);
        return child;
    }

    /** Ends what a run left behind when it was killed outright. Linux only. */
    public static void endLeftovers(String mark) {
        end(() -> marked(mark).toList());
    }

    /** Once the JVM is going down, the engine's death is our doing and must not be recorded as a result. */
    public static synchronized void stayIfExiting() {
        if (exiting) {
            throw Failure.run("interrupted");
        }
    }

    public Process process() {
        return process;
    }

    /** The process and all its descendants that are alive. */
    public List<ProcessHandle> family() {
        remember();
        return Stream.concat(seen.stream(), marked(mark))
                .distinct()
                .filter(Child::running)
                .toList();
    }

    @Override
    public void close() {
        end(this::family);
        OPEN.remove(this);
    }

    private void watch() {
        while (OPEN.contains(this)) {
            Clock.sleep(1);
            remember();
        }
    }

    private void remember() {
        if (process.isAlive()) {
            process.descendants().forEach(seen::add);
        }
    }

    private static void closeAll() {
        synchronized (Child.class) {
            exiting = true;
        }
        OPEN.forEach(Child::close);
    }

    /** Parents are asked first, since an engine takes the end of a worker for a crash unless it sent the worker away. */
    private static void end(Supplier<List<ProcessHandle>> family) {
        List<ProcessHandle> members = family.get();
        if (members.isEmpty()) {
            return;
        }
        // A user who pressed stop may start the next run at once, so the engine gets less time to tidy up.
        double graceS = Thread.currentThread().isInterrupted()
                ? GRACE_WHEN_STOPPED_S
                : exiting ? GRACE_WHEN_EXITING_S : GRACE_S;
        Set<ProcessHandle> asked = new HashSet<>();
        persist(graceS, () -> {
            List<ProcessHandle> left = members.stream().filter(Child::running).toList();
            left.stream()
                    .filter(process -> process.parent().filter(left::contains).isEmpty() && asked.add(process))
                    .forEach(ProcessHandle::destroy);
            return left.isEmpty();
        });
        // A wrapper script may not have passed the signal on.
        List<ProcessHandle> rest = members.stream().filter(asked::add).toList();
        rest.forEach(ProcessHandle::destroy);
        persist(Math.min(graceS, GRACE_WHEN_EXITING_S), () -> rest.stream().noneMatch(Child::running));
        members.forEach(ProcessHandle::destroyForcibly);
        persist(GRACE_WHEN_EXITING_S, () -> {
            List<ProcessHandle> left = family.get();
            left.forEach(ProcessHandle::destroyForcibly);
            return left.isEmpty() && members.stream().noneMatch(Child::running);
        });
    }

    /** Polls through any interrupt, since a thread that was stopped must still see its processes out. */
    private static void persist(double limitS, BooleanSupplier condition) {
        boolean interrupted = Thread.interrupted();
        double deadlineS = Clock.now() + limitS;
        while (!condition.getAsBoolean() && Clock.now() < deadlineS) {
            LockSupport.parkNanos(Clock.nanos(0.005));
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Java counts a zombie as alive, and in a container nobody may reap it. */
    private static boolean running(ProcessHandle process) {
        String status = procFile(process, "status");
        return process.isAlive() && !(status.contains("State:\tZ") && status.contains("Threads:\t1\n"));
    }

    private static Stream<ProcessHandle> marked(String mark) {
        String entry = MARK + "=" + mark + "\0";
        return ProcessHandle.allProcesses()
                .filter(process -> procFile(process, "environ").contains(entry))
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                .distinct();
    }

    private static String procFile(ProcessHandle process, String name) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid(), name), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }
}
