package repro.gpu;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The GPUs that Linux itself shows, with no tool from their vendor. Graphics built into a processor are left out, since
 * a laptop that has only those runs its engines on the CPU.
 */
record PciBus(Path root) {
    /** Where Intel's built-in graphics always are. */
    private static final String INTEL_BUILT_IN = "0000:00:02.0";
    /** AMD's built-in graphics set aside at most this much memory by default. */
    private static final long MOST_BUILT_IN_BYTES = 4L << 30;

    /** The cards of one device. They are named as drivers name a card that they do not know: by its PCI id. */
    List<Card> cards(String device) {
        List<String> names = list("sys/bus/pci/devices")
                .filter(slot -> isGpuOf(device, slot))
                .map(slot -> vendor(device) + " [" + read(slot, "device") + "]")
                .toList();
        if (names.isEmpty() && device.equals("cuda")) {
            // A sandboxed container shows no bus, only the device files.
            names = list("dev")
                    .filter(file -> file.getFileName().toString().matches("nvidia\\d+"))
                    .map(_ -> vendor(device))
                    .toList();
        }
        List<String> found = names;
        return IntStream.range(0, found.size())
                .mapToObj(i -> new Card(i, "", found.get(i)))
                .toList();
    }

    private static boolean isGpuOf(String device, Path slot) {
        // PCI class 0x03 is a display controller. 0x12, an accelerator, is what AMD's Instinct cards call themselves.
        String kind = read(slot, "class");
        String vendor = read(slot, "vendor");
        return switch (device) {
            case "cuda" -> vendor.equals("0x10de") && kind.startsWith("0x03");
            case "xpu" -> vendor.equals("0x8086") && kind.startsWith("0x03") && !slot.endsWith(INTEL_BUILT_IN);
            default -> {
                String memory = read(slot, "mem_info_vram_total");
                yield vendor.equals("0x1002")
                        && (kind.startsWith("0x12")
                                || (memory.matches("\\d{1,18}") && Long.parseLong(memory) > MOST_BUILT_IN_BYTES));
            }
        };
    }

    private static String vendor(String device) {
        return switch (device) {
            case "cuda" -> "NVIDIA GPU";
            case "xpu" -> "Intel(R) Graphics";
            default -> "AMD GPU";
        };
    }

    private Stream<Path> list(String folder) {
        return Stream.of(requireNonNullElse(root.resolve(folder).toFile().listFiles(), new File[0]))
                .map(File::toPath)
                .sorted();
    }

    private static String read(Path slot, String name) {
        try {
            return Files.readString(slot.resolve(name)).strip();
        } catch (IOException e) {
            return "";
        }
    }
}
