package repro.client;

import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.client.Encoder.Message;
import repro.result.Request.Status;

/** One request, from taking a connection to the end of its answer. It lives on its client's reading thread. */
final class Call {
    private final Exchange exchange = new Exchange();
    private final Client client;
    private final Message message;
    private final double dueS;
    private final Consumer<Exchange> onBytes;
    private final Consumer<Call> onEnd;
    private @Nullable Connection connection;
    private @Nullable Future<?> timeout;
    private boolean reused;
    private boolean done;

    Call(Client client, Message message, double dueS, Consumer<Exchange> onBytes, Consumer<Call> onEnd) {
        this.client = client;
        this.message = message;
        this.dueS = dueS;
        this.onBytes = onBytes;
        this.onEnd = onEnd;
        exchange.path = message.path();
        exchange.limit = message.limit();
        exchange.requestBytes = message.bodyBytes();
    }

    Exchange exchange() {
        return exchange;
    }

    void start(double deadlineS) {
        if (dueS > Clock.now() + 2 * client.leadS()) {
            // A connection that is taken too early may be closed for lying idle.
            timeout = client.at(dueS - client.leadS(), () -> start(deadlineS));
            return;
        }
        Connection kept = client.idleConnection();
        reused = kept != null;
        if (kept != null) {
            take(kept);
        } else {
            connect();
        }
        if (!done && Double.isFinite(deadlineS)) {
            timeout = client.at(deadlineS, () -> fail(Status.TIMED_OUT, "no complete answer within the time limit"));
        }
    }

    void cancel() {
        fail(Status.CANCELLED, "the run was stopped");
    }

    /** The server has begun to answer a request that was written whole, so nothing will send it again. */
    void delivered() {
        message.bytes().recycle();
    }

    void received() {
        onBytes.accept(exchange);
    }

    void ended() {
        connection = null;
        finish();
    }

    /**
     * A server may close a kept connection just as we use it again, which is no fault of the request, so it gets one more
     * try. The server may also have taken the request and dropped it, so the clock goes on from the first send.
     */
    void broken(String cause) {
        connection = null;
        if (reused && exchange.status == 0 && !client.closing()) {
            reused = false;
            exchange.resent = exchange.sentNs != 0;
            connect();
        } else {
            fail(Status.CUT_OFF, cause);
        }
    }

    private void connect() {
        client.connect(this::take, cause -> fail(Status.UNREACHABLE, cause));
    }

    private void take(Connection taken) {
        if (done) {
            client.release(taken);
            return;
        }
        connection = taken;
        taken.lend(this, message.bytes(), bytes -> {
            if (dueS > Clock.now()) {
                client.sendAt(dueS, () -> taken.send(this, bytes));
            } else {
                taken.send(this, bytes);
            }
        });
    }

    private void fail(Status fault, String cause) {
        if (done) {
            return;
        }
        if (connection != null) {
            connection.close();
        }
        exchange.fail(fault, cause);
        exchange.endedNs = System.nanoTime();
        exchange.withdrawn = fault == Status.CANCELLED && exchange.sentNs == 0;
        if (exchange.sentNs == 0) {
            // It never left. The client was not late, so it counts as sent, and failed, when it was due.
            exchange.sentNs = Double.isNaN(dueS) ? exchange.endedNs : Clock.nanos(dueS);
            exchange.endedNs = Math.max(exchange.endedNs, exchange.sentNs);
        }
        finish();
    }

    private void finish() {
        done = true;
        exchange.plannedNs = Double.isNaN(dueS) ? exchange.sentNs : Clock.nanos(dueS);
        client.ended(exchange);
        onEnd.accept(this);
        if (timeout != null) {
            timeout.cancel(false);
        }
    }
}
