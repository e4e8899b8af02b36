//SOURCES Benchmark.java
//SOURCES Embedded.java
//SOURCES LogText.java
//SOURCES RepeatGroups.java
//SOURCES StatedFigures.java
//SOURCES ToolFigures.java
//SOURCES ToolGist.java
//SOURCES ToolReading.java
//SOURCES Workloads.java

/** What the readers of all tools share: stated figures with their rounding, and the gathering of benchmarks. */
@NullMarked
package repro.format.reading;

import org.jspecify.annotations.NullMarked;
