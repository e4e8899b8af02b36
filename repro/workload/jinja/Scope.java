package repro.workload.jinja;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables of a template, of one turn of a loop, or of one call of a macro. */
final class Scope {
    private static final int MOST_SCOPES = 200_000;

    private final Map<String, Object> variables = new HashMap<>();
    private final @Nullable Scope outer;
    private final Scope root;
    private int made;

    Scope() {
        outer = null;
        root = this;
    }

    Scope(Scope outer) {
        this.outer = outer;
        root = outer.root;
        if (++root.made > MOST_SCOPES) {
            throw new TemplateError("it does not come to an end");
        }
    }

    Object get(String name) {
        Object value = variables.get(name);
        return value != null ? value : outer != null ? outer.get(name) : Values.Nothing.UNDEFINED;
    }

    void set(String name, Object value) {
        variables.put(name, value);
    }
}
