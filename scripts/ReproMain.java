//JAVA 25
//SOURCES ../repro/package-info.java
//RUNTIME_OPTIONS --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
//RUNTIME_OPTIONS --add-exports=java.base/sun.nio.ch=ALL-UNNAMED
//RUNTIME_OPTIONS -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xms64m -Xmn16m
//RUNTIME_OPTIONS -XX:MaxTenuringThreshold=1 -XX:MetaspaceSize=256m -Xlog:disable
//RUNTIME_OPTIONS -XX:Tier3LoadFeedback=100000 -XX:TieredCompileTaskTimeout=10000
//CDS
//DEPS Start.java
//FILES scripts/ReproMain.java=ReproMain.java
/* JBang reads the next line, which the formatter would respace outside this comment.
//MAIN scripts.Start
*/

package scripts;

import repro.cli.JvmOptions;
import repro.cli.Main;

/** The command line. */
public final class ReproMain {
    private ReproMain() {}

    public static void main(String[] args) {
        if (ReproMain.class.getModule().isNativeAccessEnabled()) {
            Main.main(args);
        } else {
            // An exported jar carries no JVM options.
            System.exit(JvmOptions.restartWithThem(args));
        }
    }
}
