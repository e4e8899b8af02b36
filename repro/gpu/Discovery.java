package repro.gpu;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import repro.base.Env;
import repro.base.Fmt;
import repro.base.Programs;

/** Finds this machine's GPUs: through each vendor's tool, and failing that on the PCI bus. */
final class Discovery {
    /** A vendor's tool cannot list any card. The message says why, and the remedy. */
    static final class Unavailable extends Exception {
        private static final long serialVersionUID = 1;

        /** Whether the failure itself shows that there is a card, as when its driver refuses us. */
        final boolean showsCard;

        Unavailable(boolean showsCard, String format, Object... values) {
            super(Fmt.of(format, values));
            this.showsCard = showsCard;
        }
    }

    private static final Telemetry NO_GPU = new Unsampled("cpu", List.of(), List.of(), Optional.empty());

    private Discovery() {}

    /** The first vendor whose cards can be sampled; else the first that has a card at all. */
    static Telemetry any() {
        Optional<Telemetry> unsampled = Optional.empty();
        for (String device : List.of("cuda", "rocm", "xpu")) {
            Telemetry telemetry = of(device);
            if (telemetry.obstacle().isEmpty()) {
                return telemetry;
            }
            if (unsampled.isEmpty() && !telemetry.cards().isEmpty()) {
                unsampled = Optional.of(telemetry);
            }
        }
        return unsampled.orElse(appleSilicon() ? apple() : NO_GPU);
    }

    /** One vendor's cards. If they cannot be sampled, or there are none, the result has an obstacle. */
    static Telemetry of(String device) {
        try {
            return switch (device) {
                case "cuda" ->
                    Nvml.load(
                            Env.get("REPRO_NVML_LIBRARY").orElse(Programs.WINDOWS ? "nvml.dll" : "libnvidia-ml.so.1"));
                case "rocm" -> AmdSmi.load(Programs.find("amd-smi").or(() -> inRocm()));
                case "xpu" -> XpuSmi.load(Programs.find("xpu-smi"));
                default -> NO_GPU;
            };
        } catch (Unavailable e) {
            List<Card> cards = new PciBus(root()).cards(device);
            if (cards.isEmpty() && e.showsCard) {
                cards = List.of(new Card(0, "", "NVIDIA GPU"));
            }
            List<String> masks = switch (device) {
                case "cuda" -> Nvml.MASKS;
                case "rocm" -> AmdSmi.MASKS;
                default -> XpuSmi.MASKS;
            };
            return new Unsampled(
                    device,
                    cards,
                    masks,
                    Optional.of(Fmt.of(
                            "%s cannot be sampled: %s",
                            cards.isEmpty() ? "The " + device + " device" : Card.describe(cards), e.getMessage())));
        }
    }

    /** ROCm's packages do not always put their programs on the PATH. */
    private static Optional<Path> inRocm() {
        return Optional.of(root().resolve("opt/rocm/bin/amd-smi"))
                .filter(file -> file.toFile().canExecute());
    }

    /** Tests point this at a folder that describes another machine. */
    private static Path root() {
        return Path.of(Env.get("REPRO_HARDWARE_ROOT").orElse("/"));
    }

    private static boolean appleSilicon() {
        return System.getProperty("os.name").startsWith("Mac")
                && System.getProperty("os.arch").equals("aarch64");
    }

    /** llama.cpp and Ollama use Apple's GPU by themselves. vLLM does not, so its CPU recipe is the right one. */
    private static Telemetry apple() {
        return new Unsampled(
                "cpu",
                List.of(),
                List.of(),
                Optional.of("Apple's GPU cannot be sampled by repro. To watch it, run 'sudo powermetrics' alongside."));
    }

    /** Cards that we know of but cannot read, or no cards. */
    private record Unsampled(String device, List<Card> cards, List<String> maskVariables, Optional<String> obstacle)
            implements Telemetry {
        @Override
        public List<Card> visible(Map<String, String> environment) {
            // The bus gives no UUIDs and may number the cards otherwise than the driver, so only an empty mask is
            // clear.
            return maskVariables.stream().map(environment::get).anyMatch(mask -> "".equals(mask) || "-1".equals(mask))
                    ? List.of()
                    : cards;
        }

        @Override
        public Reader read() {
            throw new IllegalStateException("these cards cannot be sampled");
        }
    }
}
