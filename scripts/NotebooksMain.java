//JAVA 25
//SOURCES ../repro/package-info.java
//RUNTIME_OPTIONS --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow

package scripts;

import repro.lesson.Notebooks;

/** Sets up JupyterLab and opens the lessons. */
public final class NotebooksMain {
    private NotebooksMain() {}

    public static void main(String[] args) {
        System.exit(Notebooks.execute(args));
    }
}
