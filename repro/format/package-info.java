//SOURCES AiPerf.java
//SOURCES AiPerfChecks.java
//SOURCES AiPerfFiles.java
//SOURCES BenchFlags.java
//SOURCES ClaimFile.java
//SOURCES ClaimKeys.java
//SOURCES ClaimWriter.java
//SOURCES ConsoleLog.java
//SOURCES ConsoleRun.java
//SOURCES ConsoleTable.java
//SOURCES Entry.java
//SOURCES Formats.java
//SOURCES GuideDistribution.java
//SOURCES GuideLlm.java
//SOURCES GuideRow.java
//SOURCES GuideSettings.java
//SOURCES InferencePerf.java
//SOURCES InferenceX.java
//SOURCES JsonValues.java
//SOURCES LlamaBench.java
//SOURCES LlamaBenchJson.java
//SOURCES LlamaBenchRow.java
//SOURCES LlamaBenchSettings.java
//SOURCES LlamaBenchTables.java
//SOURCES LoadFindings.java
//SOURCES LogText.java
//SOURCES Metadata.java
//SOURCES Order.java
//SOURCES RepeatGroups.java
//SOURCES RunFindings.java
//SOURCES ServeCommand.java
//SOURCES ServingLists.java
//SOURCES ServingResult.java
//SOURCES ServingRows.java
//SOURCES SgLangBench.java
//SOURCES ShownCommand.java
//SOURCES StatedFigures.java
//SOURCES ToolGist.java
//SOURCES ToolStudy.java
//SOURCES TotalsFindings.java
//SOURCES VllmBench.java
//SOURCES Workloads.java

/** Readers of other tools' result files. Each recomputes a file by its tool's own definitions, then restates it in ours. */
@NullMarked
package repro.format;

import org.jspecify.annotations.NullMarked;
