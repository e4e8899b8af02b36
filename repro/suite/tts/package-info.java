//SOURCES HttpProtocol.java Job.java Protocol.java SocketProtocol.java Take.java Trial.java TtsClaims.java
//SOURCES TtsFigures.java TtsFindings.java TtsFold.java TtsPlanner.java TtsRecord.java TtsReplay.java TtsSuite.java
//SOURCES TtsTables.java Waves.java
//FILES data/tts-pilot/setup.json=../../../data/tts-pilot/setup.json
//FILES data/tts-pilot/tts-pilot.json=../../../data/tts-pilot/tts-pilot.json

/** The speech batching pilot: when the listener hears it. */
@NullMarked
package repro.suite.tts;

import org.jspecify.annotations.NullMarked;
