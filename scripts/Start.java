//JAVA 25
/* JBang reads the next line, which the formatter would respace outside this comment.
//COMPILE_OPTIONS --release 11
*/

package scripts;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** The first class to run. It is compiled for an old Java, so that it can tell the user of one what is needed. */
public final class Start {
    private Start() {}

    public static void main(String[] args) throws Throwable {
        int version = Runtime.version().feature();
        if (version < 25) {
            System.err.println("repro: this needs Java 25 or later, and " + System.getProperty("java.home")
                    + " is Java " + version + ". The archive for Linux brings its own (docs/machines.md).");
            System.exit(2);
        }
        MethodHandles.publicLookup()
                .findStatic(
                        Class.forName("scripts.ReproMain"), "main", MethodType.methodType(void.class, String[].class))
                .invokeExact(args);
    }
}
