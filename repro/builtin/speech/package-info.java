//SOURCES SpeechEngine.java ../http/package-info.java
//DEPS io.github.givimad:piper-jni:1.2.0-c0670df

/** The built-in speech engine: Piper behind /v1/audio/speech. It runs as its own process. */
@NullMarked
package repro.builtin.speech;

import org.jspecify.annotations.NullMarked;
