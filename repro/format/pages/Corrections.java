package repro.format.pages;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Spelling;
import repro.format.pages.words.Lexicon;

/** What the user says that columns hold, as in {@code --column 'TPS=decode_tok_s'}. */
public final class Corrections {
    private static final List<String> ROLES = List.of(
            "decode_tok_s",
            "prefill_tok_s",
            "output_throughput",
            "total_token_throughput",
            "unclear_tok_s",
            "real_time_factor",
            "audio_speed",
            "hardware",
            "devices",
            "model",
            "precision",
            "engine",
            "max_concurrency",
            "input_len",
            "output_len",
            "price",
            "ignore");

    private final Map<String, String> roles = new HashMap<>();
    private final Set<String> seen = new TreeSet<>();

    public Corrections(List<String> given) {
        for (String one : given) {
            int equals = one.lastIndexOf('=');
            String role = one.substring(equals + 1).strip();
            if (equals < 0 || !ROLES.contains(role)) {
                throw Failure.input(
                        "--column '%s' should be HEAD=KEY, with one of the keys %s",
                        Fmt.line(one), String.join(", ", ROLES));
            }
            roles.put(Lexicon.words(one.substring(0, equals)), role);
        }
    }

    public static Corrections none() {
        return new Corrections(List.of());
    }

    public boolean isEmpty() {
        return roles.isEmpty();
    }

    Optional<String> role(String head) {
        if (isEmpty()) {
            return Optional.empty();
        }
        seen.add(Lexicon.words(head));
        return Optional.ofNullable(roles.get(Lexicon.words(head)));
    }

    /** A misspelt head would otherwise leave the reading as it was, in silence. */
    public void requireAllUsed() {
        for (String head : roles.keySet()) {
            if (!seen.contains(head)) {
                throw Failure.input(
                        "--column: no table of a page has the head '%s'%s",
                        Fmt.line(head),
                        seen.isEmpty()
                                ? ""
                                : "; the nearest is '"
                                        + Fmt.line(Spelling.nearest(head, List.copyOf(seen), 1)
                                                .getFirst()) + "'");
            }
        }
    }
}
