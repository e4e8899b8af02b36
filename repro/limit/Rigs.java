package repro.limit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.base.Fmt;
import repro.limit.facts.Device;
import repro.limit.facts.Devices;
import repro.limit.facts.Found;
import repro.limit.facts.ModelShape;
import repro.limit.facts.ModelShapes;
import repro.limit.facts.Precision;
import repro.result.Fact;
import repro.result.Hardware;
import repro.result.Setup;

/** Looks up the facts of a set-up, and says what is missing if it cannot. */
public final class Rigs {
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,6})?) ?([MGB])(iB)?");

    private final Setup setup;
    private final Known known;
    private final Arrangement arrangement;
    private final Optional<Found<Device>> device;
    private final Optional<Found<ModelShape>> model;
    private final Optional<Rig> rig;

    public Rigs(Setup setup, Known known) {
        this.setup = setup;
        this.known = known;
        arrangement = new Arrangement(setup);
        device = known.device().or(this::device);
        model = known.model().or(this::model);
        rig = device.flatMap(found -> model.map(shape -> rig(found, shape)));
    }

    public Optional<Rig> rig() {
        return rig;
    }

    /** Why there is no rig, and the flags that would give one, as the end of a sentence. */
    public String missing() {
        List<String> causes = new ArrayList<>();
        if (device.isEmpty()) {
            causes.add(whyNoDevice());
        }
        if (model.isEmpty()) {
            String name = setup.model().name().value();
            causes.add(name.isEmpty() ? "the model is not stated (give --model NAME)" : unknownModel(name));
        }
        return String.join(", and ", causes);
    }

    public static String unknownDevice(String name) {
        return Fmt.of(
                "the hardware '%s' is not known (the nearest are %s; give --hardware NAME, or its facts with --bandwidth, --memory and --tflops)",
                Fmt.line(name), Fmt.list(Devices.nearest(name)));
    }

    public static String unknownModel(String name) {
        return Fmt.of(
                "the model '%s' is not known and names no size (the nearest are %s; give --model with a name, a config.json or a GGUF file, or its size with --params and --active-params)",
                Fmt.line(name), Fmt.list(ModelShapes.nearest(name)));
    }

    private String whyNoDevice() {
        Hardware hardware = setup.hardware();
        if (hardware.name().isEmpty()) {
            return "the hardware is not stated (give --hardware NAME)";
        }
        if (arrangement.onProcessor()) {
            return "it ran on the processor (give --bandwidth GB/S for its memory)";
        }
        return hardware.onCpu()
                ? "only a processor is named (give --bandwidth GB/S for its memory, or --hardware NAME for a card)"
                : unknownDevice(hardware.name());
    }

    private Rig rig(Found<Device> found, Found<ModelShape> shape) {
        Hardware hardware = setup.hardware();
        return new Rig(
                found,
                shape,
                precision(shape.value()),
                arrangement.cacheBits(),
                arrangement.byLayers(),
                arrangement.offload(shape.value().layers()),
                arrangement.speculation(),
                hardware.device().basis() == Fact.Basis.INFERRED
                        && hardware.count() == 0
                        && found.value().count() == 1,
                isUnlisted(shape, ModelShapes.find(setup.model().name().value(), Double.NaN))
                        || isUnlisted(found, Devices.find(hardware.name(), 1)));
    }

    /** Whether a doubt lies in the name itself, and not only in how the name is known. */
    private static <T> boolean isUnlisted(Found<T> used, Optional<Found<T>> byName) {
        return !used.sure() && byName.filter(Found::sure).isEmpty();
    }

    private Optional<Found<Device>> device() {
        Hardware hardware = setup.hardware();
        Fact fact = hardware.onCpu() ? hardware.cpu() : hardware.device();
        boolean whole = !hardware.mixed() && !arrangement.remote() && fact.basis() != Fact.Basis.ASSUMED;
        // Beside most processors, the work may have been done by a card that is not named.
        boolean noCard = !hardware.device().known() || arrangement.onProcessor();
        return Devices.find(hardware.name(), arrangement.devices())
                .filter(found -> !noCard || found.value().family().matches("apple|cpu"))
                .map(found -> whole ? found : new Found<>(found.value(), false, found.remark()));
    }

    /** llama-bench's name for a model gives only its family, so its file's name is tried too. */
    private Optional<Found<ModelShape>> model() {
        Fact name = setup.model().name();
        double parameters = amount(Setup.PARAMETERS);
        double bytes = amount(Setup.MODEL_SIZE);
        return ModelShapes.find(setup.value("model file"), parameters)
                .filter(found -> found.sure() && found.remark().isEmpty())
                .or(() -> ModelShapes.find(name.value(), parameters))
                .map(found -> new Found<>(
                        bytes > 0 && parameters > 0
                                ? found.value()
                                        .with(
                                                found.value().name(),
                                                bytes * found.value().parameters() / parameters)
                                : found.value(),
                        found.sure() && name.certain(),
                        found.remark()));
    }

    /** A precision that the user names outranks a file's size. */
    private Found<Precision> precision(ModelShape shape) {
        return Precisions.of(
                setup.model(),
                arrangement.quantisation(),
                known.names().model().precision().known() ? shape.with(shape.name(), 0) : shape);
    }

    private double amount(String label) {
        Matcher amount = AMOUNT.matcher(setup.value(label));
        if (!amount.matches()) {
            return Double.NaN;
        }
        return Double.parseDouble(amount.group(1))
                * Math.pow(
                        amount.group(3) == null ? 1000 : 1024, amount.group(2).equals("M") ? 2 : 3);
    }
}
