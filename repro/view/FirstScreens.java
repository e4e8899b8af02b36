package repro.view;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summingInt;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.check.Severity;
import repro.check.Warning;
import repro.page.FirstScreen;
import repro.page.FirstScreen.Tone;
import repro.report.Finding;
import repro.result.Fact;
import repro.result.Point;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Gist;
import repro.study.Study;
import repro.verdict.Comparison;
import repro.verdict.ComparisonText;
import repro.verdict.Verdict;

/** Words the top of each kind of report. */
public final class FirstScreens {
    private static final String UNSTATED = "not stated";
    private static final int MOST_CHANGES = 3;
    private static final List<String> UNEXPLAINED =
            List.of(Warning.ABOVE_PLAIN_DECODING.id(), Warning.DOES_NOT_FIT.id());

    private FirstScreens() {}

    static FirstScreen ofStudy(Study study, Origin origin, List<Finding> findings) {
        Gist gist = study.gist();
        FirstScreen top = FirstScreen.titled(study.title());
        if (study.result().points().isEmpty()) {
            top.line("Checked", gist.says());
        } else if (study.result().live()) {
            ranOn(top.line("Measured", gist.says()), origin.setup(), "");
        } else {
            // Where a file's summary is contradicted or seriously wrong, the figures here are worked out afresh and are
            // not its claim.
            boolean corrected = !study.mismatches().isEmpty()
                    || findings.stream().anyMatch(finding -> finding.severity() == Severity.SERIOUS);
            top.line(corrected ? "Its data" : "Claimed", gist.says())
                    .line(
                            "By",
                            origin.publisher().isEmpty() ? "The file does not say who ran it." : origin.publisher(),
                            origin.url());
            ranOn(top, withSeveral(origin.setup(), study), origin.modelUrl());
        }
        study.limits()
                .nearestTheLimit()
                .ifPresent(nearest -> top.line(
                        "Limit",
                        Fmt.of(
                                "It reaches %s%s of the most that this hardware can give without speculation.",
                                study.limits().placed().size() > 1 ? "up to " : "", Units.ofLimit(nearest.share()))));
        Gist judged = judged(study, gist, findings);
        return top.verdict(judged.tone(), judged.verdict(), judged.why())
                .know(know(
                        gist,
                        findings.stream()
                                .filter(finding -> !finding.text().equals(judged.why()))
                                .toList()));
    }

    /** A fact in which the points differ is not one that is unstated. */
    private static Setup withSeveral(Setup common, Study study) {
        List<Setup> all = study.limits().result().points().stream()
                .map(Point::setup)
                .distinct()
                .toList();
        Setup shown = common;
        for (String fact : List.of(Setup.MODEL, Setup.GPU)) {
            List<String> names = all.stream()
                    .map(setup -> setup.value(fact))
                    .filter(name -> !name.isEmpty())
                    .distinct()
                    .toList();
            if (common.value(fact).isEmpty() && !names.isEmpty()) {
                shown = shown.stated(
                        fact,
                        names.size() == 1
                                ? "for some points, " + names.getFirst()
                                : "several, such as " + names.getFirst() + " and " + names.getLast() + ".");
            }
        }
        return shown;
    }

    /** What was measured comes first, since a run on other hardware says nothing of the claim. */
    static FirstScreen ofRun(Comparison comparison, Published published, Study run) {
        Origin origin = published.origin();
        Gist gist = run.gist();
        FirstScreen top = FirstScreen.titled(published.title())
                .line("Found", found(comparison))
                .line("Measured", gist.says())
                .line("With", modelOnHardware(run.result().setup()))
                .line("Claimed", published.gist().says())
                .line("By", origin.publisher(), origin.url())
                .line("With", modelOnHardware(origin.setup()));
        return verdict(top, comparison).know(know(gist, run.findings()));
    }

    static FirstScreen ofComparison(Comparison comparison, Study first, Study second) {
        String before = comparison.reference().name();
        String after = comparison.rerun().name();
        // The verdict of a comparable pair gives the figure that matters, so the sides need only be named.
        Function<Study, String> about = study -> comparison.comparable()
                ? ", " + runs(study)
                : ": " + study.gist().says();
        Setup earlier = first.result().setup();
        Setup later = second.result().setup();
        FirstScreen top = FirstScreen.titled(
                        comparison.rules().onPurpose()
                                ? "Is " + after + " faster than " + before + "?"
                                : "Does " + after + " give the same result as " + before + "?")
                .line("Found", found(comparison))
                .line("Reference", before + about.apply(first))
                .line("Compared", after + about.apply(second))
                .line("Model", both(model(earlier), model(later)))
                .line("Hardware", both(hardware(earlier), hardware(later)))
                .line("Changed", changes(comparison));
        return verdict(top, comparison);
    }

    /** A warning matters more than whatever a study would say otherwise. That a run is quick is plain from its command. */
    private static String know(Gist gist, List<Finding> findings) {
        return findings.stream()
                .filter(finding ->
                        finding.severity() == Severity.WARNING && !finding.id().equals("quick"))
                .findFirst()
                .map(finding -> finding.title().replaceFirst("^Warning: ", "") + ". " + finding.text())
                .map(Fmt::capitalised)
                .orElse(gist.know());
    }

    private static String runs(Study study) {
        // One run of llama-bench makes all of its tests. Other points have no test, and so all their runs add up.
        int runs = study.result().points().stream()
                .collect(groupingBy(
                        point -> List.of(
                                point.workload().setting(Workload.TEST),
                                point.workload().setting("variant")),
                        summingInt(point -> point.runs().size())))
                .values()
                .stream()
                .reduce(0, Math::max);
        return (runs == 0 ? "a result" : Fmt.count(runs, "run")) + " of " + study.kind();
    }

    private static String both(String first, String second) {
        return first.equals(second) ? first : first + ", then " + second;
    }

    /** Adds the lines for the model and the hardware. */
    public static FirstScreen ranOn(FirstScreen top, Setup setup, String modelUrl) {
        String engine =
                shown(setup.engine().build()).replaceFirst("(\\.dev\\d+)?\\+\\S+|(?<= [0-9a-f]{9})[0-9a-f]{31}", "");
        return top.line("Model", model(setup), modelUrl)
                .line("Hardware", hardware(setup))
                .line("Engine", engine.equals(UNSTATED) ? "" : engine);
    }

    /** Sets the verdict of a comparison, with its reason. */
    private static FirstScreen verdict(FirstScreen top, Comparison comparison) {
        Verdict verdict = comparison.verdict();
        Tone tone = switch (verdict) {
            case REPRODUCED -> Tone.GOOD;
            case NOT_REPRODUCED, INVALID -> comparison.exitCode() == 0 ? Tone.NEUTRAL : Tone.BAD;
            case INCONCLUSIVE, NOT_COMPARABLE -> Tone.UNSURE;
        };
        ComparisonText text = new ComparisonText(comparison);
        return top.verdict(tone, text.verdictInWords(), text.explanation());
    }

    private static String found(Comparison comparison) {
        return comparison.comparable() && comparison.invalid().isEmpty()
                ? new ComparisonText(comparison).summary()
                : "";
    }

    /** What else differs between the two set-ups, the engine's flags first. */
    private static String changes(Comparison comparison) {
        List<String> changes = comparison.setup().stream()
                .filter(d -> d.differs()
                        && !List.of(Setup.MODEL, Setup.GPU, Setup.CPU).contains(d.fact()))
                .sorted(Comparator.comparing(difference -> !difference.fact().equals(Setup.ENGINE_FLAGS)))
                .map(difference -> difference.label() + " from " + difference.published() + " to " + difference.rerun())
                .toList();
        return changes.stream().limit(MOST_CHANGES).collect(joining("; "))
                + (changes.size() > MOST_CHANGES
                        ? "; and " + (changes.size() - MOST_CHANGES) + " more, listed below"
                        : "");
    }

    /** A fault overrules whatever the study would say of itself. */
    private static Gist judged(Study study, Gist gist, List<Finding> findings) {
        List<String> invalid = study.result().invalid();
        if (!invalid.isEmpty()) {
            return gist.judged(
                    Tone.BAD, "The run is invalid", "Its figures cannot be used: " + invalid.getFirst() + ".");
        }
        Optional<Finding> serious = findings.stream()
                .filter(finding -> finding.severity() == Severity.SERIOUS)
                .findFirst();
        if (serious.isPresent()) {
            return gist.tone() == Tone.BAD
                    ? gist
                    : gist.judged(
                            Tone.BAD,
                            "Do not cite it as it stands",
                            serious.get().text());
        }
        List<Claim> mismatches = study.mismatches();
        if (!mismatches.isEmpty()) {
            return gist.judged(
                    Tone.BAD,
                    "It does not agree with itself",
                    Fmt.of(
                            "The file's own data contradicts %d of its %s, the first at %s.",
                            mismatches.size(),
                            Fmt.count(study.claims().size(), "number"),
                            mismatches.getFirst().claim()));
        }
        Optional<Finding> unexplained = findings.stream()
                .filter(finding -> finding.warns() && UNEXPLAINED.contains(finding.id()))
                .findFirst();
        if (unexplained.isPresent()) {
            return gist.judged(
                    Tone.UNSURE, "It needs an explanation", unexplained.get().text());
        }
        if (!gist.verdict().isEmpty()) {
            return gist;
        }
        double failed = total(study, Run.FAILED);
        if (study.result().live() && failed > 0) {
            return gist.judged(
                    Tone.UNSURE,
                    Fmt.of("%.0f of %.0f requests failed", failed, failed + total(study, Run.COMPLETED)),
                    "The figures cover only those that completed, and were not compared with any claim.");
        }
        return study.result().live()
                ? gist.judged(Tone.NEUTRAL, "The measurement is valid", "It was not compared with any claim.")
                : byChecks(study, gist);
    }

    private static double total(Study study, String key) {
        return Stats.sum(Stats.of(study.result().points(), point -> Stats.sum(point.values(key))));
    }

    private static Gist byChecks(Study study, Gist gist) {
        int recomputed =
                Claim.withStatus(study.claims(), Claim.Status.RECOMPUTED).size();
        boolean rows = study.result().points().stream()
                .flatMap(point -> point.runs().stream())
                .anyMatch(run -> !run.requests().isEmpty());
        return rows && recomputed > 0
                ? gist.judged(
                        Tone.GOOD,
                        "It agrees with its own data",
                        Fmt.of(
                                "%d of its %s were worked out again from its requests, and none is contradicted. Only a rerun can show whether"
                                        + " another machine gets the same.",
                                recomputed, Fmt.count(study.claims().size(), "number")))
                : gist.judged(
                        Tone.UNSURE,
                        "The file alone cannot show whether it holds",
                        "Nothing in it is contradicted, but it lacks the raw times that its figures could be worked out from. Only a rerun can test them.");
    }

    private static String modelOnHardware(Setup setup) {
        return (model(setup).equals(UNSTATED) ? "an unnamed model" : model(setup)) + " on "
                + (hardware(setup).equals(UNSTATED) ? "hardware that is not stated" : hardware(setup));
    }

    /** A model that was given as a path is named by its last part. */
    private static String model(Setup setup) {
        return shown(setup.model().name()).replaceFirst("^(/|[A-Za-z]:\\\\)(?!.*snapshots).*[/\\\\](?=.)", "");
    }

    private static String hardware(Setup setup) {
        String gpu = setup.hardware().gpu().value();
        String cpu = setup.hardware().cpu().value();
        if (gpu.equals("none")) {
            return cpu.isEmpty() ? "a machine with no GPU" : cpu + ", with no GPU";
        }
        return gpu.isEmpty() && !cpu.isEmpty() ? cpu : shown(setup.hardware().gpu());
    }

    private static String shown(Fact fact) {
        return fact.known() ? fact.value() + (fact.certain() ? "" : " (" + fact.basis() + ")") : UNSTATED;
    }
}
