package repro.page;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.base.Source;

/** The terms that one page uses. Each is linked where it first appears, and all are explained at the page's end. */
final class Glossary {
    /** One line of glossary.txt. */
    record Term(String name, Pattern pattern, String meaning) {
        String anchor() {
            return "term-"
                    + name.toLowerCase(Locale.ROOT)
                            .replaceAll("[^a-z0-9]+", "-")
                            .replaceAll("-$", "");
        }
    }

    private record Use(Term term, MatchResult match) {}

    private static final List<Term> TERMS = Source.bundled("repro/page/glossary.txt")
            .text()
            .lines()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .map(line -> line.split(" :: ", 3))
            // A term inside a flag, a path or a model's name is not a use of it.
            .map(parts ->
                    new Term(parts[0], Pattern.compile("(?i)(?<![\\w/.-])(" + parts[1] + ")(?![\\w/-])"), parts[2]))
            .toList();

    private final Set<Term> used = new TreeSet<>(Comparator.comparing(Term::name, String.CASE_INSENSITIVE_ORDER));
    private final Set<Term> linked = new HashSet<>();

    /** Notes the terms of a text that cannot hold links, such as the words in a figure. */
    void mention(String text) {
        TERMS.stream()
                .filter(term ->
                        !used.contains(term) && term.pattern().matcher(text).find())
                .forEach(used::add);
    }

    /** Escapes a text, and turns each term in it that has no link yet into one. */
    String link(String text, UnaryOperator<String> escape, BiFunction<String, Term, String> link) {
        List<Use> uses = new ArrayList<>();
        for (Term term : TERMS) {
            Matcher matcher = term.pattern().matcher(text);
            if (!linked.contains(term) && matcher.find()) {
                uses.add(new Use(term, matcher.toMatchResult()));
            }
        }
        uses.sort(Comparator.<Use>comparingInt(use -> use.match().start())
                .thenComparingInt(use -> -use.match().end()));
        StringBuilder out = new StringBuilder();
        int done = 0;
        for (Use use : uses) {
            used.add(use.term());
            if (use.match().start() >= done) {
                linked.add(use.term());
                out.append(escape.apply(text.substring(done, use.match().start())));
                out.append(link.apply(escape.apply(use.match().group()), use.term()));
                done = use.match().end();
            }
        }
        return out.append(escape.apply(text.substring(done))).toString();
    }

    List<Term> used() {
        return List.copyOf(used);
    }
}
