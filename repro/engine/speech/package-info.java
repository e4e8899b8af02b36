//SOURCES Sound.java
//SOURCES SpeechApi.java

/** Asking an engine for speech, and examining what comes. */
@NullMarked
package repro.engine.speech;

import org.jspecify.annotations.NullMarked;
