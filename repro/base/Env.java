package repro.base;

import java.util.Optional;

/** The environment. */
public final class Env {
    private Env() {}

    /** A blank variable counts as unset. */
    public static Optional<String> get(String name) {
        return Optional.ofNullable(System.getenv(name)).map(String::strip).filter(value -> !value.isEmpty());
    }
}
