package repro.format;

/**
 * One successful request in the common vocabulary of docs/metrics.md. NaN where the file does not say.
 *
 * @param lastTokenMs from the send to the last token
 * @param lateMs how long after its planned time it was sent
 */
record Timed(
        double ttftMs,
        double lastTokenMs,
        double latencyMs,
        double inputTokens,
        double outputTokens,
        double chunks,
        double lateMs) {
    double tpotMs() {
        return outputTokens > 1 ? (lastTokenMs - ttftMs) / (outputTokens - 1) : Double.NaN;
    }
}
