//JAVA 25
//SOURCES ../repro/builtin/speech/package-info.java

package scripts;

import repro.builtin.http.Front;
import repro.builtin.speech.SpeechEngine;

/** The built-in speech engine. */
public final class SpeechEngineMain {
    private SpeechEngineMain() {}

    public static void main(String[] args) {
        Front.run(new SpeechEngine(), args);
    }
}
