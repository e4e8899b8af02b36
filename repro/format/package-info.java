//SOURCES AiPerf.java AiPerfFiles.java Benchmark.java GuideDistribution.java GuideLlm.java Order.java PeerStudy.java
//SOURCES Timed.java VllmBench.java

/** Readers of other tools' result files. Each recomputes a file by its tool's own definitions, then restates it in ours. */
@NullMarked
package repro.format;

import org.jspecify.annotations.NullMarked;
