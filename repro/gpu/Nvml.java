package repro.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import repro.result.Signal;

/** NVIDIA's management library, through the foreign-function API. Any call that fails gives an absent value. */
@SuppressWarnings("restricted")
final class Nvml implements Telemetry, Telemetry.Reader {
    static final List<String> MASKS = List.of("CUDA_VISIBLE_DEVICES");

    // These constants and sizes are those of nvml.h. tests/fixtures/nvml.c is compiled against that header.
    private static final int NO_PERMISSION = 4;
    private static final int DRIVER_NOT_LOADED = 9;
    private static final int FUNCTION_NOT_FOUND = 13;
    private static final int VERSION_MISMATCH = 18;
    private static final long VALUE_NOT_AVAILABLE = -1;
    private static final int CLOCK_SM = 1;
    private static final int CLOCK_MEMORY = 2;
    private static final int TEXT_BYTES = 96;
    private static final int MOST_PROCESSES = 1024;
    /** The size of nvmlProcessInfo_t, which starts with the process id and the memory that it uses. */
    private static final int PROCESS_BYTES = 24;

    private final SymbolLookup library;
    private final Map<String, Optional<MethodHandle>> functions = new HashMap<>();
    private final Map<Card, MemorySegment> handles = new HashMap<>();
    private final List<Card> cards = new ArrayList<>();
    private final List<Card> sliced = new ArrayList<>();
    private final MemorySegment out = Arena.ofAuto().allocate(MOST_PROCESSES * PROCESS_BYTES, 8);
    private final MemorySegment count = Arena.ofAuto().allocate(JAVA_INT);

    private Nvml(SymbolLookup library) {
        this.library = library;
    }

    static Telemetry load(String name) throws Discovery.Unavailable {
        Nvml nvml;
        try {
            nvml = new Nvml(SymbolLookup.libraryLookup(name, Arena.global()));
        } catch (IllegalArgumentException e) {
            throw new Discovery.Unavailable(
                    false,
                    "%s cannot be loaded. Install NVIDIA's driver; start a container with --gpus all and NVIDIA_DRIVER_CAPABILITIES=compute,utility.",
                    name);
        }
        int status = nvml.status("nvmlInit_v2");
        if (status != 0) {
            throw refusal(status);
        }
        if (nvml.call("nvmlDeviceGetCount_v2", nvml.count)) {
            IntStream.range(0, nvml.count.get(JAVA_INT, 0)).forEach(nvml::open);
        }
        nvml.addUnlistedSlices(System.getenv().getOrDefault(MASKS.getFirst(), ""));
        if (nvml.cards.isEmpty()) {
            throw new Discovery.Unavailable(
                    false, "NVML lists no card that this process may use. Ask the container or the scheduler for one.");
        }
        return nvml;
    }

    private static Discovery.Unavailable refusal(int status) {
        return switch (status) {
            case NO_PERMISSION ->
                new Discovery.Unavailable(true, "NVML has no permission to open it. Get access to /dev/nvidia*.");
            case VERSION_MISMATCH ->
                new Discovery.Unavailable(
                        true,
                        "NVML and the loaded driver differ in version, as after an upgrade. Restart the machine.");
            case DRIVER_NOT_LOADED ->
                new Discovery.Unavailable(false, "NVIDIA's driver is not loaded. See what nvidia-smi says.");
            default -> new Discovery.Unavailable(false, "NVML failed with code %d. See what nvidia-smi says.", status);
        };
    }

    @Override
    public String device() {
        return "cuda";
    }

    @Override
    public List<Card> cards() {
        return List.copyOf(cards);
    }

    @Override
    public synchronized String driver() {
        return call("nvmlSystemGetDriverVersion", out, TEXT_BYTES) ? out.getString(0) : "unknown";
    }

    @Override
    public List<String> maskVariables() {
        return MASKS;
    }

    /** A mask may name a GPU that is cut into slices by that GPU's own UUID, which none of our cards has. */
    @Override
    public List<Card> visible(Map<String, String> environment) {
        String mask = environment.get(MASKS.getFirst());
        if (mask == null) {
            return cards();
        }
        String indices = Card.masked(sliced, mask, false).stream()
                .map(parent -> "," + parent.index())
                .collect(Collectors.joining());
        return Card.masked(cards, mask + indices, false);
    }

    @Override
    public Optional<Set<Long>> processes(Card card) {
        return memoryByProcess(card).map(Map::keySet);
    }

    /** Under Windows' display driver, NVML lists every program that has a window, and the memory of none. */
    @Override
    public Set<Long> computing(Card card) {
        return memoryByProcess(card).orElse(Map.of()).entrySet().stream()
                .filter(process -> process.getValue() != VALUE_NOT_AVAILABLE)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    @Override
    public Reader read() {
        return this;
    }

    @Override
    public String remedy(Card card) {
        return card.migSlice()
                ? "NVML measures these only for a whole GPU, which other slices share. Use a whole GPU if you need them."
                : "See whether nvidia-smi shows them; a virtual GPU often does not.";
    }

    @Override
    public double intervalS() {
        return 0.1;
    }

    @Override
    public synchronized Map<Signal, Double> latest(Card card) {
        MemorySegment device = handles.get(card);
        Map<Signal, Double> values = new EnumMap<>(Signal.class);
        if (device == null) {
            return values;
        }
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

    private synchronized Optional<Map<Long, Long>> memoryByProcess(Card card) {
        MemorySegment device = handles.get(card);
        count.set(JAVA_INT, 0, MOST_PROCESSES);
        if (device == null || !call("nvmlDeviceGetComputeRunningProcesses_v3", device, count, out)) {
            return Optional.empty();
        }
        Map<Long, Long> bytes = new HashMap<>();
        for (long i = 0; i < count.get(JAVA_INT, 0); i++) {
            bytes.put(unsigned(i * PROCESS_BYTES), out.get(JAVA_LONG, i * PROCESS_BYTES + 8));
        }
        return Optional.of(bytes);
    }

    /** Adds a GPU, or in its place the MIG slices that it is cut into. */
    private void open(int index) {
        if (!call("nvmlDeviceGetHandleByIndex_v2", index, out)) {
            return;
        }
        MemorySegment device = out.get(ADDRESS, 0);
        Card whole = new Card(index, text("nvmlDeviceGetUUID", device), text("nvmlDeviceGetName", device));
        int before = cards.size();
        int slots = call("nvmlDeviceGetMaxMigDeviceCount", device, out) ? out.get(JAVA_INT, 0) : 0;
        for (int slot = 0; slot < slots; slot++) {
            if (call("nvmlDeviceGetMigDeviceHandleByIndex", device, slot, out)) {
                MemorySegment slice = out.get(ADDRESS, 0);
                String name = text("nvmlDeviceGetName", slice);
                // A slice must never pass for the whole GPU that a record used.
                add(
                        new Card(
                                index,
                                text("nvmlDeviceGetUUID", slice),
                                name.contains("MIG") ? name : whole.name() + " MIG slice"),
                        slice);
            }
        }
        if (cards.size() == before) {
            add(whole, device);
        } else {
            sliced.add(whole);
        }
    }

    private void add(Card card, MemorySegment device) {
        cards.add(card);
        handles.put(card, device);
    }

    /** A job may be given a slice that NVML does not let it list. It is still there to compute on. */
    private void addUnlistedSlices(String mask) {
        Pattern.compile("MIG-[^,\\s]+")
                .matcher(mask)
                .results()
                .map(MatchResult::group)
                .filter(uuid -> cards.stream().noneMatch(card -> card.answersTo(uuid)))
                .forEach(uuid -> cards.add(new Card(cards.size(), uuid, "NVIDIA MIG slice")));
    }

    private String text(String function, MemorySegment device) {
        return call(function, device, out, TEXT_BYTES) ? out.getString(0) : "unknown";
    }

    private long unsigned(long offset) {
        return Integer.toUnsignedLong(out.get(JAVA_INT, offset));
    }

    private boolean call(String name, Object... arguments) {
        return status(name, arguments) == 0;
    }

    /** Every function takes ints and pointers, and returns 0 for success. */
    private int status(String name, Object... arguments) {
        Optional<MethodHandle> function = functions.computeIfAbsent(
                name,
                _ -> library.find(name).map(address -> {
                    MemoryLayout[] layouts = Arrays.stream(arguments)
                            .map(a -> a instanceof Integer ? JAVA_INT : ADDRESS)
                            .toArray(MemoryLayout[]::new);
                    return Linker.nativeLinker().downcallHandle(address, FunctionDescriptor.of(JAVA_INT, layouts));
                }));
        try {
            return function.isPresent() ? (int) function.get().invokeWithArguments(arguments) : FUNCTION_NOT_FOUND;
        } catch (Throwable e) {
            throw new IllegalStateException(name, e);
        }
    }
}
