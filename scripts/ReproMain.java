//JAVA 25
//SOURCES ../repro/package-info.java
//RUNTIME_OPTIONS --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
//RUNTIME_OPTIONS -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xms128m -Xmn64m -Xlog:disable
//CDS
//MANIFEST Enable-Native-Access=ALL-UNNAMED

package scripts;

/** The command line. */
public final class ReproMain {
    private ReproMain() {}

    public static void main(String[] args) {
        repro.cli.Main.main(args);
    }
}
