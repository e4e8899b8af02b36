package repro.runner;

import java.util.List;
import java.util.Optional;
import repro.gpu.Card;
import repro.gpu.CpuMemory;
import repro.gpu.Cuda;
import repro.gpu.Telemetry;
import repro.limit.facts.Device;
import repro.limit.facts.Devices;
import repro.limit.facts.Found;

/** This machine as a device that a limit can be worked out for. */
public final class ThisMachine {
    private ThisMachine() {}

    /** Its cards, with their bandwidth measured if they are NVIDIA's; else Apple's chip; else its processor. */
    public static Found<Device> device(Telemetry telemetry) {
        List<Card> cards = telemetry.visible();
        if (cards.isEmpty()) {
            return Devices.find(Machine.CPU, 1)
                    .filter(found -> found.value().family().equals("apple"))
                    .map(found -> new Found<>(found.value().withMemory(Machine.memoryGib()), true, found.remark()))
                    .orElseGet(ThisMachine::processor);
        }
        String name = Card.describe(cards);
        double measured = Cuda.total(Cuda.bandwidthsIfPossible(telemetry), cards);
        Optional<Found<Device>> listed = Devices.find(name, 1);
        if (measured > 0) {
            Device device = listed.map(Found::value).orElse(Device.named(name, "nvidia"));
            return Found.exactly(device.withBandwidth(measured, Device.MEASURED));
        }
        return listed.orElseGet(() -> new Found<>(
                processor().value(),
                true,
                "Nothing is known of its " + name + ", so this is for its processor. --bandwidth gives a card's."));
    }

    public static Found<Device> processor() {
        return Found.exactly(Device.named(Machine.CPU, "cpu")
                .withMemory(Machine.memoryGib())
                .withBandwidth(CpuMemory.bandwidthGbS(), Device.MEASURED));
    }
}
