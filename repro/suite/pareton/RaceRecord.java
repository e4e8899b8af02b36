package repro.suite.pareton;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.base.Fmt;
import repro.base.Node;
import repro.check.Caveat;
import repro.check.Lateness;
import repro.check.TokenChecks;
import repro.check.Warning;
import repro.page.FirstScreen.Tone;
import repro.page.Section;
import repro.page.TableView;
import repro.report.Figure;
import repro.report.Finding;
import repro.report.Plot;
import repro.result.Condition;
import repro.result.LiveNotes;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Gist;
import repro.study.Reading;
import repro.suite.pareton.Race.Answer;
import repro.suite.pareton.Race.Duel;
import tech.tablesaw.api.Table;

/** The record of a race that repro ran. Its token times are kept, so its score is recomputed. */
final class RaceRecord implements Reading {
    private final Node root;
    private final Race race;
    private final Quality quality;
    private final List<Duel> duels;
    private final List<Claim> claims;

    RaceRecord(Node root) {
        this.root = root;
        race = Race.of(root);
        quality = Quality.of(root.get("logprobs"));
        duels = race.duels(race.candidate());
        Claims checks = new Claims();
        checks.recomputed(
                root.get("result"),
                race.result(quality),
                "by the contest's rules, from the token times and log-probabilities");
        root.matching("/lanes/*/*/*").stream()
                .filter(answer -> !answer.get("by_chunk").flag()
                        && Math.abs(answer.get("tokens").numberOrNaN()
                                        - answer.get("token_offsets_s").json().size())
                                > 1)
                .forEach(answer -> checks.unverifiable(
                        answer.get("tokens"), "the engine's count, which the timed tokens do not confirm"));
        checks.expect(root.get("result"));
        claims = checks.close(root, "/lanes", "/logprobs", "/max_tokens", "/repro");
    }

    @Override
    public String title() {
        return "Is the candidate engine faster than the baseline?";
    }

    @Override
    public Gist gist() {
        double score = race.score(race.candidate());
        if (Double.isNaN(score)) {
            return Gist.of("The baseline answered no prompt, so there is no score.", "");
        }
        if (!quality.faults().isEmpty()) {
            return Gist.of(
                            Fmt.of(
                                    "The candidate is disqualified for its text; on speed alone it would score %.4f.",
                                    score),
                            "")
                    .judged(
                            Tone.BAD,
                            "The candidate is disqualified",
                            "Its text fails because " + String.join("; ", quality.faults()) + ".");
        }
        return Gist.of(
                Fmt.of(
                        race.voided().isEmpty()
                                ? "The candidate scores %.4f (%s): %s."
                                : "The round is void, so it has no score that counts. The candidate would have scored %.4f (%s): %s.",
                        score,
                        quality.label(),
                        Score.meaning(score)),
                quality.checked() ? "" : "The answers' quality was not checked, so fast nonsense would score as well.");
    }

    @Override
    public Section numbers() {
        return Section.of("The numbers")
                .table(TableView.of(table("prompts"))
                        .caption("Each prompt, timed to the last token that both sides have.")
                        .head("failed", "Cut short", ""));
    }

    @Override
    public Map<String, Object> headline() {
        Map<String, Object> headline = race.result(quality);
        Optional.of(root.get("patch_hash"))
                .filter(Node::present)
                .ifPresent(hash -> headline.put("patch_hash", hash.text()));
        return headline;
    }

    @Override
    public List<Finding> notes() {
        List<Finding> findings = new ArrayList<>();
        long failed = duels.stream().filter(Duel::failed).count();
        if (failed > 0) {
            findings.add(Finding.of(
                    "Short or missing answers earn nothing",
                    "On %d of %d prompts the candidate gave under 90%% of the baseline's tokens. Each counts as no speed-up, and together they cost %.3f.",
                    failed,
                    duels.size(),
                    Race.FAILURE_PENALTY * failed / duels.size()));
        }
        findings.add(
                !quality.checked()
                        ? new Finding(
                                "Quality unchecked",
                                "The baseline engine cannot say how likely a text is, so fast nonsense would pass. vLLM can.")
                        : Finding.of(
                                quality.faults().isEmpty() ? "The text passes" : "The text fails",
                                "The baseline gives the candidate's tokens a mean log-probability of %.2f, and its own %.2f.%s",
                                Stats.mean(quality.candidate()),
                                Stats.mean(quality.baseline()),
                                quality.faults().isEmpty()
                                        ? ""
                                        : " It fails because " + String.join("; ", quality.faults()) + "."));
        if (race.voided().isEmpty()) {
            findings.add(Finding.of(
                    "The round stands",
                    "The machine was steady: a second run of the baseline scored %.3f against the first, and the p99 times of the repetitions spread by %s of their median.",
                    race.score(race.again()),
                    Fmt.percent(race.spread())));
        }
        return findings;
    }

    @Override
    public List<Caveat> caveats() {
        List<Caveat> findings = new ArrayList<>();
        if (!race.voided().isEmpty()) {
            findings.add(Warning.VOID_ROUND.of(
                    "Its score does not count, because %s. Race on a quieter machine.",
                    String.join(", and ", race.voided())));
        }
        if (root.matching("/lanes/*/*/*").stream()
                .anyMatch(answer ->
                        answer.get("by_chunk").flag() && !answer.get("error").present())) {
            List<Answer> answers = Stream.of(race.baseline(), race.candidate())
                    .flatMap(lane -> lane.all().stream())
                    .toList();
            findings.add(TokenChecks.timedByChunk(
                    answers.stream().mapToInt(a -> a.offsetsS().length).sum(),
                    answers.stream().mapToInt(Answer::tokens).sum()));
        }
        return findings;
    }

    @Override
    public List<Figure> figures() {
        Plot plot = Plot.xy(
                Fmt.of(
                        "The candidate is faster on %d of %s",
                        duels.stream().filter(duel -> duel.speedUp() > 0).count(), Fmt.count(duels.size(), "prompt")),
                "prompt (in the order sent)",
                "time to the last shared token (s)");
        double[] order = duels.stream().mapToDouble(duel -> duel.prompt() + 1).toArray();
        plot.points(
                "baseline", order, duels.stream().mapToDouble(Duel::baselineS).toArray());
        plot.points(
                "candidate",
                order,
                duels.stream()
                        .mapToDouble(duel -> duel.failed() ? Double.NaN : duel.candidateS())
                        .toArray());
        plot.points(
                "candidate, cut short",
                order,
                duels.stream()
                        .mapToDouble(duel -> duel.failed() ? duel.candidateS() : Double.NaN)
                        .toArray());
        Figure prompts = plot.figure("race", "Each prompt is shown by its repetition with the median end-to-end time.");
        return duels.isEmpty()
                ? List.of()
                : List.of(
                        Score.figure(
                                race.score(race.candidate()),
                                "candidate",
                                "On the median prompt, less any penalty for answers that were cut short."),
                        prompts);
    }

    @Override
    public List<Table> tables() {
        return List.of(Columns.of("prompts", duels)
                .integer("prompt", duel -> duel.prompt() + 1)
                .integer("baseline_tokens", duel -> duel.baseline().tokens())
                .integer("candidate_tokens", duel -> duel.candidate().tokens())
                .number("baseline_s", Duel::baselineS)
                .number("candidate_s", Duel::candidateS)
                .number("speed_up", Duel::speedUp)
                .flag("failed", Duel::failed)
                .table());
    }

    @Override
    public List<Claim> claims() {
        return claims;
    }

    /** Its one run is the candidate's: the repetitions share an engine, so they are not repeats. */
    @Override
    public Result result() {
        Workload workload = Workload.UNKNOWN.stated(
                "prompts",
                root.get("prompts").list().size() + " of repro's own, up to "
                        + root.get("max_tokens").integer() + " tokens");
        // With no shared clock there is no duration, and so no throughput.
        Run run = new Run(
                "",
                race.candidate().all().stream().map(Answer::request).toList(),
                Map.of(Run.DURATION, 0.0),
                0,
                conditions());
        Quantity score = Score.quantity(quality.faults().isEmpty() ? race.score(race.candidate()) : Double.NaN);
        return LiveNotes.result(
                ParetonSuite.NAME,
                LiveNotes.of(root).map(LiveNotes::ofTwoEngines),
                List.of(new Point(workload, Setup.UNKNOWN, List.of(run), List.of(score))));
    }

    private List<Condition> conditions() {
        List<Condition> conditions = new ArrayList<>();
        conditions.add(new Condition(
                "every request to the baseline succeeded",
                Stream.of(race.baseline(), race.again())
                        .flatMap(lane -> lane.all().stream())
                        .map(answer -> answer.request().error())
                        .filter(error -> !error.isEmpty())
                        .findFirst()
                        .map(error -> "a request to the baseline failed: " + error)
                        .orElse(duels.isEmpty() ? "the baseline answered no prompt" : "")));
        double[] lateMs = Stream.of(race.baseline(), race.candidate(), race.again())
                .flatMap(lane -> lane.all().stream())
                .mapToDouble(answer -> answer.request().lateMs())
                .toArray();
        conditions.add(new Condition(Lateness.CONDITION, Lateness.fault(lateMs).orElse("")));
        if (LiveNotes.of(root).filter(LiveNotes::quick).isEmpty()) {
            conditions.add(Condition.of(
                    "the machine was steady enough for the round to stand",
                    race.voided().isEmpty(),
                    "the round is void: " + String.join(", and ", race.voided())));
        }
        return conditions;
    }

    @Override
    public boolean refused() {
        return !quality.faults().isEmpty();
    }
}
