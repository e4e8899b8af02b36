package repro.gpu;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import repro.base.Clock;
import repro.base.Json;
import repro.result.Signal;

/** Reads an engine's cards at a steady pace, on a thread of its own, from its creation until it is stopped. */
public final class Sampler {
    private static final int TICKS_BETWEEN_PROCESS_LISTS = 10;

    private final Telemetry telemetry;
    private final Tenancy tenancy;
    private final Telemetry.Reader reader;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().factory());
    private final ObjectNode samples = Json.object();
    private final Set<Long> foreign = new TreeSet<>();

    public Sampler(Telemetry telemetry, Tenancy tenancy) {
        this.telemetry = telemetry;
        this.tenancy = tenancy;
        reader = telemetry.read();
        try {
            reader.awaitFirst();
        } catch (RuntimeException e) {
            reader.close();
            throw e;
        }
        samples.put("interval_s", reader.intervalS()).putArray("t");
        ArrayNode cards = samples.putArray("cards");
        tenancy.cards()
                .forEach(card -> cards.addObject().put("uuid", card.uuid()).put("name", card.name()));
        sample();
        long intervalNs = Clock.nanos(reader.intervalS());
        Future<?> _ = timer.scheduleAtFixedRate(this::sample, intervalNs, intervalNs, TimeUnit.NANOSECONDS);
    }

    /** Which of utilisation and power the cards do not give at this moment, and the remedy. */
    public Optional<String> gap() {
        return gap(reader, tenancy.cards());
    }

    static Optional<String> gap(Telemetry.Reader reader, List<Card> cards) {
        for (Card card : cards) {
            Map<Signal, Double> values = reader.latest(card);
            boolean utilisation = values.containsKey(Signal.UTILISATION_PCT);
            boolean power = values.containsKey(Signal.POWER_W);
            if (!utilisation || !power) {
                String missing = utilisation ? "power" : power ? "utilisation" : "utilisation or power";
                return Optional.of(card.name() + " gives no " + missing + ". " + reader.remedy(card));
            }
        }
        return Optional.empty();
    }

    /** Returns the raw samples, as {@link Samples} reads them. */
    public ObjectNode stop() {
        timer.close();
        sample();
        reader.close();
        return samples.set("foreign_pids", Json.tree(foreign));
    }

    private void sample() {
        ArrayNode times = samples.withArrayProperty("t").add(Clock.now());
        for (int i = 0; i < tenancy.cards().size(); i++) {
            Card card = tenancy.cards().get(i);
            Map<Signal, Double> values = reader.latest(card);
            for (Signal signal : Signal.values()) {
                samples.get("cards").get(i).withArrayProperty(signal.key()).add(values.get(signal));
            }
            if (times.size() % TICKS_BETWEEN_PROCESS_LISTS == 1
                    && !tenancy.pids().isEmpty()) {
                telemetry.computing(card).stream()
                        .filter(pid -> !tenancy.pids().contains(pid))
                        .forEach(foreign::add);
            }
        }
    }
}
