package repro.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import repro.base.Child;
import repro.base.Failure;
import repro.result.Signal;

/** Intel's cards, through the xpu-smi program. */
record XpuSmi(String program, List<Card> cards) implements Telemetry {
    static final List<String> MASKS = List.of("ZE_AFFINITY_MASK");

    static Telemetry load(Optional<Path> program) throws Discovery.Unavailable {
        if (program.isEmpty()) {
            throw new Discovery.Unavailable(
                    false, "xpu-smi is not on the PATH. Install it from Intel's XPU Manager (package xpu-smi).");
        }
        String problem = "it lists no card";
        try {
            List<Card> cards =
                    ToolReader.json(program.get().toString(), "discovery", "-j")
                            .get("device_list")
                            .listOrEmpty()
                            .stream()
                            .map(device -> new Card(
                                    device.get("device_id").integer(),
                                    device.get("uuid").textOr(""),
                                    device.get("device_name").text()))
                            .toList();
            if (!cards.isEmpty()) {
                return new XpuSmi(program.get().toString(), cards);
            }
        } catch (Failure e) {
            problem = String.valueOf(e.getMessage());
        }
        throw new Discovery.Unavailable(
                false,
                "'xpu-smi discovery' failed (%s). Join the render group, or give the container /dev/dri.",
                problem);
    }

    @Override
    public String device() {
        return "xpu";
    }

    @Override
    public List<String> maskVariables() {
        return MASKS;
    }

    @Override
    public Telemetry.Reader read() {
        return new Dump(this);
    }

    /** Follows the lines "time, device, utilisation, power, MiB", in which a value may be blank or N/A. */
    private static final class Dump extends ToolReader {
        private static final List<Signal> COLUMNS = List.of(Signal.UTILISATION_PCT, Signal.POWER_W, Signal.MEMORY_GIB);

        private @Nullable Child child;

        Dump(XpuSmi tool) {
            super(tool.cards().size());
            try {
                // Releases 1.3 and 2.0 share only this spelling: 2.0 has no -m or -i, and takes one card or all (-1).
                Child started =
                        Child.start(new ProcessBuilder(tool.program(), "dump", "--device", "-1", "--metrics", "0,1,18")
                                .redirectErrorStream(true));
                child = started;
                Thread.ofPlatform().daemon().start(() -> follow(started.process()));
            } catch (IOException e) {
                complain(Failure.cause(e));
                fail();
            }
        }

        @Override
        public double intervalS() {
            return 1;
        }

        @Override
        public String remedy(Card card) {
            return said("xpu-smi")
                    + "Try 'xpu-smi dump --device -1 --metrics 0,1,18'. On many systems it shows utilisation only to root.";
        }

        @Override
        public void close() {
            if (child != null) {
                child.close();
            }
        }

        private void follow(Process process) {
            try {
                process.inputReader(UTF_8).lines().forEach(this::add);
            } catch (UncheckedIOException e) {
                complain(Failure.cause(e));
            }
            fail();
        }

        private void add(String line) {
            String[] fields = line.strip().split("\\s*,\\s*", -1);
            if (fields.length < COLUMNS.size() + 2 || !fields[1].matches("\\d{1,4}")) {
                if (!line.isBlank() && !line.contains("DeviceId")) {
                    complain(line.strip());
                }
                return;
            }
            Map<Signal, Double> values = new EnumMap<>(Signal.class);
            for (int i = 0; i < COLUMNS.size(); i++) {
                if (fields[i + 2].matches("\\d+(\\.\\d+)?")) {
                    Signal signal = COLUMNS.get(i);
                    values.put(signal, Double.parseDouble(fields[i + 2]) / (signal == Signal.MEMORY_GIB ? 1024 : 1));
                }
            }
            put(Integer.parseInt(fields[1]), values);
        }
    }
}
