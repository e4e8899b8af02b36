package repro.limit.facts;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.base.Fmt;
import repro.base.Spelling;
import repro.result.Hardware;

/** Finds devices in data/limit/devices.csv by their names as people write them. */
public final class Devices {
    /** The longest of a row's keys that a name holds picks the chip. Its variant and its memory then pick among the chip's rows. */
    private record Row(Device device, List<String> keys, List<String> variant) {}

    private static final List<Row> ROWS = FactTable.read("devices").stream()
            .map(line -> new Row(
                    new Device(
                            line.text("name"),
                            line.text("family"),
                            1,
                            line.number("memory_gb"),
                            line.number("bandwidth_gb_s"),
                            line.number("tflops_16"),
                            line.number("tflops_8"),
                            line.number("tflops_4"),
                            line.text("source")),
                    line.list("keys").stream().map(FactTable::words).toList(),
                    line.list("variant").stream().map(FactTable::words).toList()))
            .toList();

    private static final String LAPTOP = " laptop ";
    private static final Pattern BETWEEN_DEVICES = Pattern.compile("(?i)[,;&/]|(?<!max)\\+| and | with ");
    private static final Pattern MEMORY = Pattern.compile("(?i)(?<![\\p{L}\\d.])(\\d{1,4}) ?(gi?b|g)(?![\\p{L}\\d])");

    /** After a key, these make it another chip, which the table does not have. */
    private static final Pattern OTHER_CHIP = Pattern.compile("(ti|super|xtx?|gre|ultra|max|pro|plus|[dgx]) ");

    private static final Pattern NODE =
            Pattern.compile(" (?:[dh]gx(?! spark| station)|(?:nvl|tp|v \\d [ep]) ([1-9]\\d?)) ");
    private static final Pattern OF_NVIDIA = Pattern.compile(" (nvidia|tesla|quadro) ");

    /** People put this much memory on one desktop card themselves. */
    private static final double MOST_ON_A_CARD_GIB = 48;

    private static final Pattern PROCESSOR = Pattern.compile(" (xeon|epyc|threadripper|ryzen [3579]|core i) ");

    /** Words that say nothing of how fast a device is or how many there are. Any other makes its reading a guess. */
    private static final Pattern FILLER = Pattern.compile(
            "(?<= )(nvidia|geforce|[rg]tx|rx|tesla|quadro|jetson|amd|radeon|instinct|ryzen|intel|arc|apple|google|tpu|raspberry|r|tm|ai|pro"
                    + "|gpus?|graphics|cards?|s|an?|the|ada|generation|blackwell|workstation|server|edition|max q|fe|founders|oc|data center"
                    + "|sxm( \\d)?|pcie|oam|nvl|nvlink|hbm( \\d( e)?)?|gddr \\d( x)?|3 e|vram|ram|unified|memory|\\d+ cores?|cpu|laptop"
                    + "|mac|macbook|studio|mini|air|asus|ascent|dgx spark|gb 10|strix halo|ai max( pro)?( 3\\d\\d)?|80[56]0 s|radv|gfx \\d+|navi \\d+) ");

    private Devices() {}

    /**
     * One device or several, as in "4090", "2x3090" or "RTX 4090 + RTX 3090".
     *
     * @param atLeast how many are known from elsewhere to have worked together
     */
    public static Optional<Found<Device>> find(String name, int atLeast) {
        Map<String, Long> parts = BETWEEN_DEVICES
                .splitAsStream(name)
                .map(String::strip)
                .filter(part -> !part.isEmpty())
                .collect(groupingBy(part -> part, LinkedHashMap::new, counting()));
        List<Found<Device>> found = new ArrayList<>();
        boolean whole = true;
        for (Map.Entry<String, Long> part : parts.entrySet()) {
            Hardware counted = Hardware.named(part.getKey());
            int count = Math.max(
                    counted.devices() * part.getValue().intValue() * inANode(counted), found.isEmpty() ? atLeast : 1);
            Optional<Found<Device>> one = one(counted.device().value(), count);
            one.ifPresent(it -> found.add(new Found<>(it.value().times(count), it.sure(), it.remark())));
            whole &= one.isPresent() || saysNothing(part.getKey());
        }
        boolean sure = whole && found.stream().allMatch(Found::sure);
        String remarks = found.stream().map(Found::remark).collect(joining(" "));
        return found.stream()
                .map(Found::value)
                .reduce(Device::plus)
                .map(all -> new Found<>(
                        all,
                        sure,
                        (sure ? remarks : Fmt.of("'%s' is guessed to be %s. %s", Fmt.line(name), all.name(), remarks))
                                .strip()));
    }

    /** How many devices a system's name stands for. Where a count stands beside it, that is usually of the devices. */
    private static int inANode(Hardware counted) {
        Matcher node = NODE.matcher(FactTable.words(counted.device().value()));
        return counted.count() > 0 || !node.find() ? 1 : node.group(1) == null ? 8 : Integer.parseInt(node.group(1));
    }

    public static List<String> nearest(String name) {
        return Spelling.nearest(
                name, ROWS.stream().map(row -> row.device().name()).toList(), 3);
    }

    private static Optional<Found<Device>> one(String name, int count) {
        Matcher memory = MEMORY.matcher(name);
        double gib = memory.find() ? Double.parseDouble(memory.group(1)) : Double.NaN;
        String words = FactTable.words(memory.replaceAll(" "))
                .replaceAll(" (mobile|notebook|(?<=[1-5]0[5-9]0 (ti )?)max q) ", LAPTOP);
        return ROWS.stream()
                .filter(row -> row.device().family().equals("nvidia")
                        || !OF_NVIDIA.matcher(words).find())
                .flatMap(row -> row.keys().stream())
                .filter(words::contains)
                .max(comparingInt(String::length))
                .filter(key -> !PROCESSOR.matcher(words).find() || !key.matches("[\\d ]+"))
                .filter(key -> !OTHER_CHIP
                        .matcher(words.substring(words.indexOf(key) + key.length())
                                .replace("max q ", ""))
                        .lookingAt())
                .map(key -> {
                    List<Row> chip = ROWS.stream()
                            .filter(row -> row.keys().contains(key))
                            .toList();
                    boolean total = gib > MOST_ON_A_CARD_GIB
                            && chip.stream()
                                    .anyMatch(row -> row.device().memoryGib() == gib / count
                                            && !row.device().family().equals("apple"))
                            && chip.stream().noneMatch(row -> row.device().memoryGib() == gib);
                    Found<Device> best = best(name, chip, words, total ? gib / count : gib);
                    return new Found<>(best.value(), saysNothing(words.replace(key, " ")), best.remark());
                });
    }

    /** Of the rows that the name leaves open, the best figure of each kind. */
    private static Found<Device> best(String name, List<Row> chip, String words, double gib) {
        List<Row> open = narrowed(chip, row -> row.variant().contains(LAPTOP) == words.contains(LAPTOP));
        open = narrowed(open, row -> row.device().memoryGib() == gib);
        open = narrowed(open, row -> row.variant().stream().anyMatch(words::contains));
        List<Device> devices = open.stream().map(Row::device).toList();
        Device fastest =
                devices.stream().max(comparingDouble(Device::bandwidthGbS)).orElseThrow();
        Device best = fastest.withMemory(gib > 0 ? gib : most(devices, Device::memoryGib))
                .withTflops(
                        most(devices, Device::tflops16),
                        most(devices, Device::tflops8),
                        most(devices, Device::tflops4));
        String remark = "";
        if (devices.size() > 1) {
            remark = Fmt.of(
                    "'%s' may be any of %s, so it is taken for the best of them.",
                    Fmt.line(name), Fmt.list(devices.stream().map(Device::name).toList()));
        } else if (words.contains(LAPTOP) && !open.getFirst().variant().contains(LAPTOP)) {
            remark = "The table has no laptop version of it, so the desktop's figures stand in.";
        } else if (!words.contains(LAPTOP)
                && chip.stream().anyMatch(row -> row.variant().contains(LAPTOP))) {
            remark = "It is taken for the desktop card; a laptop's is another chip.";
        }
        return new Found<>(best, true, remark);
    }

    private static List<Row> narrowed(List<Row> rows, Predicate<Row> fits) {
        return rows.stream().anyMatch(fits) ? rows.stream().filter(fits).toList() : rows;
    }

    private static double most(List<Device> devices, ToDoubleFunction<Device> figure) {
        return devices.stream().mapToDouble(figure).max().orElseThrow();
    }

    private static boolean saysNothing(String text) {
        return FILLER.matcher(FactTable.words(MEMORY.matcher(text).replaceAll(" ")))
                .replaceAll("")
                .isBlank();
    }
}
