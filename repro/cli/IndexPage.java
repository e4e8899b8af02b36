package repro.cli;

import static java.util.stream.Collectors.groupingBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import repro.base.Fmt;
import repro.page.FirstScreen;
import repro.page.FirstScreen.Tone;
import repro.page.Report;
import repro.page.Section;
import repro.runner.UsersFiles;
import repro.study.Gist;
import repro.study.Outcome;
import repro.suite.Suite;

/** The page that leads to the reports of {@code repro all}. */
final class IndexPage {
    private IndexPage() {}

    /** Returns what a terminal shows of it. There is no page while a cluster still works, and none over a user's own. */
    static String write(List<Suite> suites, List<Outcome> outcomes, Path folder) {
        Path file = folder.resolve("index.html");
        if (outcomes.stream().anyMatch(outcome -> outcome.studies().isEmpty())) {
            return "";
        }
        if (Files.exists(file) && !UsersFiles.isOurPage(file)) {
            return file + " was not written by repro, so no index was made.\n\n";
        }
        Section list = Section.of("The four reports");
        for (int i = 0; i < suites.size(); i++) {
            Outcome outcome = outcomes.get(i);
            Gist gist = outcome.study().gist();
            list.link(
                    suites.get(i).name(),
                    suites.get(i).name(),
                    outcome.compared().isPresent()
                            ? outcome.json().path("answer").asText()
                            : gist.says() + " " + gist.verdict() + ".");
        }
        long failing =
                outcomes.stream().filter(outcome -> outcome.exitCode() != 0).count();
        String finding =
                outcomes.stream().allMatch(outcome -> outcome.compared().isPresent())
                        ? rerun(outcomes)
                        : (failing == 0 ? "None" : failing) + " of them " + (failing > 1 ? "are" : "is")
                                + " contradicted by the data that was published";
        FirstScreen top = FirstScreen.titled("Do these " + suites.size() + " published benchmarks hold?")
                .verdict(
                        failing > 0 ? Tone.BAD : Tone.NEUTRAL,
                        finding,
                        "Each report says how far its figure could be checked, and what to know before citing it.");
        new Report(top, List.of(list), List.of(), List.of()).writePage(file);
        return top.plain() + "Index: " + file + "\n\n";
    }

    private static String rerun(List<Outcome> outcomes) {
        Map<String, Long> tally = outcomes.stream()
                .collect(groupingBy(
                        outcome -> outcome.verdict().replace('-', ' '), TreeMap::new, Collectors.counting()));
        return "Rerun here, "
                + Fmt.list(tally.entrySet().stream()
                        .map(same -> same.getValue() + (same.getValue() == 1 ? " is " : " are ") + same.getKey())
                        .toList());
    }
}
