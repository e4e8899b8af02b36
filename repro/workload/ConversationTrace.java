package repro.workload;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import repro.analysis.Stats;
import repro.base.Failure;

/**
 * Recorded conversations, in any of three forms: AIPerf's with a list of "turns"; Mooncake's, where the lines of one
 * "session_id" are its turns; and an agent's with a list of "requests", as InferenceX replays them.
 *
 * @param outputLen replaces the file's lengths, if it is given
 */
record ConversationTrace(DatasetFile file, OptionalInt outputLen, int blockTokens, boolean selfTimed)
        implements Dataset {
    static final String NAME = "conversation_trace";
    private static final int MOONCAKE_BLOCK = 512;
    private static final List<String> NOT_TEXT =
            List.of("image", "images", "audio", "audios", "video", "videos", "messages", "payload");

    static ConversationTrace of(FlagValues values) {
        values.integer(Flag.NUM_PROMPTS, 1, Limits.PROMPTS);
        return new ConversationTrace(
                DatasetFile.of(values),
                values.has(Flag.OUTPUT_LEN)
                        ? OptionalInt.of(values.integer(Flag.OUTPUT_LEN, 1, Limits.TOKENS))
                        : OptionalInt.empty(),
                values.has(Flag.TIMED_TRACE_CHUNK_HASH_SIZE)
                        ? values.integer(Flag.TIMED_TRACE_CHUNK_HASH_SIZE, 1, Limits.TOKENS)
                        : MOONCAKE_BLOCK,
                Load.of(values).selfTimed());
    }

    @Override
    public List<Flag> flags() {
        return List.of(Flag.DATASET_PATH);
    }

    @Override
    public Sample sample(Draw draw) {
        Map<String, Session> sessions = new LinkedHashMap<>();
        AtomicLong tokens = new AtomicLong();
        file.read(_ -> true, entry -> {
            String id = entry.json().hasNonNull("session_id")
                    ? entry.get("session_id").toString()
                    : "entry " + entry.index();
            if (sessions.containsKey(id) || sessions.size() < draw.count()) {
                sessions.computeIfAbsent(id, _ -> new Session(draw, id, tokens)).add(entry);
            }
            return true;
        });
        List<Session> inOrder = sessions.values().stream()
                .filter(session -> !session.turns.isEmpty())
                .sorted(Comparator.comparingDouble(session -> selfTimed ? session.startS : 0))
                .toList();
        if (inOrder.isEmpty()) {
            throw Failure.input("%s: no conversation has a turn", file.name());
        }
        if (selfTimed && Double.isNaN(inOrder.getLast().startS)) {
            throw Failure.input(
                    "%s: %s needs a \"timestamp\" on the first turn of each conversation",
                    file.name(), Flag.SELF_TIMED);
        }
        return new Sample(
                inOrder.stream()
                        .map(session -> new Conversation(session.system, session.turns))
                        .toList(),
                Stats.of(inOrder, session -> session.startS));
    }

    /** One conversation, as far as it has been read. */
    private final class Session {
        private final Draw draw;
        private final Pacing pacing;
        private final String id;
        private final AtomicLong tokens;
        private final List<Conversation.Turn> turns = new ArrayList<>();
        private Optional<Prompt> system = Optional.empty();
        private double startS = Double.NaN;

        Session(Draw draw, String id, AtomicLong tokens) {
            this.draw = draw;
            this.id = id;
            this.tokens = tokens;
            pacing = draw.pacing().orElseThrow();
        }

        void add(DatasetFile.Item entry) {
            if (entry.json().has("requests")) {
                AgentTrace.steps(entry, outputLen)
                        .forEach(step -> add(
                                entry,
                                () -> madeUp(id, step.hashes(), step.blockTokens(), step.tokens(), step.output()),
                                step.continues(),
                                step.thinkS(),
                                0));
            } else {
                (entry.json().has("turns") ? entry.items("turns") : List.of(entry)).forEach(this::addMessage);
            }
        }

        private void addMessage(DatasetFile.Item turn) {
            NOT_TEXT.stream().filter(turn.json()::hasNonNull).forEach(key -> {
                throw turn.wrong("it has \"" + key + "\", and repro sends only turns of text");
            });
            String role = turn.json().path("role").asText("user");
            if (role.equals("system") && turns.isEmpty() && system.isEmpty()) {
                system = Optional.of(draw.prompt(draw.marked(turn.text("text")), 0));
                return;
            }
            if (!role.equals("user")) {
                throw turn.wrong(
                        "a turn's \"role\" should be user, or system for the first; the answers are the server's own");
            }
            double atS = turn.seconds("timestamp", 1000);
            startS = turns.isEmpty() ? atS : startS;
            add(
                    turn,
                    () -> prompt(turn),
                    turns.size() - 1,
                    Stats.known(turn.seconds("delay", 1000), 0),
                    Stats.known(atS - startS, 0));
        }

        /** A turn beyond those that are wanted is not made. */
        private void add(
                DatasetFile.Item entry, Supplier<Prompt> maker, int continues, double thinkS, double earliestS) {
            if (turns.size() == Limits.TURNS && pacing.turns() > Limits.TURNS) {
                throw entry.wrong("its conversation has more than the limit of " + Limits.TURNS
                        + " turns; take the first with " + Flag.TURNS);
            }
            if (turns.size() < pacing.turns()) {
                Prompt prompt = maker.get();
                Limits.checkTokens(tokens.addAndGet(prompt.tokens()));
                turns.add(new Conversation.Turn(
                        prompt,
                        continues,
                        pacing.thinkS().orElse(thinkS),
                        pacing.thinkS().isPresent() ? 0 : earliestS));
            }
        }

        private Prompt prompt(DatasetFile.Item turn) {
            int output = outputLen.orElseGet(() -> turn.json().hasNonNull("output_length")
                    ? Math.max(1, turn.whole("output_length", 0))
                    : Integer.parseInt(Flag.CUSTOM_OUTPUT_LEN.byDefault()));
            if (turn.json().hasNonNull("input_length")) {
                return madeUp("", turn.hashes("hash_ids"), blockTokens, turn.whole("input_length", 1), output);
            }
            String text = turn.text(turn.json().hasNonNull("text_input") ? "text_input" : "text");
            return draw.prompt(turns.isEmpty() ? draw.marked(text) : text, output);
        }

        /** Equal hashes of one scope give equal text. What no hash covers is this turn's own. */
        private Prompt madeUp(String scope, List<String> hashes, int block, int length, int output) {
            StringBuilder text = new StringBuilder();
            for (int i = 0; (long) i * block < length; i++) {
                String name = i < hashes.size() ? scope + ":" + hashes.get(i) : id + ":" + turns.size() + ":" + i;
                FillerWords.append(
                        text, draw.seed() + ":" + draw.variant() + ":" + name, Math.min(block, length - i * block));
            }
            return draw.prompt(text.toString(), output);
        }
    }
}
