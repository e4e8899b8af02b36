//SOURCES AiPerf.java
//SOURCES AiPerfChecks.java
//SOURCES AiPerfFiles.java
//SOURCES Entry.java
//SOURCES Formats.java
//SOURCES GuideDistribution.java
//SOURCES GuideLlm.java
//SOURCES GuideRow.java
//SOURCES GuideSettings.java
//SOURCES InferencePerf.java
//SOURCES JsonValues.java
//SOURCES Metadata.java
//SOURCES Order.java
//SOURCES RunFindings.java
//SOURCES ServingResult.java
//SOURCES ServingRows.java
//SOURCES SgLangBench.java
//SOURCES StatedFigures.java
//SOURCES ToolStudy.java
//SOURCES VllmBench.java
//SOURCES Workloads.java

/** Readers of other tools' result files. Each recomputes a file by its tool's own definitions, then restates it in ours. */
@NullMarked
package repro.format;

import org.jspecify.annotations.NullMarked;
