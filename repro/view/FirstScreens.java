package repro.view;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summingInt;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.base.Fmt;
import repro.check.Severity;
import repro.check.Warning;
import repro.page.FirstScreen;
import repro.page.FirstScreen.Tone;
import repro.report.Finding;
import repro.result.Fact;
import repro.result.Point;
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
    /** A sweep is meant to go past what the server can take. */
    private static final List<String> OF_OVERLOAD =
            List.of(Warning.GROWING_QUEUE.id(), Warning.RATE_NOT_REACHED.id(), Warning.FAILED_REQUESTS.id());

    private FirstScreens() {}

    static FirstScreen ofStudy(Study study, Origin origin, List<Finding> findings) {
        Gist gist = study.gist();
        boolean live = study.result().live();
        Optional<Gist> judged = Judgement.of(study, findings);
        // A suite's verdict is on its record's own claim, which the reader must know first.
        boolean ownVerdict = !gist.verdict().isEmpty();
        FirstScreen top = FirstScreen.titled(study.title())
                .claimFirst(ownVerdict && !live)
                .covering(gist.covers());
        if (study.result().points().isEmpty()) {
            top.line("Checked", gist.says());
        } else if (live) {
            ranOn(top.line("Measured", judged.isPresent() ? gist.says() : ""), origin.setup(), "");
        } else {
            // Where a file's summary is contradicted or seriously wrong, the figures here are worked out afresh and are
            // not its claim.
            boolean corrected = !study.mismatches().isEmpty()
                    || findings.stream()
                            .anyMatch(finding -> finding.severity() == Severity.SERIOUS
                                    && !finding.id().equals(Warning.BEYOND_THE_LIMIT.id()));
            top.line(corrected ? "Its data" : "Claimed", gist.says()).line("By", origin.publisher(), origin.url());
            ranOn(top, withSeveral(origin.setup(), study), origin.modelUrl());
        }
        if (judged.isPresent()) {
            Gist found = judged.get();
            top.verdict(found.tone(), found.verdict(), found.why()).covering(found.covers());
        } else {
            boolean losesWork = Judgement.losesWork(study);
            String failures = losesWork ? "" : Judgement.failures(study);
            top.answer(failures.isEmpty() && !losesWork ? Tone.NEUTRAL : Tone.UNSURE, gist.says() + " " + failures);
        }
        if (judged.filter(found -> found.covers().contains(Judgement.LIMIT)).isEmpty()) {
            Judgement.nearness(study).ifPresent(words -> top.line("Limit", words + "."));
        }
        boolean sweep = live && study.result().points().size() > 1;
        return top.know(know(
                gist,
                findings.stream()
                        .filter(finding -> !top.says(finding) && !(sweep && OF_OVERLOAD.contains(finding.id())))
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

    /** A suite's run on other hardware says nothing of the claim, so there what was measured comes first. */
    static FirstScreen ofRun(Comparison comparison, Published published, Study run) {
        Origin origin = published.origin();
        Gist gist = run.gist();
        FirstScreen top = FirstScreen.titled(published.title())
                .claimFirst(
                        !comparison.comparable() && !published.gist().verdict().isEmpty())
                .line("Measured", gist.says())
                .line("With", modelOnHardware(run.result().setup()))
                .line("Claimed", published.gist().says())
                .line("By", origin.publisher(), origin.url())
                .line(
                        "With",
                        modelOnHardware(origin.setup())
                                        .equals(modelOnHardware(run.result().setup()))
                                ? ""
                                : modelOnHardware(origin.setup()));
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
                .map(finding -> finding.sentence() + ". " + finding.text())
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
        long loads = study.result().points().stream()
                .map(point -> point.workload().load())
                .distinct()
                .count();
        return (runs == 0 ? "a result" : Fmt.count(runs, "run")) + " of " + study.kind()
                + (loads > 1 ? ", over " + loads + " loads" : "");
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
        return top.verdict(
                        tone,
                        new ComparisonText(comparison).verdictInWords(),
                        (causes(comparison) + " " + trusted(comparison)).strip())
                .covering(
                        comparison.comparable()
                                ? List.of(ComparisonFindings.VOUCHED, ComparisonFindings.UNSAID)
                                : List.of());
    }

    /** Opens the reason for a comparison's verdict with a fault of its sides that no verdict outweighs. */
    public static FirstScreen doubting(FirstScreen top, List<Finding> findings, List<Claim> claims) {
        boolean explained = findings.stream()
                .anyMatch(finding ->
                        List.of("invalid", "less-work", "answers-differ").contains(finding.id()));
        Claim.withStatus(claims, Claim.Status.MISMATCH).stream()
                .findFirst()
                .map(first -> "A result is contradicted by its own data (" + Fmt.line(first.claim()) + ").")
                .or(() -> findings.stream()
                        .filter(finding -> !explained && finding.severity() == Severity.SERIOUS)
                        .findFirst()
                        .map(finding -> "There is a serious warning: " + finding.sentence() + "."))
                .ifPresent(top::despite);
        return top;
    }

    /** The leading difference with its interval, and whatever else the verdict rests on. */
    public static String causes(Comparison comparison) {
        ComparisonText text = new ComparisonText(comparison);
        if (!comparison.comparable() || !comparison.invalid().isEmpty()) {
            return text.explanation();
        }
        // Lost work comes first, since it flatters the times.
        String work = comparison.verdict() == Verdict.NOT_REPRODUCED ? text.unlikeWork() : "";
        return Stream.of(
                        work,
                        text.summary(),
                        text.explanation().replace(work, "").strip())
                .filter(part -> !part.isEmpty())
                .collect(joining(" "));
    }

    /** The facts of the set-up that a verdict takes on trust; empty if there are none. */
    public static String trusted(Comparison comparison) {
        ComparisonFindings findings = new ComparisonFindings(comparison);
        String vouched = comparison.comparable() ? findings.vouched() : "";
        String unsaid = findings.unsaid();
        return ((vouched.isEmpty() ? "" : "Only vouched for: " + vouched + ". ")
                        + (unsaid.isEmpty() ? "" : "Not stated, and taken to be the same: " + unsaid + "."))
                .strip();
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
