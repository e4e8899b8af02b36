package repro.client;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import repro.base.Clock;

/** Notes each garbage collection, since it stops the stopwatch's threads too. The JVM gives their times in whole milliseconds. */
final class Pauses implements AutoCloseable, NotificationListener {
    /** Both ends are widened by the millisecond to which they are known. */
    record Pause(double fromS, double toS, long ms) {}

    /** ZGC and Shenandoah also report their cycles, which run beside the program. */
    private final List<GarbageCollectorMXBean> collectors =
            ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).stream()
                    .filter(collector -> !collector.getName().endsWith("Cycles"))
                    .toList();

    private final List<Pause> pauses = new CopyOnWriteArrayList<>();
    private final long collectionsBefore;
    private final long lastEndMs;
    private final double lastEndS;

    /** Starts with a collection, whose end also ties the JVM's clock to ours. */
    Pauses() {
        System.gc();
        lastEndS = Clock.now();
        lastEndMs = collectors.stream()
                .map(GarbageCollectorMXBean::getLastGcInfo)
                .filter(Objects::nonNull)
                .mapToLong(GcInfo::getEndTime)
                .max()
                .orElseGet(ManagementFactory.getRuntimeMXBean()::getUptime);
        collectors.forEach(collector -> ((NotificationEmitter) collector).addNotificationListener(this, null, null));
        collectionsBefore = collections();
    }

    @Override
    public void handleNotification(Notification notification, Object unused) {
        CompositeData info = (CompositeData) ((CompositeData) notification.getUserData()).get("gcInfo");
        long fromMs = (Long) info.get("startTime") - lastEndMs;
        long toMs = (Long) info.get("endTime") - lastEndMs;
        if (toMs > 0) {
            pauses.add(new Pause(lastEndS + (fromMs - 1) / 1e3, lastEndS + (toMs + 1) / 1e3, toMs - fromMs));
        }
    }

    /** The JVM tells of a collection a moment after it, so this waits to have heard of all. */
    List<Pause> soFar() {
        long expected = collections() - collectionsBefore;
        Clock.await(1, () -> pauses.size() >= expected);
        return List.copyOf(pauses);
    }

    @Override
    public void close() {
        try {
            for (GarbageCollectorMXBean collector : collectors) {
                ((NotificationEmitter) collector).removeNotificationListener(this);
            }
        } catch (ListenerNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    private long collections() {
        return collectors.stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }
}
