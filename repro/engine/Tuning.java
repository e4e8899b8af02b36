package repro.engine;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import repro.base.Fmt;

/** Arguments and environment variables for an engine. */
public record Tuning(List<String> args, Map<String, String> env) {
    public static final Tuning NONE = new Tuning(List.of(), Map.of());

    public Tuning {
        args = requireNonNullElse(args, List.of());
        env = requireNonNullElse(env, Map.of());
    }

    public Tuning plus(@Nullable Tuning more) {
        if (more == null) {
            return this;
        }
        Map<String, String> both = new TreeMap<>(env);
        both.putAll(more.env());
        return new Tuning(Stream.concat(args.stream(), more.args().stream()).toList(), both);
    }

    /** Fills each {name} that has a value. What is filled in is not looked at again. */
    Tuning fill(Map<String, String> values) {
        UnaryOperator<String> fill = text -> Pattern.compile("\\{(\\w+)}")
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(values.getOrDefault(match.group(1), match.group())));
        Map<String, String> filled = new TreeMap<>(env);
        filled.replaceAll((_, value) -> fill.apply(value));
        return new Tuning(args.stream().map(fill).toList(), filled);
    }

    /** As it would be typed at a shell. */
    public String typed() {
        return env.entrySet().stream()
                        .map(e -> e.getKey() + "=" + Fmt.shell(e.getValue()) + " ")
                        .collect(joining())
                + Fmt.shell(args);
    }
}
