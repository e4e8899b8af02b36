//SOURCES Batching.java
//SOURCES HttpProtocol.java
//SOURCES Job.java
//SOURCES Protocol.java
//SOURCES PublishedTexts.java
//SOURCES SocketProtocol.java
//SOURCES Texts.java
//SOURCES Trial.java
//SOURCES TrialRecording.java
//SOURCES TtsClaims.java
//SOURCES TtsFigures.java
//SOURCES TtsFindings.java
//SOURCES TtsFold.java
//SOURCES TtsPlanner.java
//SOURCES TtsRecord.java
//SOURCES TtsReplay.java
//SOURCES TtsSuite.java
//SOURCES TtsTables.java
//SOURCES Waves.java
//FILES data/tts-pilot/setup.json=../../../data/tts-pilot/setup.json
//FILES data/tts-pilot/tts-pilot.json=../../../data/tts-pilot/tts-pilot.json

/** The speech batching pilot: when the listener hears it. */
@NullMarked
package repro.suite.tts;

import org.jspecify.annotations.NullMarked;
