package repro.lesson;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ObjDoubleConsumer;
import repro.analysis.Columns;
import repro.base.Clock;
import repro.base.Disk;
import repro.base.Json;
import repro.base.Node;
import repro.base.Source;
import repro.cli.Catalog;
import repro.client.Arrivals;
import repro.client.Completion;
import repro.client.Exchange;
import repro.client.HttpCall;
import repro.client.Rehearsal;
import repro.client.Traffic;
import repro.engine.Engine;
import repro.engine.EngineSpec;
import repro.engine.TextApi;
import repro.model.Models;
import repro.study.Outcome;
import repro.study.Study;
import tech.tablesaw.api.Table;

/** The built-in text engine, for experiments by hand. Close it when you are done; it also ends with the notebook. */
public final class Lab implements AutoCloseable {
    private static final double LIMIT_S = 300;
    private static final String PROMPT = "Once upon a time";
    private static final int SHORT_TOKENS = 2;
    private static final int STALL_TOKENS = 100;

    private final Engine engine;
    private final TextApi api;

    private Lab(Engine engine) {
        this.engine = engine;
        api = TextApi.warmedUp(
                engine,
                TextApi.Form.greedy(
                        engine, TextApi.Route.COMPLETIONS, Json.object().put("ignore_eos", true)),
                LIMIT_S);
    }

    /** Starts it with these flags, such as "--slots", "1" or "--prefix-cache". */
    public static Lab start(String... flags) {
        Rehearsal.warm();
        EngineSpec spec = EngineSpec.recipe("builtin", Models.small(), List.of(flags));
        Engine engine = Engine.start(
                spec,
                "cpu",
                Disk.cache().resolve("lab-engine.log"),
                UUID.randomUUID().toString(),
                LIMIT_S);
        try {
            return new Lab(engine);
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
    }

    public String url() {
        return engine.endpoint().toString();
    }

    /** Has the model continue the text for exactly this many tokens. */
    public Completion ask(String prompt, int tokens) {
        Completion completion = api.complete(api.request(prompt, tokens), LIMIT_S);
        if (!completion.ok()) {
            throw engine.failure("the request failed: " + completion.error());
        }
        return completion;
    }

    /** One user who sends a short request as soon as the last is answered, while the engine stalls once. */
    public Table closedLoop(double seconds) {
        return withStall(
                "closed loop",
                seconds,
                (traffic, startS) -> traffic.closed(startS, 1, () -> Clock.now() < startS + seconds, startS + LIMIT_S));
    }

    /** Short requests at a steady rate, whatever became of the earlier ones, while the engine stalls once. */
    public Table openLoop(double perSecond, double seconds) {
        return withStall(
                "open loop",
                seconds,
                (traffic, startS) -> traffic.open(
                        startS, Arrivals.evenly((int) (perSecond * seconds), 1 / perSecond), startS + LIMIT_S));
    }

    /** What repro's own warmed client adds to a first token, with this many requests at once. */
    public static double clientOverheadMs(int atOnce) {
        return Rehearsal.addedMs(Rehearsal.mostAtOnce(atOnce), 0);
    }

    /** A finished race as it would be scored had the candidate stopped each answer after this share of its tokens. */
    public static Study cutShort(Outcome race, double share) {
        Node record = Source.of(race.folder().resolve("record.json")).json();
        ((ObjectNode) record.json()).remove("result");
        record.at("/lanes/candidate").list().stream()
                .flatMap(repetition -> repetition.list().stream())
                .forEach(answer -> {
                    double[] offsetsS = answer.get("token_offsets_s").numbers();
                    double[] kept = Arrays.copyOf(
                            offsetsS, Math.clamp(Math.round(share * offsetsS.length), 0, offsetsS.length));
                    ((ObjectNode) answer.json()).put("tokens", kept.length).set("token_offsets_s", Json.tree(kept));
                });
        return Catalog.suite("pareton").read(Source.of("the cheat", record.json()));
    }

    @Override
    public void close() {
        engine.close();
    }

    /** The stall is real: with one slot, a long request from someone else holds up all that come after it. */
    private Table withStall(String name, double seconds, ObjDoubleConsumer<Traffic> load) {
        List<Completion> answers = new CopyOnWriteArrayList<>();
        HttpCall request = api.request(PROMPT, SHORT_TOKENS);
        Traffic traffic = new Traffic(
                engine.client(), _ -> request, (_, completion) -> answers.add(completion), engine::checkAlive);
        double startS = traffic.prepare(2);
        CompletableFuture<Exchange> stall = engine.client()
                .send(api.request(PROMPT, STALL_TOKENS), startS + seconds / 4, startS + LIMIT_S, _ -> {});
        load.accept(traffic, startS);
        Clock.join(stall);
        return Columns.of(
                        name,
                        answers.stream()
                                .sorted(Comparator.comparingDouble(Completion::sentS))
                                .toList())
                .number("sent_s", answer -> answer.sentS() - startS)
                .number("latency_ms", answer -> 1e3 * answer.elapsedS())
                .table();
    }
}
