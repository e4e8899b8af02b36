package repro.suite.pareton;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.base.Node;
import repro.base.Source;

/** Which paths a patch may touch. In a glob, * crosses folders. Deny beats allow. */
record PathRules(List<String> allow, List<String> deny, int maxBytes) {
    private static final int DEFAULT_MAX_BYTES = 5 << 20;

    static PathRules sglang() {
        return read(Source.bundled("data/pareton/rules.json"));
    }

    static PathRules read(Source source) {
        Node root = source.json();
        root.members()
                .forEach((key, value) -> value.require(
                        key.matches("allow|deny|max_bytes"), "left out: the keys are allow, deny and max_bytes"));
        root.get("allow").require(!root.get("allow").list().isEmpty(), "a list with at least one glob");
        return new PathRules(
                root.get("allow").texts(),
                root.get("deny").texts(),
                root.get("max_bytes").present() ? root.get("max_bytes").integer() : DEFAULT_MAX_BYTES);
    }

    /** Why the path is refused, if it is. */
    Optional<String> refusal(String path) {
        if (path.matches("(?s)([/\\\\]|[A-Za-z]:).*")) {
            return Optional.of("an absolute path");
        }
        if (List.of(path.split("[/\\\\]", -1)).contains("..")) {
            return Optional.of("a path that climbs with ..");
        }
        return deny.stream()
                .filter(glob -> matches(glob, path))
                .findFirst()
                .map(glob -> "denied by " + glob)
                .or(() -> allows(path)
                        ? Optional.empty()
                        : Optional.of("outside the allowed paths, " + String.join(" and ", allow)));
    }

    boolean allows(String path) {
        return allow.stream().anyMatch(glob -> matches(glob, path));
    }

    /** Java's own globs stop * at a slash. A leading or inner double star with its slash may also match no folder at all. */
    private static boolean matches(String glob, String path) {
        String regex = Pattern.compile("\\*\\*/|\\*+|\\?|[^*?]+")
                .matcher(glob)
                .replaceAll(part -> Matcher.quoteReplacement(
                        switch (part.group()) {
                            case "**/" -> "(.*/)?";
                            case "?" -> ".";
                            default -> part.group().startsWith("*") ? ".*" : Pattern.quote(part.group());
                        }));
        return Pattern.compile(regex, Pattern.DOTALL).matcher(path).matches();
    }
}
