package repro.engine;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import repro.base.Env;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Programs;
import repro.base.Secrets;
import repro.base.Source;
import repro.client.Client;
import repro.client.HttpCall;
import repro.model.Models;

/**
 * How to start one kind of engine and talk to it, as data/engines.json says. docs/architecture.md describes the keys.
 */
public record Recipe(String name, Node data) {
    private static final Map<String, Node> ALL =
            Source.bundled("data/engines.json").json().members();
    private static final Pattern DEVICE = Pattern.compile("--device[= ](\\w+)");

    /** What an engine loads. */
    enum Weights {
        GGUF,
        HUB,
        OLLAMA,
        VOICE
    }

    /** The names that --engine takes. */
    public static List<String> names() {
        return ALL.keySet().stream()
                .filter(name -> !name.equals("builtin-speech"))
                .toList();
    }

    public static Recipe named(String name) {
        Node data = ALL.get(name);
        if (data == null) {
            throw Failure.input("unknown engine '%s'; choose from %s", Fmt.line(name), String.join(", ", names()));
        }
        return new Recipe(name, data);
    }

    /** Which engine a running server is, by the version route that it answers. */
    static Optional<Recipe> recognise(Client client) {
        return names().stream()
                .map(Recipe::named)
                .filter(recipe -> recipe.version(client).isPresent())
                .findFirst();
    }

    public boolean installed() {
        List<String> check = data.get("check").texts();
        return sidecar()
                .map(Sidecar::available)
                .orElseGet(() -> Programs.find(data.get("program").get(0).text())
                                .isPresent()
                        && (check.isEmpty()
                                || Programs.run(60, new ProcessBuilder(check)).ok()));
    }

    public String howToInstall() {
        return sidecar().isPresent()
                ? "run repro through JBang, since the archive has no built-in engine; or use --url, --engine-cmd or another --engine"
                : data.get("install").textOr("");
    }

    /** The model that it runs on a laptop. */
    public String smallModel() {
        return weights() == Weights.VOICE ? Models.smallVoice() : Models.small();
    }

    /** Whether a model that is not ours goes to the engine by its hub name. */
    public boolean loadsFromHub() {
        return weights() == Weights.HUB;
    }

    /** What would give it more "slots", "kv_cache" or "compute", as a sentence without its full stop; empty if we do not know. */
    public String remedy(String lacking) {
        return data.at("/metrics/remedies").get(lacking).textOr("");
    }

    /** Whether its count of running requests may be long out of date. */
    public boolean runningLags() {
        return data.at("/metrics/running_lags").flag();
    }

    /** What makes it serve its metrics; nothing if it always or never does. */
    public Tuning metricsOn() {
        return part("/metrics/on");
    }

    /** For each role, such as "running", the names that its metric has had, the newest first. */
    Map<String, List<String>> metricNames() {
        return Maps.transformValues(data.at("/metrics/names").members(), Node::texts);
    }

    /** How many requests such an engine serves at once, by its own word or by the command that started it; NaN if neither says. */
    double slots(Engine engine) {
        List<String> where = data.at("/metrics/stated_slots").texts();
        double stated = where.isEmpty()
                ? 0
                : engine.client()
                        .call(HttpCall.get(where.getFirst()), 2)
                        .json()
                        .at(where.getLast())
                        .asDouble();
        return stated > 0
                ? stated
                : part("/slots").args().stream()
                        .limit(1)
                        .flatMap(flag -> Pattern.compile(flag.replaceAll("\\b-", "[-_]") + "[= ](\\d{1,9})\\b")
                                .matcher(engine.command())
                                .results())
                        .mapToDouble(match -> Double.parseDouble(match.group(1)))
                        .reduce(Double.NaN, (_, last) -> last);
    }

    Optional<Sidecar> sidecar() {
        return Optional.of(data.get("sidecar")).filter(Node::present).map(node -> new Sidecar(node.text()));
    }

    Weights weights() {
        return Weights.valueOf(data.get("weights").text());
    }

    /** The key that the engine will find in the environment. */
    Optional<String> key() {
        List<String> where = data.get("key").texts();
        Optional<String> key = where.stream()
                .findFirst()
                .flatMap(Env::get)
                .flatMap(value -> Pattern.compile(where.getLast())
                        .matcher(value)
                        .results()
                        .findFirst())
                .map(MatchResult::group);
        key.ifPresent(Secrets::remember);
        return key;
    }

    Optional<String> version(Client client) {
        List<String> where = data.get("version").texts();
        return Optional.ofNullable(client.call(HttpCall.get(where.get(0)), 10)
                .json()
                .at(where.get(1))
                .textValue());
    }

    /** The arguments and environment. The address comes last, so that no flag of the user's can take it off loopback. */
    Tuning tuning(EngineSpec spec, String device, String weights, String port) {
        Map<String, String> values = Map.of(
                "model",
                spec.model(),
                "weights",
                weights,
                "port",
                port,
                "slots",
                "" + spec.slots(),
                "threads",
                "" + spec.threads());
        // A card that we cannot see must not get the CPU's settings if the user has named it.
        String named = DEVICE.matcher(String.join(" ", spec.flags()))
                .results()
                .map(match -> match.group(1))
                .reduce(device, (_, last) -> last);
        Tuning defaults = part("/launch")
                .plus(part("/devices/" + named))
                .plus(spec.cold() ? part("/cold") : null)
                .plus(spec.slots() > 0 ? part("/slots") : null)
                .plus(spec.threads() > 0 ? part("/threads") : null)
                .plus(spec.tuning().get("metrics"))
                .plus(spec.tuning().get("all"))
                .plus(spec.tuning().get(device))
                .fill(values);
        Map<String, String> env = new TreeMap<>(defaults.env());
        env.replaceAll((key, value) -> Env.get(key).orElse(value));
        return new Tuning(defaults.args(), env)
                .plus(new Tuning(spec.flags(), Map.of()))
                .plus(part("/listen").fill(values));
    }

    /** What splits a model over this many cards; empty if the engine has no such switch. */
    Optional<Tuning> tensorParallel(int cards) {
        return Optional.of(part("/tensor_parallel").fill(Map.of("cards", "" + cards)))
                .filter(part -> !part.equals(Tuning.NONE));
    }

    private Tuning part(String pointer) {
        return data.at(pointer).present() ? data.at(pointer).as(Tuning.class) : Tuning.NONE;
    }
}
