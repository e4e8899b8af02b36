//SOURCES ConsoleLog.java
//SOURCES ConsoleRun.java
//SOURCES ConsoleTable.java

/** The table that vLLM's and SGLang's benchmarks print. */
@NullMarked
package repro.format.console;

import org.jspecify.annotations.NullMarked;
