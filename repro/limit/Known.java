package repro.limit;

import java.util.Optional;
import repro.limit.facts.Device;
import repro.limit.facts.Found;
import repro.limit.facts.ModelShape;
import repro.result.Setup;

/**
 * What is known of a set-up from outside its file: from the user's flags, from a record's publisher, or from our own run.
 *
 * @param names the hardware, the model and the precision, in words
 * @param device takes the place of a look-up by name, as does {@code model}
 */
public record Known(Setup names, Optional<Found<Device>> device, Optional<Found<ModelShape>> model) {
    public static final Known NOTHING = of(Setup.UNKNOWN);

    public static Known of(Setup names) {
        return new Known(names, Optional.empty(), Optional.empty());
    }
}
