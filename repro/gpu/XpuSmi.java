package repro.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import repro.base.Child;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Programs;
import repro.base.Source;

/** Intel's cards, through the xpu-smi program. Without that program there are none. */
final class XpuSmi implements Telemetry {
    /** Utilisation, power and memory used, by xpu-smi's numbers. */
    private static final String METRICS = "0,1,18";

    private final String program;
    private final List<Card> cards;

    XpuSmi(Optional<Path> program) {
        this.program = program.map(Path::toString).orElse("");
        cards = program.isEmpty() ? List.of() : discover();
    }

    @Override
    public String device() {
        return cards.isEmpty() ? "cpu" : "xpu";
    }

    @Override
    public List<Card> cards() {
        return cards;
    }

    @Override
    public List<Card> visible() {
        return Telemetry.named(cards, System.getenv("ZE_AFFINITY_MASK"));
    }

    @Override
    public Optional<Set<Long>> processes(Card card) {
        return Optional.empty();
    }

    @Override
    public Reader read(List<Card> chosen) {
        String ids = chosen.stream().map(card -> "" + card.index()).collect(joining(","));
        try {
            return new Dump(Child.start(new ProcessBuilder(program, "dump", "-d", ids, "-m", METRICS, "-i", "1")
                    .redirectErrorStream(true)));
        } catch (IOException e) {
            throw Failure.run("cannot run xpu-smi: %s", Failure.cause(e));
        }
    }

    private List<Card> discover() {
        try {
            return Source.of(
                            "xpu-smi",
                            Programs.run(30, program, "discovery", "-j").out())
                    .json()
                    .get("device_list")
                    .list()
                    .stream()
                    .map(device -> new Card(
                            device.get("device_id").integer(),
                            device.get("uuid").textOr(""),
                            device.get("device_name").text()))
                    .toList();
        } catch (Failure e) {
            return List.of();
        }
    }

    /** Follows the lines "time, device, utilisation, power, MiB", in which a value may be blank or N/A. */
    private static final class Dump implements Reader {
        private static final double STALE_S = 3;

        private record Line(double atS, Map<Signal, Double> values) {}

        private final Map<String, Line> lines = new ConcurrentHashMap<>();
        private final Child child;

        Dump(Child child) {
            this.child = child;
            // When the stream closes this ends, and the readings go stale.
            CompletableFuture<?> _ = CompletableFuture.runAsync(
                    () -> child.process().inputReader(UTF_8).lines().forEach(this::add),
                    Thread.ofPlatform().daemon()::start);
        }

        @Override
        public double intervalS() {
            return 1;
        }

        @Override
        public Map<Signal, Double> latest(Card card) {
            Line line = lines.get("" + card.index());
            return line == null || Clock.now() - line.atS() > STALE_S ? Map.of() : line.values();
        }

        @Override
        public void close() {
            child.close();
        }

        private void add(String line) {
            String[] fields = line.strip().split("\\s*,\\s*", -1);
            List<Signal> signals = List.of(Signal.UTILISATION_PCT, Signal.POWER_W, Signal.MEMORY_GIB);
            Map<Signal, Double> values = new EnumMap<>(Signal.class);
            for (int i = 0; i < signals.size() && i + 2 < fields.length; i++) {
                if (fields[i + 2].matches("\\d+(\\.\\d+)?")) {
                    values.put(
                            signals.get(i),
                            Double.parseDouble(fields[i + 2]) / (signals.get(i) == Signal.MEMORY_GIB ? 1024 : 1));
                }
            }
            if (!values.isEmpty()) {
                lines.put(fields[1], new Line(Clock.now(), values));
            }
        }
    }
}
