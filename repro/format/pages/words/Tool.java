package repro.format.pages.words;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A benchmark tool whose output data/pages/tools.txt defines. */
public final class Tool {
    private static final List<Tool> ALL = Lexicon.read("tools").entrySet().stream()
            .map(section -> new Tool(section.getKey(), section.getValue()))
            .toList();

    private final String name;
    private final List<Lexicon.Rule> rules;

    private Tool(String name, List<Lexicon.Rule> rules) {
        this.name = name;
        this.rules = rules;
    }

    /** The tool that prints these heads, each of which ends with its kind of unit. */
    public static Optional<Tool> printing(List<String> heads) {
        String joined = String.join(" | ", heads);
        return ALL.stream()
                .filter(tool ->
                        tool.named("mark").anyMatch(mark -> mark.on(joined).find()))
                .findFirst();
    }

    public String name() {
        return name;
    }

    String role(String head) {
        return rules.stream()
                .filter(rule -> !rule.name().matches("mark|given|check|about")
                        && rule.on(head).find())
                .map(Lexicon.Rule::name)
                .findFirst()
                .orElse(Sense.IGNORE);
    }

    /** The facts that hold for all its output. */
    public Map<String, String> given() {
        return named("given")
                .map(rule -> rule.text().split(" ", 2))
                .collect(Collectors.toMap(halves -> halves[0], halves -> halves[1]));
    }

    public List<Identity> checks() {
        return named("check").map(rule -> Identity.of(rule.text())).toList();
    }

    /** What its words mean; empty if they need no explaining. */
    public String about() {
        return named("about").map(Lexicon.Rule::text).collect(Collectors.joining(" "));
    }

    private Stream<Lexicon.Rule> named(String key) {
        return rules.stream().filter(rule -> rule.name().equals(key));
    }
}
