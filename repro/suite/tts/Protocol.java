package repro.suite.tts;

/** A way of asking a server for one trial. */
sealed interface Protocol permits SocketProtocol, HttpProtocol {
    int JOBS = 3;

    Texts texts();

    TrialRecording trial(int maxActive, boolean batchDecode);
}
