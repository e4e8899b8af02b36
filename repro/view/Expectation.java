package repro.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.analysis.Units;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.check.LimitChecks;
import repro.check.Severity;
import repro.check.Warning;
import repro.limit.Placement;
import repro.limit.Rig;
import repro.limit.Speed;
import repro.limit.Standing;
import repro.limit.facts.Device;
import repro.limit.facts.Found;
import repro.page.FirstScreen;
import repro.page.FirstScreen.Tone;
import repro.page.Report;
import repro.page.Section;
import repro.report.Figure;
import repro.report.Finding;
import repro.study.RoofFigure;

/** What some hardware can do with a model: the answer of {@code repro expect}. A figure that cannot be given is NaN. */
public final class Expectation {
    private static final int MOST_TOKENS = 100_000_000;
    private static final int MOST_STREAMS = 1_000_000;

    private final Placement placed;
    private final Rig rig;
    private final Speed speed;

    /** For one stream with an empty context. */
    public Expectation(Rig rig) {
        this(rig, new Speed(Speed.Kind.STATED_OUTPUT, Double.NaN, 1, 0, 0, false));
    }

    private Expectation(Rig rig, Speed speed) {
        this.rig = rig;
        this.speed = speed;
        placed = new Placement(rig, speed);
    }

    /** The same for prompts and answers of these lengths, and this many requests at once. */
    public Expectation at(int inputLen, int outputLen, int streams) {
        if (Math.min(inputLen, outputLen) < 0 || Math.max(inputLen, outputLen) > MOST_TOKENS) {
            throw Failure.input("--input-len and --output-len must be from 0 to %d tokens", MOST_TOKENS);
        }
        if (streams < 1 || streams > MOST_STREAMS) {
            throw Failure.input("--max-concurrency must be from 1 to %d", MOST_STREAMS);
        }
        return new Expectation(rig, new Speed(speed.kind(), speed.value(), streams, inputLen, outputLen, false));
    }

    /** The same beside a speed that someone got, in output tokens a second over all streams. */
    public Expectation measured(double tokensPerS) {
        if (!(tokensPerS > 0 && Double.isFinite(tokensPerS))) {
            throw Failure.input("--measured must be a number of tokens a second above 0");
        }
        return new Expectation(
                rig, new Speed(speed.kind(), tokensPerS, speed.streams(), speed.input(), speed.output(), false));
    }

    /** Whether the weights and every stream's cache fit in the memory; also true if that is not known. */
    public boolean fits() {
        return !(placed.neededBytes() > rig.memoryBytes());
    }

    public double weightsGb() {
        return rig.weightBytes() / 1e9;
    }

    public double limitTokS() {
        return placed.limit();
    }

    public double prefillLimitTokS() {
        return rig.roof().prefill();
    }

    public double expectedTokS() {
        return placed.expected();
    }

    /** The two ends of the range that holds 80% of real results. */
    public double[] expectedRangeTokS() {
        return new double[] {placed.expectedLow(), placed.expectedHigh()};
    }

    public double shareOfLimit() {
        return placed.share();
    }

    public List<Finding> findings() {
        return Finding.worstFirst(Stream.concat(
                        LimitChecks.ofSpeed(placed).stream(),
                        Stream.of(rig)
                                .filter(_ -> rig.weightBytes() > rig.memoryBytes())
                                .map(LimitChecks::doesNotFit))
                .map(caveat -> new Finding(caveat.kind().id(), caveat.severity(), caveat.title(), caveat.text()))
                .toList());
    }

    public Figure figure() {
        return RoofFigure.underOneRoof(List.of(placed));
    }

    public ObjectNode json() {
        ObjectNode json = Json.object()
                .put(
                        "answer",
                        String.join(" ", fitting(), likely(), limit(), judged()).strip());
        json.set("fits", Json.tree(Double.isNaN(rig.memoryBytes()) ? null : fits()));
        json.set("weights_gb", Json.tree(weightsGb()));
        json.set("limit_tok_s", Json.tree(limitTokS()));
        json.set("prefill_limit_tok_s", Json.tree(prefillLimitTokS()));
        json.set("expected_tok_s", Json.tree(expectedTokS()));
        json.set("expected_range_tok_s", Json.tree(Double.isNaN(expectedTokS()) ? null : expectedRangeTokS()));
        json.set("share_of_limit", Json.tree(shareOfLimit()));
        ArrayNode findings = json.putArray("findings");
        findings().forEach(finding -> findings.add(Json.tree(finding)));
        ArrayNode facts = json.putArray("facts");
        fact(
                        facts,
                        "hardware",
                        rig.device().name(),
                        rig.hardware(),
                        rig.device().source())
                .setAll((ObjectNode) Json.tree(Map.of(
                        "devices", rig.device().count(),
                        "memory_gib", rig.device().memoryGib(),
                        "bandwidth_gb_s", rig.device().bandwidthGbS(),
                        "tflops", rig.roof().flops() / 1e12)));
        fact(facts, "model", rig.model().name(), rig.shape(), rig.model().source())
                .put("parameters_b", rig.model().parameters() / 1e9)
                .put("active_parameters_b", rig.model().active() / 1e9);
        fact(facts, "precision", rig.precision().name(), rig.weights(), "")
                .put("bits", rig.precision().bits());
        return json;
    }

    public void write(Path folder) {
        new Report(
                        top(),
                        List.of(
                                Section.ofFindings("What a careful reader finds", findings()),
                                Section.of("The arithmetic")
                                        .code(Working.of(placed))
                                        .figures(List.of(figure()))),
                        List.of(),
                        List.of())
                .write(folder);
    }

    /** What the command prints. */
    @Override
    public String toString() {
        FirstScreen top = top();
        return top.plain()
                + findings().stream()
                        .filter(finding -> !top.says(finding))
                        .map(finding -> "\n" + finding.listed())
                        .collect(Collectors.joining())
                + "\nThe arithmetic:\n"
                + Working.of(placed).indent(2);
    }

    private FirstScreen top() {
        List<Finding> findings = findings();
        Tone tone = findings.stream().anyMatch(finding -> finding.severity() == Severity.SERIOUS)
                ? Tone.BAD
                : findings.isEmpty() ? Tone.NEUTRAL : Tone.UNSURE;
        return FirstScreen.titled(Fmt.of(
                        "What can %s do with %s in %s?",
                        rig.device().name(), rig.model().name(), rig.precision().name()))
                .answer(
                        tone,
                        String.join(
                                " ",
                                tone == Tone.BAD
                                        ? Fmt.of(
                                                "The measured %s is more than it can give %s.",
                                                Units.tokensPerS(speed.value()), streams())
                                        : "",
                                fitting(),
                                likely(),
                                limit()))
                .covering(List.of(Warning.DOES_NOT_FIT.id()))
                .line("Your speed", judged())
                .know(rig.remarks());
    }

    private String fitting() {
        if (Double.isNaN(rig.memoryBytes())) {
            return Fmt.of("It needs %s; give --memory to learn whether that fits.", Units.gb(placed.neededBytes()));
        }
        double cache = placed.neededBytes() - rig.weightBytes();
        return Fmt.of(
                "It %s: the weights take %s%s, of %s.",
                fits() ? "fits" : "does not fit",
                Units.gb(rig.weightBytes()),
                cache > 0 ? " and the cache " + Units.gb(cache) : "",
                Units.memory(rig.memoryBytes()));
    }

    private String likely() {
        return placed.noExpectation()
                .map(why -> "There is no expectation, since " + why + ".")
                .orElseGet(() -> Fmt.of(
                        "Expect about %s tokens/s, and %s to %s in 8 cases of 10%s.",
                        Fmt.rough(expectedTokS()),
                        Fmt.rough(placed.expectedLow()),
                        Fmt.rough(placed.expectedHigh()),
                        rig.device().family().equals("cpu")
                                ? ", if a CPU is like the GPUs that this is fitted on"
                                : ""));
    }

    private String limit() {
        return Fmt.of(
                "Plain decoding cannot pass %s %s%s.",
                Units.tokensPerS(limitTokS()),
                streams(),
                Double.isNaN(prefillLimitTokS())
                        ? ""
                        : ", and prompts cannot be read at over " + Units.tokensPerS(prefillLimitTokS()));
    }

    private String streams() {
        return speed.streams() == 1 ? "for one stream" : "over " + Fmt.number(speed.streams()) + " streams";
    }

    /** How good the measured speed is; empty if there is none. */
    private String judged() {
        if (Double.isNaN(speed.value())) {
            return "";
        }
        String share = Fmt.of(
                "The measured %s is %s of the limit", Units.tokensPerS(speed.value()), Units.ofLimit(shareOfLimit()));
        if (shareOfLimit() > 1 && speed.streams() == 1) {
            return share
                    + ", if it is the speed of one request. If it is the total of several at once, give their number with --max-concurrency.";
        }
        if (placed.standing() != Standing.WITHIN || Double.isNaN(expectedTokS())) {
            return share + ".";
        }
        if (speed.value() < placed.expectedLow()) {
            return share + ", and below the likely range. It may be held back by " + LimitChecks.brakes(rig) + ".";
        }
        return share
                + (speed.value() > placed.expectedHigh()
                        ? ", and better than 9 in 10 get."
                        : ", and within the likely range.");
    }

    private static ObjectNode fact(ArrayNode facts, String name, String value, Found<?> found, String source) {
        return facts.addObject()
                .put("name", name)
                .put("value", value)
                .put(
                        "basis",
                        source.equals(Device.MEASURED)
                                ? source
                                : found.sure() && found.remark().isEmpty() ? "stated" : "assumed")
                .put("source", source)
                .put("remark", found.remark());
    }
}
