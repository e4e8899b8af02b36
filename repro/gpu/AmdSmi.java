package repro.gpu;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Node;
import repro.result.Signal;

/** AMD's cards, through the amd-smi program of ROCm 6.2 or later. */
record AmdSmi(String program, List<Card> cards) implements Telemetry {
    /** The runtime applies the first, and HIP then applies one of the others to the cards that are left. */
    static final List<String> MASKS = List.of("ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES");

    static Telemetry load(Optional<Path> found) throws Discovery.Unavailable {
        if (found.isEmpty()) {
            throw new Discovery.Unavailable(
                    false, "amd-smi is not on the PATH. Install it from ROCm (package amd-smi-lib).");
        }
        String program = found.get().toString();
        String problem = "it lists no card";
        try {
            Map<Integer, String> uuids = new HashMap<>();
            rows(program, "list", "--json")
                    .forEach(row ->
                            uuids.put(row.get("gpu").integer(), row.get("uuid").textOr("")));
            List<Card> cards = rows(program, "static", "--asic", "--json").stream()
                    .map(row -> card(row, uuids))
                    .toList();
            if (!cards.isEmpty()) {
                return new AmdSmi(program, cards);
            }
        } catch (Failure e) {
            problem = String.valueOf(e.getMessage());
        }
        throw new Discovery.Unavailable(
                false,
                "amd-smi failed (%s). Join the render and video groups, or give the container /dev/kfd and /dev/dri.",
                problem);
    }

    @Override
    public String device() {
        return "rocm";
    }

    @Override
    public List<String> maskVariables() {
        return MASKS;
    }

    /** HIP reads CUDA_VISIBLE_DEVICES only if its own variable is unset. */
    @Override
    public List<Card> visible(Map<String, String> environment) {
        Map<String, String> effective = new HashMap<>(environment);
        if (effective.containsKey("HIP_VISIBLE_DEVICES")) {
            effective.remove("CUDA_VISIBLE_DEVICES");
        }
        return Telemetry.super.visible(effective);
    }

    @Override
    public Telemetry.Reader read() {
        return new Polling(this);
    }

    private static Card card(Node row, Map<Integer, String> uuids) {
        int index = row.get("gpu").integer();
        String name = row.json().at("/asic/market_name").asText("N/A");
        return new Card(index, uuids.getOrDefault(index, ""), name.equals("N/A") ? "AMD GPU" : name);
    }

    /** One object for each card. ROCm 6 prints the list itself, and ROCm 7 puts it under "gpu_data". */
    private static List<Node> rows(String... command) {
        Node json = ToolReader.json(command);
        return (json.json().isArray() ? json : json.get("gpu_data"))
                .list().stream().filter(row -> row.json().has("gpu")).toList();
    }

    /** Runs the program anew for each reading, because its watch mode prints no JSON in some releases. */
    private static final class Polling extends ToolReader {
        private static final Map<Signal, String> PLACES = Map.of(
                Signal.UTILISATION_PCT, "/usage/gfx_activity/value",
                Signal.POWER_W, "/power/socket_power/value",
                Signal.MEMORY_GIB, "/mem_usage/used_vram/value");

        private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().daemon().factory());

        Polling(AmdSmi tool) {
            super(tool.cards().size());
            Future<?> _ = timer.scheduleAtFixedRate(
                    () -> poll(tool.program()), 0, Clock.nanos(intervalS()), TimeUnit.NANOSECONDS);
        }

        /** Each reading starts a Python program, so a quicker pace would take a core from the stopwatch. */
        @Override
        public double intervalS() {
            return 2;
        }

        @Override
        public String remedy(Card card) {
            return said("amd-smi")
                    + "Try 'amd-smi metric --usage --power'. It shows neither in most virtual machines, or for a partition other than the first.";
        }

        @Override
        public void close() {
            timer.shutdownNow();
            timer.close();
        }

        private void poll(String program) {
            try {
                for (Node row : rows(program, "metric", "--usage", "--power", "--mem-usage", "--json")) {
                    Map<Signal, Double> values = new EnumMap<>(Signal.class);
                    PLACES.forEach((signal, place) -> {
                        JsonNode value = row.json().at(place);
                        if (value.isNumber()) {
                            // What amd-smi calls MB is MiB.
                            values.put(signal, value.asDouble() / (signal == Signal.MEMORY_GIB ? 1024 : 1));
                        }
                    });
                    put(row.get("gpu").integer(), values);
                }
            } catch (Failure e) {
                complain(String.valueOf(e.getMessage()));
                fail();
            }
        }
    }
}
