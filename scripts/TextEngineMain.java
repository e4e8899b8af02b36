//JAVA 25
//SOURCES ../repro/builtin/text/package-info.java

package scripts;

import repro.builtin.http.Front;
import repro.builtin.text.TextEngine;

/** The built-in text engine. */
public final class TextEngineMain {
    private TextEngineMain() {}

    public static void main(String[] args) {
        Front.run(new TextEngine(), args);
    }
}
