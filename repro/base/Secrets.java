package repro.base;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps the user's keys out of files, logs and messages. It knows a key by its value, its label or its shape. */
public final class Secrets {
    /** Placeholders such as "EMPTY" are no secret, and hiding them would garble ordinary text. */
    private static final int SHORTEST = 8;

    /** A label that means a credential. Engines also have flags such as --eos-token and --ssl-key-file, which do not. */
    private static final String LABEL =
            "(?:(?:api|admin|auth|access|hf|hub|bearer|secret|private|master|session|license)"
                    + "[-_]?(?:key|token)s?|password|passwd|secret)";

    /** What leads up to a key: a flag, a variable, a JSON field, a header or a part of a URL. */
    private static final String LEAD = "(?i:"
            + String.join(
                    "|",
                    "(?<![\\w-])(?:--?[\\w-]{0,40}" + LABEL + "|--token|--key|-hft)[\"']?(?:=|\\s+)",
                    "authorization[\"']?\\s*[:=]\\s*[\"']?(?:bearer|basic|token)\\s+",
                    LABEL + "\\\\?(?:=|[\"']?:\\s*)",
                    "[?&](?:token|key|sig|signature)=",
                    "(?-i:(?<![A-Z])(?<![BE]OS_|PAD_|PER_)(?:TOKEN|(?<=_)KEY)=)")
            + ")[\\[\\\\\"']{0,4}";

    /** Not a key: a reference to a variable or a file, the next flag, or a word for nothing. */
    private static final String VALUE =
            "(?![$%`/~{<-]|\\[?hidden]|(?i:none|null|true|false)\\b)[^\\s\"'\\\\,&)\\[\\]]+";

    private static final List<Pattern> SPELT_OUT = Stream.of(
                    "(" + LEAD + ")" + VALUE,
                    "(://[^\\s/:@]{0,200}:)(?![$%]|\\[hidden])[^\\s/@]+(?=@(?!sha256:))",
                    "()\\b(?:hf_|gh[pos]_|gsk_|nvapi-|sk-(?:[a-z]+\\d*-){0,2})[A-Za-z0-9_]{20}[\\w-]*")
            .map(Pattern::compile)
            .toList();

    private static final Pattern FROM_VARIABLE = Pattern.compile(LEAD + "(?:\\$\\{?|%)(\\w+)");
    private static final Set<String> VALUES = ConcurrentHashMap.newKeySet();

    static {
        System.getenv().forEach((name, value) -> {
            // Under a vaguer name, a short value may be an ordinary word and a path is no key.
            if (name.matches(".*(API_KEY|HF_TOKEN|HUB_TOKEN)")
                    || (name.matches(".*(KEY|TOKEN|SECRET|PASSWORD)") && value.matches("[^/~\\s]\\S{15,}"))) {
                remember(value);
            }
        });
    }

    private Secrets() {}

    /** Hides this value from now on. */
    public static void remember(String key) {
        if (key.strip().length() >= SHORTEST) {
            VALUES.add(key.strip());
        }
    }

    /** Hides a header's value if its name says that it is a key, or if it is as long and as mixed as one. */
    public static void rememberHeader(String name, String value) {
        String bare = value.strip().replaceFirst("(?i)^(bearer|basic) +", "");
        if (name.matches("(?i).*(auth|key|token|secret|cookie|password).*") || bare.matches("(?=.*\\d)[\\w+=-]{16,}")) {
            remember(bare);
        }
    }

    /** Hides the variables that a command passes as keys, as in {@code --api-key "$MINE"}, whatever their names. */
    public static void rememberThoseOf(String command) {
        FROM_VARIABLE
                .matcher(command)
                .results()
                .forEach(match -> Env.get(match.group(1)).ifPresent(Secrets::remember));
    }

    public static String hide(String text) {
        String hidden = text;
        for (String value : VALUES) {
            hidden = hidden.replace(value, "[hidden]");
        }
        for (Pattern pattern : SPELT_OUT) {
            hidden = pattern.matcher(hidden).replaceAll("$1[hidden]");
        }
        return hidden;
    }

    /** Commands are saved in the run folder and shown in reports, so one that spells out a key is refused. */
    public static void refuseIn(String command) {
        if (!hide(command).equals(command)) {
            throw Failure.input("a key on the command line would be saved with the run; pass it in the environment"
                    + " (OPENAI_API_KEY, HF_TOKEN, or '$NAME' in single quotes in an engine command)");
        }
    }
}
