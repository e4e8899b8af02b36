//SOURCES Bench.java
//SOURCES BenchAnswer.java
//SOURCES BenchFigures.java
//SOURCES BenchFindings.java
//SOURCES BenchFold.java
//SOURCES BenchPlan.java
//SOURCES BenchPlanner.java
//SOURCES BenchRecord.java
//SOURCES BenchRun.java
//SOURCES BenchTables.java
//SOURCES BenchUnits.java
//SOURCES Capacity.java
//SOURCES ContextCheck.java
//SOURCES Costs.java
//SOURCES Drift.java
//SOURCES Listeners.java
//SOURCES Measurer.java
//SOURCES Medium.java
//SOURCES Prepared.java
//SOURCES PreparedConversations.java
//SOURCES PreparedSpeech.java
//SOURCES PreparedText.java
//SOURCES Preparer.java
//SOURCES RequestRows.java
//SOURCES Saturation.java
//SOURCES SearchFigures.java
//SOURCES ServerFindings.java
//SOURCES ServerLog.java
//SOURCES ServerTimeline.java
//SOURCES Sweep.java
//SOURCES TimeCounts.java
//SOURCES TurnFigure.java
//SOURCES VllmLines.java

//SOURCES search/package-info.java
/** A workload of the user's own, with no published record: repro bench. */
@NullMarked
package repro.suite.bench;

import org.jspecify.annotations.NullMarked;
