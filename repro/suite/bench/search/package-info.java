//SOURCES Probe.java
//SOURCES ProbeJudge.java
//SOURCES RateSearch.java
/** The search for the highest rate that a server sustains: which rate to try next, and how a probe went. */
@NullMarked
package repro.suite.bench.search;

import org.jspecify.annotations.NullMarked;
