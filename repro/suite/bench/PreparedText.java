package repro.suite.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import repro.base.Spool;
import repro.client.Client;
import repro.client.Completion;
import repro.client.Exchange;
import repro.client.HttpCall;
import repro.engine.Engine;
import repro.engine.TextApi;
import repro.result.Request;
import repro.workload.Flag;
import repro.workload.PointSettings;
import repro.workload.Prompt;
import repro.workload.RequestFormat;
import repro.workload.Requests;

/** Requests for text that stand alone. Of each, only its time and its two lengths stay in memory. */
final class PreparedText implements Prepared {
    /** What sending text needs, in conversations too. */
    static final class Sending {
        final RequestFormat format;
        final String model;
        final TextApi api;
        final String idPrefix;
        final ObjectNode description;
        private final Client client;
        private final boolean fullLength;

        Sending(PointSettings point, Engine engine, TextApi api, ObjectNode description) {
            this.api = api;
            this.description = description;
            format = point.format();
            model = engine.servedName();
            client = engine.client();
            idPrefix = point.given(Flag.REQUEST_ID_PREFIX)
                    ? point.text(Flag.REQUEST_ID_PREFIX)
                    : "bench-" + UUID.randomUUID().toString().substring(0, 8) + "-";
            // It holds even where the server refused the field, because the answers are then shorter than the
            // workload's.
            fullLength = format.fields().path("ignore_eos").asBoolean();
        }

        /** {@code sentTokens} is the prompt's length by our own count. */
        Answer read(int index, int turn, Exchange exchange, int sentTokens, int maxTokens, double startS) {
            Completion answer = client.completion(exchange);
            Request request = RequestRows.timed(answer, turn, sentTokens, fullLength ? maxTokens : Double.NaN, startS);
            return new Answer(request, RequestRows.write(index, request, answer.unshownSteps(), answer.text()));
        }
    }

    private final Sending sending;
    private final Spool spool = new Spool();
    private final HttpCall model;
    private final byte[] body;
    private final double[] dueS;
    private final int[] promptTokens;
    private final int[] maxTokens;

    PreparedText(Sending sending, Requests requests) {
        this.sending = sending;
        List<Prompt> prompts = requests.prompts();
        model = sending.api.request("", 1);
        dueS = requests.dueS();
        promptTokens = prompts.stream().mapToInt(Prompt::tokens).toArray();
        maxTokens = new int[prompts.size()];
        for (Prompt prompt : prompts) {
            HttpCall call = sending.api.request(sending.format.body(sending.model, prompt));
            maxTokens[spool.add(call.body())] = call.limit().tokens();
        }
        body = new byte
                [IntStream.range(0, prompts.size()).map(spool::length).max().orElse(0)];
    }

    /** Every body is read into the same array, so that long prompts make no garbage. */
    @Override
    public HttpCall call(int index) {
        return new HttpCall(
                        model.path(),
                        spool.read(index, body),
                        spool.length(index),
                        model.headers(),
                        new HttpCall.Limit(model.limit().field(), maxTokens[index]))
                .withId(sending.idPrefix + index);
    }

    @Override
    public double[] dueS() {
        return dueS;
    }

    @Override
    public Answer read(int index, int turn, Exchange answer, double startS) {
        return sending.read(index, turn, answer, promptTokens[index], maxTokens[index], startS);
    }

    @Override
    public ObjectNode describe() {
        return sending.description;
    }

    @Override
    public void close() {
        spool.close();
    }
}
