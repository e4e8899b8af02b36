package repro.workload.jinja;

import java.util.List;
import java.util.Map;

/** The arguments of a call. */
record Arguments(List<Object> positional, Map<String, Object> named) {
    /** A macro, or a function that templates are given. */
    interface Function {
        Object apply(Arguments call);
    }

    Object get(int index, String name, Object otherwise) {
        return index < positional.size() ? positional.get(index) : named.getOrDefault(name, otherwise);
    }

    Object get(int index) {
        if (index >= positional.size()) {
            throw new TemplateError("a call lacks an argument");
        }
        return positional.get(index);
    }

    String text(int index) {
        return Values.string(get(index));
    }

    /** The arguments after the first few. */
    Arguments after(int count) {
        return new Arguments(positional.subList(Math.min(count, positional.size()), positional.size()), named);
    }

    /** Refuses further arguments, which would otherwise be ignored. */
    Arguments atMost(int count) {
        if (positional.size() + named.size() > count) {
            throw new TemplateError("a call has an argument that is not implemented");
        }
        return this;
    }
}
