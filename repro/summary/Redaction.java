package repro.summary;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.base.Sha256;
import repro.result.Condition;
import repro.result.Fact;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;

/**
 * Takes what is private out of a set-up and a workload. No pattern can tell a host's name from any other word, so of
 * the user's own words only those that are known to be harmless stay. Each of the others becomes a short digest, by
 * which two runs can still be seen to differ. Redacting twice changes nothing more.
 */
public final class Redaction {
    private static final Pattern HIDDEN = Pattern.compile("\\[hidden(:\\p{XDigit}{4})?]");
    private static final Pattern HARMLESS = Pattern.compile(
            "(?i)-?\\d{1,10}(\\.\\d+)?(e-?\\d+)?[kmg]?(,\\d{1,6}(\\.\\d+)?)*|true|false|on|off|auto|none|inf|\\{port}|\\||"
                    + "vllm|serve|sglang(\\.launch_server)?|llama-server|ollama|python3?|docker|run|exec|");
    private static final Pattern SHELL_WORD = Pattern.compile("(?:'[^']*+'|\"(?:\\\\.|[^\"\\\\])*+\"|\\\\.|\\S)++");
    /** An option or a variable, with the value that it is given after an equals sign. */
    private static final Pattern OPTION =
            Pattern.compile("(?s)(--[a-zA-Z][\\w.-]*|-[a-zA-Z]{1,4}|[A-Z][A-Z0-9_]*(?==))(?:=(.*))?");
    /** Options that choose among an engine's own words, such as fp8 or flashinfer. */
    private static final Pattern CHOICE = Pattern.compile(
            "(?i)-ct[kv]|.*[-_](dtype|quantization|backend|type-[kv]|mode|policy|format|method|algorithm|device)");

    private static final Pattern PLACE = Pattern.compile("\\S*(://|\\w@\\w|\\\\)\\S*|(?<![\\w)])[~.]*/\\S+");
    private static final Pattern HUB_CACHE = Pattern.compile("models--[^/]+?--([^/]+)");
    /** The settings whose values repro words itself, or takes from a closed list. */
    private static final Set<String> OUR_WORDS = Set.of(
            Workload.DATASET,
            Workload.TEST,
            Workload.SCALE,
            "variant",
            "prompts",
            "answers",
            "window",
            "jobs",
            "backend",
            "goodput",
            "turns",
            "think-time",
            "ramp-up-strategy",
            "vllm-release");

    private Redaction() {}

    /** The same result with its set-ups and workloads as a summary would give them. */
    public static Result of(Result result) {
        return result.withEachPoint(point -> point.with(of(point.workload())).with(of(point.setup())));
    }

    /** A fault quotes a server's error after a colon, and such an error can hold an address or a prompt. */
    static Run ofFaults(Run run) {
        return new Run(
                run.name(),
                run.requests(),
                run.stated(),
                run.rounding(),
                run.conditions().stream()
                        .map(c -> c.fault().contains(":")
                                ? new Condition(c.name(), "it does not hold that " + c.name())
                                : c)
                        .toList(),
                run.answers());
    }

    private static Setup of(Setup setup) {
        return Setup.of(each(setup.facts(), (name, value) -> switch (name) {
            case Setup.MODEL -> model(value);
            case Setup.ENGINE_FLAGS -> command(value);
            default -> PLACE.matcher(value).replaceAll(place -> digest(place.group()));
        }));
    }

    private static Workload of(Workload w) {
        Map<String, Fact> settings = each(w.settings(), (name, value) -> switch (name) {
            case "tokenizer" -> model(value);
            case "dataset-path" -> digest(lastPart(value));
            default -> OUR_WORDS.contains(name) ? value : word("", value);
        });
        return new Workload(w.requestRate(), w.maxConcurrency(), w.count(), w.inputLen(), w.outputLen(), settings);
    }

    private static Map<String, Fact> each(Map<String, Fact> facts, BinaryOperator<String> redact) {
        Map<String, Fact> redacted = new TreeMap<>();
        facts.forEach((name, fact) -> redacted.put(name, new Fact(redact.apply(name, fact.value()), fact.basis())));
        return redacted;
    }

    /** A hub name stays whole. Of a path only the part stays by which a verdict knows the model. */
    private static String model(String name) {
        String user = System.getProperty("user.name");
        Matcher cached = HUB_CACHE.matcher(name.replace('\\', '/'));
        if (name.matches("\\w[\\w-]*/[\\w.-]+") && !name.startsWith(user + "/")) {
            return name;
        }
        String last = cached.find() ? cached.group(1) : lastPart(name);
        return last.equals(user) || last.matches(".*[?@].*") || name.matches("\\w+://[^/]*/?") ? digest(last) : last;
    }

    private static String lastPart(String path) {
        return path.replaceFirst("[/\\\\]+$", "").replaceFirst("(?s).*[/\\\\]", "");
    }

    private static String command(String command) {
        List<String> kept = new ArrayList<>();
        String before = "";
        for (String word :
                SHELL_WORD.matcher(command).results().map(MatchResult::group).toList()) {
            Matcher option = OPTION.matcher(word);
            if (!option.matches()) {
                kept.add(word(before, word));
            } else {
                kept.add(
                        option.group(2) == null
                                ? word
                                : option.group(1) + "=" + word(option.group(1), option.group(2)));
            }
            before = option.matches() && option.group(2) == null ? word : "";
        }
        return String.join(" ", kept);
    }

    private static String word(String option, String value) {
        boolean harmless = (value.length() < 100 && HARMLESS.matcher(value).matches())
                || (CHOICE.matcher(option).matches() && value.matches("[\\w-]{1,24}"));
        return harmless ? value : digest(value);
    }

    private static String digest(String text) {
        return HIDDEN.matcher(text).matches()
                ? text
                : "[hidden:" + Sha256.of(text).substring(0, 4) + "]";
    }
}
