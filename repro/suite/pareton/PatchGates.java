package repro.suite.pareton;

import com.google.common.base.Utf8;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.base.Fmt;
import repro.base.Programs;
import repro.base.Sha256;
import repro.base.Source;
import repro.page.FirstScreen.Tone;
import repro.page.Section;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Result;
import repro.study.Gist;
import repro.study.Reading;
import tech.tablesaw.api.Table;

/**
 * A patch put through the contest's gates. Git reads the diff; we judge its shape and its paths.
 *
 * @param refusals the reasons, by gate; none if it passed
 */
record PatchGates(String hash, String commit, List<String> paths, PathRules rules, Map<String, List<String>> refusals)
        implements Reading {
    private static final List<String> GATES = List.of("shape", "surface", "applies");
    private static final Pattern MODE = Pattern.compile(
            "(?m)^(?:(?:old|new|new file|deleted file) mode|index \\w+\\.\\.\\w+) (120000|160000)\\r?$");
    /** Git would quietly drop the leading slash. */
    private static final Pattern ABSOLUTE = Pattern.compile(
            "(?m)^(?:--- (?=.*\\R\\+\\+\\+ .*\\R@@ )|\\+\\+\\+ (?=.*\\R@@ -)|(?:rename|copy) (?:from|to) )\"?(/(?!dev/null\\s)[^\\t\\r\\n]*)");

    static PatchGates of(Source patch, Path repository, PathRules rules) {
        String commit = Checkout.head(repository);
        Map<String, List<String>> refusals = new LinkedHashMap<>();
        BiConsumer<String, String> refuse = (gate, why) ->
                refusals.computeIfAbsent(gate, _ -> new ArrayList<>()).add(why);
        Set<String> paths = new TreeSet<>();
        unreadable(patch, rules).ifPresentOrElse(why -> refuse.accept("shape", why), () -> {
            try (Checkout checkout = Checkout.of(repository, commit)) {
                inspect(patch, checkout, paths, refuse);
            }
        });
        paths.forEach(path -> rules.refusal(path).ifPresent(why -> refuse.accept("surface", path + ": " + why)));
        return new PatchGates("sha256:" + Sha256.of(patch.bytes()), commit, List.copyOf(paths), rules, refusals);
    }

    private static Optional<String> unreadable(Source patch, PathRules rules) {
        if (patch.bytes().length > rules.maxBytes()) {
            return Optional.of(
                    Fmt.of("the patch has %d bytes, over the limit of %d", patch.bytes().length, rules.maxBytes()));
        }
        if (!Utf8.isWellFormed(patch.bytes())) {
            return Optional.of("the patch is not UTF-8 text");
        }
        String text = patch.text();
        if (text.contains("\0")
                || Pattern.compile("(?m)^(GIT binary patch|Binary files .* differ)\\r?$")
                        .matcher(text)
                        .find()) {
            return Optional.of("the patch is binary");
        }
        return text.isBlank() ? Optional.of("the patch is empty") : Optional.empty();
    }

    private static void inspect(Source patch, Checkout checkout, Set<String> paths, BiConsumer<String, String> refuse) {
        String text = patch.text();
        ABSOLUTE.matcher(text).results().forEach(match -> paths.add(match.group(1)));
        // Git lists one end of a rename; in reverse it lists the other.
        for (String[] options :
                List.of(new String[] {"--numstat", "-z"}, new String[] {"--numstat", "-z", "--reverse"})) {
            Pattern.compile("\0")
                    .splitAsStream(checkout.apply(patch.bytes(), options).out())
                    .map(entry -> entry.replaceFirst("^[\\d-]+\\t[\\d-]+\\t", ""))
                    .filter(path -> !path.isEmpty())
                    .forEach(paths::add);
        }
        Set<String> modes = MODE.matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
        // A diff need not state the mode of a file that is already there.
        Pattern.compile("\0")
                .splitAsStream(checkout.git("ls-files", "--stage", "-z").out())
                .filter(entry ->
                        entry.matches("(?s)1[26]0000 .*") && paths.contains(entry.substring(entry.indexOf('\t') + 1)))
                .forEach(entry -> modes.add(entry.substring(0, 6)));
        modes.forEach(mode ->
                refuse.accept("shape", "the patch touches a " + (mode.equals("120000") ? "symlink" : "submodule")));
        Programs.Finished check = checkout.apply(patch.bytes(), "--check", "--cached");
        if (!check.ok()) {
            String hint = text.startsWith("\uFEFF")
                    ? " (it starts with a byte-order mark)"
                    : text.contains("\r\n") ? " (it has CRLF line ends)" : "";
            refuse.accept("applies", "git apply --check fails" + hint + ": " + check.complaint());
        }
    }

    /** Gates measure nothing. */
    @Override
    public Result result() {
        return new Result(ParetonSuite.NAME, List.of());
    }

    @Override
    public String title() {
        return "Would the Pareton contest accept this patch?";
    }

    @Override
    public String answer() {
        return (refused()
                        ? "The patch is refused: " + reasons().getFirst() + ". "
                        : "The patch passes the gates, with " + Fmt.count(paths.size(), "file") + ". ")
                + "Its hash is " + hash + ", and it was tried on commit " + commit.substring(0, 12) + ".";
    }

    @Override
    public Gist gist() {
        Gist gist = Gist.of(
                "A patch to " + Fmt.count(paths.size(), "file") + ", tried on commit " + commit.substring(0, 12)
                        + ". Its hash is " + hash + ".",
                "The gates look at the patch's shape and paths. They say nothing of what its code does, or how fast it is.");
        return refused()
                ? gist.judged(
                        Tone.BAD,
                        "The patch is refused",
                        "The first reason is that " + reasons().getFirst() + ".")
                : gist.judged(
                        Tone.GOOD,
                        "The patch passes the gates",
                        "It applies, and changes only files that the rules allow.");
    }

    @Override
    public Section numbers() {
        return Section.ofTables("The gates and the files", tables());
    }

    @Override
    public Map<String, Object> headline() {
        return Map.of(
                "patch_hash", hash, "commit", commit, "accepted", !refused(), "refusals", reasons(), "files", paths);
    }

    @Override
    public List<Finding> notes() {
        return refused()
                ? reasons().stream()
                        .limit(50)
                        .map(reason -> new Finding("Refused", reason))
                        .toList()
                : List.of(
                        new Finding(
                                "The next step is a race",
                                "Add --engine-cmd to race the tree before and after the patch. That runs its code with your rights."));
    }

    @Override
    public List<Figure> figures() {
        return Areas.figure(paths).stream().toList();
    }

    @Override
    public List<Table> tables() {
        return List.of(
                Columns.of("gates", GATES)
                        .text("gate", gate -> gate)
                        .text(
                                "result",
                                gate -> refusals.containsKey(gate)
                                        ? String.join("; ", refusals.get(gate))
                                        : paths.isEmpty() ? "not reached" : "passed")
                        .table(),
                Areas.table(paths, rules));
    }

    /** A patch states no figure, so there is nothing to check. */
    @Override
    public List<Claim> claims() {
        return List.of();
    }

    @Override
    public boolean refused() {
        return !refusals.isEmpty();
    }

    private List<String> reasons() {
        return GATES.stream()
                .flatMap(gate -> refusals.getOrDefault(gate, List.of()).stream())
                .toList();
    }
}
