package repro.result;

import java.util.Locale;

/** What is sampled from a card. */
public enum Signal {
    UTILISATION_PCT,
    POWER_W,
    MEMORY_GIB,
    SM_CLOCK_MHZ,
    MEMORY_CLOCK_MHZ,
    /** NVML's bit mask. */
    THROTTLE_REASONS,
    /** A counter, since the driver was loaded. */
    ENERGY_J;

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
