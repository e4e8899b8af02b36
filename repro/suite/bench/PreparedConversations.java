package repro.suite.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import repro.client.Completion;
import repro.client.Exchange;
import repro.client.HttpCall;
import repro.client.Traffic;
import repro.runner.Driver;
import repro.workload.Conversation;
import repro.workload.Requests;

/** Conversations, each turn of which is made once the answer before it has come. Answers stay in memory until their conversation ends. */
final class PreparedConversations implements Prepared {
    private final PreparedText.Sending sending;
    private final Requests requests;
    private final Map<Integer, History> open = new ConcurrentHashMap<>();

    /** When a conversation began, and its answers so far. */
    private record History(double startS, List<Completion> answers) {}

    PreparedConversations(PreparedText.Sending sending, Requests requests) {
        this.sending = sending;
        this.requests = requests;
    }

    @Override
    public double[] dueS() {
        return requests.dueS();
    }

    @Override
    public HttpCall call(int index) {
        return call(index, 0, List.of());
    }

    @Override
    public void followUp(Driver driver) {
        driver.converse(
                this::after, IntStream.range(0, dueS().length).map(this::turns).sum());
    }

    @Override
    public int turns(int index) {
        return requests.conversations().get(index).turns().size();
    }

    @Override
    public Answer read(int index, int turn, Exchange exchange, double startS) {
        Conversation conversation = requests.conversations().get(index);
        List<Completion> before =
                turn == 1 ? List.of() : requireNonNull(open.get(index)).answers();
        int sent = conversation.tokens(turn - 1, place -> before.get(place).tokens());
        Answer answer =
                sending.read(index, turn, exchange, sent, exchange.limit().tokens(), startS);
        if (turn == turns(index) || !answer.request().ok()) {
            open.remove(index);
        }
        return answer;
    }

    @Override
    public ObjectNode describe() {
        return sending.description;
    }

    @Override
    public void close() {
        open.clear();
    }

    /** A failed turn ends its conversation. */
    private Optional<Traffic.NextTurn> after(int index, int turn, Completion answer) {
        if (turn == turns(index) || !answer.ok()) {
            return Optional.empty();
        }
        History history = open.computeIfAbsent(index, _ -> new History(answer.sentS(), new CopyOnWriteArrayList<>()));
        history.answers().add(answer);
        Conversation.Turn next = requests.conversations().get(index).turns().get(turn);
        return Optional.of(new Traffic.NextTurn(
                call(index, turn, history.answers()),
                Math.max(answer.doneS() + next.thinkS(), history.startS() + next.earliestS())));
    }

    private HttpCall call(int index, int place, List<Completion> answers) {
        Conversation conversation = requests.conversations().get(index);
        ArrayNode messages =
                conversation.messages(place, earlier -> answers.get(earlier).text());
        return sending.api
                .request(sending.format.body(
                        sending.model, messages, conversation.prompt(place).maxTokens()))
                .withId(sending.idPrefix + index + "-" + (place + 1));
    }
}
