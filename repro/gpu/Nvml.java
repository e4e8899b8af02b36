package repro.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.io.Reader;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** NVIDIA's management library, through the foreign-function API. Any call that fails gives an absent value. */
@SuppressWarnings("restricted")
final class Nvml implements Telemetry, Telemetry.Reader {
    private static final int CLOCK_SM = 1;
    private static final int CLOCK_MEMORY = 2;
    private static final int TEXT_BYTES = 96;
    private static final int MOST_PROCESSES = 1024;
    /** The size of nvmlProcessInfo_t, whose first field is the process id. */
    private static final int PROCESS_BYTES = 24;

    private final SymbolLookup library;
    private final Map<String, Optional<MethodHandle>> functions = new HashMap<>();
    private final Map<Card, MemorySegment> handles = new LinkedHashMap<>();
    private final MemorySegment out = Arena.ofAuto().allocate(MOST_PROCESSES * PROCESS_BYTES, 8);
    private final MemorySegment count = Arena.ofAuto().allocate(JAVA_INT);

    private Nvml(SymbolLookup library) {
        this.library = library;
    }

    /** Empty without the library, a driver or a card. */
    static Optional<Telemetry> load(String name) {
        Nvml nvml;
        try {
            nvml = new Nvml(SymbolLookup.libraryLookup(name, Arena.global()));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
        if (nvml.call("nvmlInit_v2") && nvml.call("nvmlDeviceGetCount_v2", nvml.count)) {
            IntStream.range(0, nvml.count.get(JAVA_INT, 0)).forEach(nvml::open);
        }
        return nvml.handles.isEmpty() ? Optional.empty() : Optional.of(nvml);
    }

    @Override
    public String device() {
        return "cuda";
    }

    @Override
    public List<Card> cards() {
        return List.copyOf(handles.keySet());
    }

    @Override
    public List<Card> visible() {
        return Telemetry.named(cards(), System.getenv("CUDA_VISIBLE_DEVICES"));
    }

    @Override
    public synchronized Optional<Set<Long>> processes(Card card) {
        count.set(JAVA_INT, 0, MOST_PROCESSES);
        if (!call("nvmlDeviceGetComputeRunningProcesses_v3", handle(card), count, out)) {
            return Optional.empty();
        }
        return Optional.of(LongStream.range(0, count.get(JAVA_INT, 0))
                .mapToObj(i -> unsigned(i * PROCESS_BYTES))
                .collect(Collectors.toSet()));
    }

    @Override
    public Reader read(List<Card> cards) {
        return this;
    }

    @Override
    public double intervalS() {
        return 0.1;
    }

    @Override
    public synchronized Map<Signal, Double> latest(Card card) {
        MemorySegment device = handle(card);
        Map<Signal, Double> values = new EnumMap<>(Signal.class);
        if (call("nvmlDeviceGetUtilizationRates", device, out)) {
            values.put(Signal.UTILISATION_PCT, (double) unsigned(0));
        }
        if (call("nvmlDeviceGetPowerUsage", device, out)) {
            values.put(Signal.POWER_W, unsigned(0) / 1e3);
        }
        if (call("nvmlDeviceGetMemoryInfo", device, out)) {
            // Total, free, used.
            values.put(Signal.MEMORY_GIB, out.get(JAVA_LONG, 16) / 0x1p30);
        }
        if (call("nvmlDeviceGetClockInfo", device, CLOCK_SM, out)) {
            values.put(Signal.SM_CLOCK_MHZ, (double) unsigned(0));
        }
        if (call("nvmlDeviceGetClockInfo", device, CLOCK_MEMORY, out)) {
            values.put(Signal.MEMORY_CLOCK_MHZ, (double) unsigned(0));
        }
        // Newer drivers have the first name, older ones the second.
        if (call("nvmlDeviceGetCurrentClocksEventReasons", device, out)
                || call("nvmlDeviceGetCurrentClocksThrottleReasons", device, out)) {
            values.put(Signal.THROTTLE_REASONS, (double) out.get(JAVA_LONG, 0));
        }
        if (call("nvmlDeviceGetTotalEnergyConsumption", device, out)) {
            values.put(Signal.ENERGY_J, out.get(JAVA_LONG, 0) / 1e3);
        }
        return values;
    }

    private void open(int index) {
        if (call("nvmlDeviceGetHandleByIndex_v2", index, out)) {
            MemorySegment device = out.get(ADDRESS, 0);
            handles.put(new Card(index, text("nvmlDeviceGetUUID", device), text("nvmlDeviceGetName", device)), device);
        }
    }

    private MemorySegment handle(Card card) {
        return requireNonNull(handles.get(card));
    }

    private String text(String function, MemorySegment device) {
        return call(function, device, out, TEXT_BYTES) ? out.getString(0) : "unknown";
    }

    private long unsigned(long offset) {
        return Integer.toUnsignedLong(out.get(JAVA_INT, offset));
    }

    /** Every function takes ints and pointers, and returns 0 for success. */
    private boolean call(String name, Object... arguments) {
        Optional<MethodHandle> function = functions.computeIfAbsent(
                name,
                _ -> library.find(name).map(address -> {
                    MemoryLayout[] layouts = Arrays.stream(arguments)
                            .map(a -> a instanceof Integer ? JAVA_INT : ADDRESS)
                            .toArray(MemoryLayout[]::new);
                    return Linker.nativeLinker().downcallHandle(address, FunctionDescriptor.of(JAVA_INT, layouts));
                }));
        try {
            return function.isPresent() && (int) function.get().invokeWithArguments(arguments) == 0;
        } catch (Throwable e) {
            throw new IllegalStateException(name, e);
        }
    }
}
