package repro.runner;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import repro.base.Fmt;

/** Counts how one unit's requests ended, to tell a measurement from a time during which nothing was served. */
final class Answers {
    private int succeeded;
    private int failed;
    private int timedOut;
    private int unheard;
    private String firstError = "";
    private int succeededSinceFailure;

    /** Counts a journal row, if it is one that stands for a request. */
    void count(String type, ObjectNode row) {
        if (type.equals("row") || type.equals("failure") || type.equals("request")) {
            boolean ok = row.path("ok").asBoolean(!type.equals("failure"));
            count(ok, row.path("error").asText(""));
        }
    }

    synchronized void count(boolean ok, String error) {
        succeededSinceFailure = ok ? succeededSinceFailure + 1 : 0;
        if (ok) {
            succeeded++;
            return;
        }
        firstError = failed++ == 0 ? error : firstError;
        timedOut += error.contains("time limit") ? 1 : 0;
        unheard += nobodyListened(error) ? 1 : 0;
    }

    synchronized boolean anyFailed() {
        return failed > 0;
    }

    /** Whether all that succeeded after the last failure may have been under way before it, so that nothing shows the server to have outlived it. */
    synchronized boolean endedInFailure(int atOnce) {
        return failed > 0 && succeededSinceFailure < Math.max(1, atOnce);
    }

    /**
     * Why the unit measured nothing that can be kept, if that is so. Requests that ran out of time are a result: they
     * show a server that cannot keep up.
     */
    synchronized Optional<String> fault() {
        if (unheard > 0) {
            return Optional.of(
                    Fmt.of("the server was down for %d of %s", unheard, Fmt.count(succeeded + failed, "request")));
        }
        return succeeded == 0 && timedOut == 0 && failed > 0
                ? Optional.of(Fmt.of("no request succeeded (%d failed, the first with: %s)", failed, firstError))
                : Optional.empty();
    }

    private static boolean nobodyListened(String error) {
        return error.startsWith("cannot connect") && error.contains("refused");
    }
}
