package repro.suite.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import repro.client.Exchange;
import repro.client.HttpCall;
import repro.result.Request;
import repro.runner.Driver;

/** One run's requests, ready to send, and the way to read their answers. It is all that text, conversations and speech differ in. */
interface Prepared extends AutoCloseable {
    /** An answer as the model has it, and as the journal does. */
    record Answer(Request request, ObjectNode row) {}

    /** When each request or conversation is due, in seconds from the start. */
    double[] dueS();

    /** The request, or a conversation's first. It is good until the next call. */
    HttpCall call(int index);

    /** Gives the driver what follows the first requests, if anything does. */
    default void followUp(Driver driver) {}

    /** How many requests it makes if none fails. */
    default int turns(int index) {
        return 1;
    }

    /** Reads an answer and frees its bytes. Its times count from {@code startS}. */
    Answer read(int index, int turn, Exchange answer, double startS);

    /** What the journal keeps about them. */
    ObjectNode describe();

    @Override
    void close();
}
