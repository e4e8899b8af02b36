package repro.engine;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import repro.analysis.Stats;
import repro.base.Clock;
import repro.base.Fmt;
import repro.base.Json;
import repro.client.wire.Scheduling;

/**
 * Follows a server's own metrics through its runs, on a thread of low priority. Whatever goes wrong becomes a note, and a
 * run waits two seconds for it at most.
 */
public final class ServerWatch {
    private static final double PATIENCE_S = 2;
    private static final double SHORTEST_GAP_S = 0.25;
    private static final double LONGEST_GAP_S = 2;
    /** vLLM streams no token while it writes the page, so that gets about this share of its time. */
    private static final double SHARE_OF_TIME = 0.01;
    /** The gaps grow with a long run, so that it keeps a few thousand samples at most. */
    private static final double SAMPLES_A_RUN = 500;

    private static final List<String> GAUGES = List.of("running", "waiting", "kv_cache_share", "draft_acceptance");

    private final Engine engine;
    private final MetricsPage page;
    /** Why the server's first page could not be read. It is then not asked again. */
    private String fault = "";

    private record Sample(double atS, MetricsPage.Values values) {}

    public ServerWatch(Engine engine, Map<String, String> headers) {
        this.engine = engine;
        page = new MetricsPage(engine.endpoint(), headers);
    }

    /** Reads the counters before a run. Nothing of ours may be at the server. */
    public Watch begin() {
        return new Watch();
    }

    /** The readings of one run. */
    public final class Watch {
        private final List<Sample> samples = Collections.synchronizedList(new ArrayList<>());
        private final CountDownLatch over = new CountDownLatch(1);
        private Optional<MetricsPage.Values> before = Optional.empty();

        private Watch() {
            try {
                before = fault.isEmpty() ? Optional.of(readNow()) : before;
            } catch (IOException e) {
                fault = "its /metrics " + e.getMessage();
            }
        }

        /** Does the run, and reads the gauges meanwhile. */
        public void during(Runnable work) {
            before.ifPresent(_ -> Thread.ofPlatform().daemon().name("metrics").start(this::poll));
            try {
                work.run();
            } finally {
                over.countDown();
            }
        }

        /** Reads the counters again. docs/run-folder.md describes what it returns, whose times count from {@code startS}. */
        public ObjectNode end(double startS) {
            if (before.isEmpty()) {
                return Json.object().put("note", fault);
            }
            MetricsPage.Values first = before.get();
            ObjectNode json = Json.object().put("engine", first.engine().name());
            json.set(
                    "slots",
                    Json.tree(
                            first.byRole().containsKey("slots")
                                    ? first.byRole().get("slots")
                                    : (Double) first.engine().slots(engine)));
            List<Sample> taken = List.copyOf(samples);
            json.set("t", Json.tree(Stats.of(taken, sample -> Math.rint(1e3 * (sample.atS() - startS)) / 1e3)));
            GAUGES.forEach(role -> json.set(
                    role,
                    Json.tree(taken.stream()
                            .map(sample -> sample.values().byRole().get(role))
                            .toList())));
            if (!first.byRole().containsKey("running") && !first.byRole().containsKey("waiting")) {
                json.put("note", "its /metrics has no number of requests that run or wait");
            }
            try {
                ObjectNode counts = json.putObject("counts");
                // SGLang shows a counter only once it has counted something. One that fell has been reset.
                readNow().byRole().forEach((role, value) -> {
                    double added = value - first.byRole().getOrDefault(role, 0.0);
                    if (added >= 0 && !GAUGES.contains(role) && !role.equals("slots")) {
                        counts.put(role, added);
                    }
                });
            } catch (IOException e) {
                json.put("note", "after the run, its /metrics " + e.getMessage());
            }
            return json;
        }

        private void poll() {
            Scheduling.background();
            double fromS = Clock.now();
            double gapS = SHORTEST_GAP_S;
            while (!Uninterruptibles.awaitUninterruptibly(over, Duration.ofNanos(Clock.nanos(gapS)))) {
                try {
                    MetricsPage.Values values = page.read();
                    samples.add(new Sample(Clock.now(), values));
                    gapS = Math.max(
                            Math.clamp(page.quickestS() / SHARE_OF_TIME, SHORTEST_GAP_S, LONGEST_GAP_S),
                            (Clock.now() - fromS) / SAMPLES_A_RUN);
                } catch (IOException _) {
                    // A sample is missing, which its neighbours' times show. The server is left alone for longer.
                    gapS *= 2;
                }
            }
        }
    }

    /** Nothing is timed meanwhile, and a thread of low priority would make the server look slow. */
    private MetricsPage.Values readNow() throws IOException {
        FutureTask<MetricsPage.Values> reading = new FutureTask<>(page::read);
        Thread.ofPlatform().daemon().start(reading);
        try {
            return reading.get(Clock.nanos(PATIENCE_S), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException("cannot be asked for", e);
        } catch (TimeoutException e) {
            throw new IOException("took longer than " + Fmt.duration(PATIENCE_S), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("was not waited for", e);
        }
    }
}
