package repro.cli;

import java.io.File;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import repro.base.Failure;
import repro.base.Fmt;
import repro.limit.Known;
import repro.limit.Rigs;
import repro.limit.facts.Device;
import repro.limit.facts.Devices;
import repro.limit.facts.Found;
import repro.limit.facts.ModelFiles;
import repro.limit.facts.ModelShape;
import repro.limit.facts.ModelShapes;
import repro.limit.facts.Precision;
import repro.result.Hardware;
import repro.result.Setup;

/** The options that say what ran on what, for the physical limit. */
final class FactOptions {
    private static final String NO_DEVICES =
            "(?is)\\s*(0+|-\\s*\\d+|\\d*\\.\\d+)\\s*[x×* ].*|.*[\\d ][x×*]\\s*(0+|-\\d+)\\s*";

    @Option(
            names = "--hardware",
            paramLabel = "NAME",
            description = "The devices, such as 4090, \"2x H100 SXM\" or \"M4 Max\".")
    String hardware = "";

    @Option(
            names = "--model",
            paramLabel = "NAME",
            description = "The model's name, or its GGUF file, folder or config.json.")
    String model = "";

    @Option(
            names = "--precision",
            paramLabel = "NAME",
            description = "That of its weights, such as BF16, FP8, AWQ or Q4_K_M.")
    String precision = "";

    @Option(
            names = "--bandwidth",
            paramLabel = "GB/S",
            description = "One device's memory bandwidth, in place of the table's.")
    private @Nullable Double bandwidth;

    @Option(names = "--memory", paramLabel = "GB", description = "One device's memory.")
    private @Nullable Double memory;

    @Option(
            names = "--tflops",
            paramLabel = "N",
            description = "One device's peak rate at that precision, in trillions of operations a second.")
    private @Nullable Double tflops;

    @Option(names = "--params", paramLabel = "BILLIONS", description = "The model's weights, in place of the table's.")
    private @Nullable Double params;

    @Option(
            names = "--active-params",
            paramLabel = "BILLIONS",
            description = "Those of them that one token uses, if it has experts.")
    private @Nullable Double activeParams;

    boolean namesHardware() {
        return !hardware.isBlank() || bandwidth != null;
    }

    /** What the options say. {@code here} is this machine's device, where the user asks about that. */
    Known known(Optional<Found<Device>> here) {
        if (!precision.isBlank() && Precision.in(precision).isEmpty()) {
            throw Failure.input(
                    "unknown precision '%s'; give one such as BF16, FP8, NVFP4, AWQ, Q4_K_M, 4bit or 4.65bpw",
                    Fmt.line(precision));
        }
        Setup names = Setup.UNKNOWN
                .stated(Setup.GPU, Fmt.line(hardware))
                .stated(Setup.MODEL, Fmt.line(model))
                .stated(Setup.PRECISION, Fmt.line(precision));
        return new Known(names, device(here), shape());
    }

    /** Empty where the name alone finds it, since a file may add how many there were. */
    private Optional<Found<Device>> device(Optional<Found<Device>> here) {
        if (hardware.matches(NO_DEVICES)) {
            throw Failure.input(
                    "--hardware '%s': the number of devices must be a whole number above 0", Fmt.line(hardware));
        }
        Optional<Found<Device>> found = here.or(() -> Devices.find(Fmt.line(hardware), 1));
        if (found.isEmpty() && bandwidth == null && (!hardware.isBlank() || memory != null || tflops != null)) {
            throw Failure.input(
                    "%s",
                    hardware.isBlank()
                            ? "--memory and --tflops need --hardware or --bandwidth"
                            : Rigs.unknownDevice(hardware));
        }
        if (bandwidth == null && memory == null && tflops == null) {
            return here;
        }
        Hardware named = Hardware.named(hardware.isBlank() ? "this device" : Fmt.line(hardware));
        Found<Device> base = found.orElseGet(
                () -> Found.exactly(Device.named(named.device().value(), "").times(named.devices())));
        Device device = base.value();
        int count = device.count();
        if (bandwidth != null) {
            device = device.withBandwidth(count * positive("--bandwidth", bandwidth, 1e8), "given");
        }
        if (memory != null) {
            device = device.withMemory(count * positive("--memory", memory, 1e5));
        }
        if (tflops != null) {
            double all = count * positive("--tflops", tflops, 1e7);
            device = device.withTflops(all, all, all);
        }
        return Optional.of(new Found<>(device, base.sure(), base.remark()));
    }

    private Optional<Found<ModelShape>> shape() {
        if (params != null) {
            double all = positive("--params", params, 1e5);
            double active = activeParams == null ? Double.NaN : positive("--active-params", activeParams, all);
            String name = model.isBlank() ? "a model of " + Fmt.number(all) + " billion weights" : Fmt.line(model);
            ModelShape shape = ModelShapes.ofSize(name, 1e9 * all, 1e9 * active);
            return Optional.of(new Found<>(
                    shape, true, "For its layers and its cache, the model is taken to be " + shape.source() + "."));
        }
        if (activeParams != null) {
            throw Failure.input("--active-params needs --params too");
        }
        if (model.isBlank()) {
            return Optional.empty();
        }
        Optional<Found<ModelShape>> own = ModelFiles.read(model).map(Found::exactly);
        if (own.isEmpty() && ModelShapes.find(Fmt.line(model), Double.NaN).isEmpty()) {
            throw Failure.input(
                    "%s",
                    new File(model).exists()
                            ? Fmt.line(model)
                                    + " has no config.json whose layers repro can count; give the model's name, or --params and --active-params"
                            : Rigs.unknownModel(model));
        }
        return own;
    }

    private static double positive(String flag, double value, double most) {
        if (!(value >= 1e-3 && value <= most)) {
            throw Failure.input("%s must be from 0.001 to %s", flag, Fmt.number(most));
        }
        return value;
    }
}
