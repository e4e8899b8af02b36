package repro.gpu;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import repro.base.Env;
import repro.base.Programs;

/** A vendor's way of watching its cards. */
public interface Telemetry {
    /** "cuda", "xpu", or "cpu" where there is no card. */
    String device();

    List<Card> cards();

    /** The processes that compute on a card; empty if that cannot be known. */
    Optional<Set<Long>> processes(Card card);

    /** The cards that an engine started from our environment would see. */
    List<Card> visible();

    /** Starts reading these cards. */
    Reader read(List<Card> cards);

    /** Reads cards until it is closed. */
    interface Reader extends AutoCloseable {
        double intervalS();

        /** The latest values. A signal that the card does not give is left out. */
        Map<Signal, Double> latest(Card card);

        @Override
        default void close() {}
    }

    /** This machine's: NVIDIA's if it has such a card, else Intel's, which may have none. */
    static Telemetry find() {
        String library = Env.get("REPRO_NVML_LIBRARY").orElse(Programs.WINDOWS ? "nvml.dll" : "libnvidia-ml.so.1");
        return Nvml.load(library).orElseGet(() -> new XpuSmi(Programs.find("xpu-smi")));
    }

    /** The cards that a list of indices or UUIDs names; all of them if there is no list. */
    static List<Card> named(List<Card> cards, @Nullable String list) {
        return list == null
                ? cards
                : Pattern.compile("\\s*,\\s*")
                        .splitAsStream(list.strip())
                        .flatMap(name -> cards.stream()
                                .filter(card -> name.equals("" + card.index())
                                        || (name.startsWith("GPU-")
                                                && card.uuid().startsWith(name))))
                        .toList();
    }
}
