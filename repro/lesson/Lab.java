package repro.lesson;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.base.Clock;
import repro.base.Disk;
import repro.base.Failure;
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

/**
 * The built-in text engine, for experiments by hand. Close it when you are done; it also ends with the notebook. A lab
 * that was closed starts its engine again when it is used, so cells can run in any order.
 */
public final class Lab implements AutoCloseable {
    private static final double LIMIT_S = 300;
    private static final double LONGEST_LOOP_S = 120;
    private static final int MOST_REQUESTS = 2000;
    private static final String PROMPT = "Once upon a time";
    private static final int SHORT_TOKENS = 2;
    private static final int STALL_TOKENS = 100;
    private static final Set<Lab> OPEN = ConcurrentHashMap.newKeySet();

    private record Running(Engine engine, TextApi api) {}

    private final List<String> flags;
    private final String id = UUID.randomUUID().toString();
    private @Nullable Running running;

    private Lab(List<String> flags) {
        this.flags = flags;
    }

    /** Starts it with these flags, such as "--slots", "1" or "--prefix-cache". */
    public static Lab start(String... flags) {
        Lab lab = new Lab(List.of(flags));
        lab.running();
        return lab;
    }

    /** Closes the labs that none of a notebook's variables holds any more. It is given their values as text. */
    public static void closeUnlessIn(Supplier<List<String>> variables) {
        if (!OPEN.isEmpty()) {
            String held = String.join(" ", variables.get());
            OPEN.stream().filter(lab -> !held.contains(lab.toString())).forEach(Lab::close);
        }
    }

    public String url() {
        return running().engine().endpoint().toString();
    }

    /** Has the model continue the text for exactly this many tokens. */
    public Completion ask(String prompt, int tokens) {
        if (prompt.isEmpty() || tokens < 1) {
            throw Failure.input("ask needs a prompt and at least 1 token");
        }
        return using(now -> {
            Completion completion = now.api().complete(now.api().request(prompt, tokens), LIMIT_S);
            if (!completion.ok()) {
                now.engine().checkSurvived();
                throw Failure.run("the request failed: %s", completion.error());
            }
            return completion;
        });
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
        if (!(perSecond * seconds >= 1 && perSecond * seconds <= MOST_REQUESTS)) {
            throw Failure.input("the rate times the seconds should come to between 1 and %d requests", MOST_REQUESTS);
        }
        return withStall(
                "open loop",
                seconds,
                (traffic, startS) -> traffic.open(
                        startS, Arrivals.evenly((int) (perSecond * seconds), 1 / perSecond), startS + LIMIT_S));
    }

    /** What repro's own warmed client adds to a first token, with this many requests at once. */
    public static double clientOverheadMs(int atOnce) {
        return Rehearsal.addedMs(Rehearsal.mostAtOnce(atOnce), 0, false);
    }

    /** A finished race as it would be scored had the candidate stopped each answer after this share of its tokens. */
    public static Study cutShort(Outcome race, double share) {
        if (!(share >= 0 && share <= 1)) {
            throw Failure.input("the share of tokens should be between 0 and 1");
        }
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
        return Study.of(List.of(Catalog.suite("pareton").read(Source.of("the cheat", record.json()))));
    }

    @Override
    public synchronized void close() {
        Running was = running;
        running = null;
        OPEN.remove(this);
        if (was != null) {
            was.engine().close();
        }
    }

    @Override
    public String toString() {
        return "lab " + id;
    }

    private synchronized Running running() {
        if (running == null) {
            Rehearsal.warm();
            EngineSpec spec = EngineSpec.recipe("builtin", Models.small(), flags);
            Engine engine = Engine.start(spec, "cpu", Disk.cache().resolve("lab-engine.log"), id, LIMIT_S);
            try {
                TextApi.Form form = TextApi.Form.greedy(
                        engine, TextApi.Route.COMPLETIONS, Json.object().put("ignore_eos", true));
                running = new Running(engine, TextApi.warmedUp(engine, form, LIMIT_S));
            } catch (RuntimeException e) {
                engine.close();
                throw e;
            }
            OPEN.add(this);
        }
        return running;
    }

    /** Work that fails or is stopped takes the engine with it, so that its requests cannot delay the next cell's. */
    private synchronized <T> T using(Function<Running, T> work) {
        try {
            return work.apply(running());
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** The stall is real: with one slot, a long request from someone else holds up all that come after it. */
    private Table withStall(String name, double seconds, ObjDoubleConsumer<Traffic> load) {
        if (!(seconds > 0 && seconds <= LONGEST_LOOP_S)) {
            throw Failure.input("a loop should last more than 0 seconds, and at most %.0f", LONGEST_LOOP_S);
        }
        List<Completion> answers = using(now -> {
            Engine engine = now.engine();
            List<Completion> all = new CopyOnWriteArrayList<>();
            HttpCall request = now.api().request(PROMPT, SHORT_TOKENS);
            Traffic traffic = new Traffic(
                    engine.client(), _ -> request, (_, completion) -> all.add(completion), engine::checkAlive);
            double startS = traffic.prepare(2);
            CompletableFuture<Exchange> stall = engine.client()
                    .send(now.api().request(PROMPT, STALL_TOKENS), startS + seconds / 4, startS + LIMIT_S, _ -> {});
            load.accept(traffic, startS);
            Clock.join(stall);
            return all;
        });
        double startS = Stats.min(Stats.of(answers, Completion::sentS));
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
