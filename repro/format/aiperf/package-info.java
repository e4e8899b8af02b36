//SOURCES AiPerf.java
//SOURCES AiPerfChecks.java
//SOURCES AiPerfFiles.java

/** The files of AIPerf and GenAI-Perf. */
@NullMarked
package repro.format.aiperf;

import org.jspecify.annotations.NullMarked;
