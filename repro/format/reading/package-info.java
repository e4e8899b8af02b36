//SOURCES Benchmark.java
//SOURCES Digits.java
//SOURCES JsonValues.java
//SOURCES LoadChecks.java
//SOURCES LogText.java
//SOURCES Order.java
//SOURCES RepeatGroups.java
//SOURCES RunFindings.java
//SOURCES StatedFigures.java
//SOURCES ToolGist.java
//SOURCES ToolStudy.java
//SOURCES TotalsFindings.java
//SOURCES Workloads.java

/** What the readers of all tools share: stated figures with their rounding, and the gathering of benchmarks. */
@NullMarked
package repro.format.reading;

import org.jspecify.annotations.NullMarked;
