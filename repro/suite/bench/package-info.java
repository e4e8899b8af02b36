//SOURCES Bench.java
//SOURCES BenchFigures.java
//SOURCES BenchFindings.java
//SOURCES BenchFold.java
//SOURCES BenchPlan.java
//SOURCES BenchPlanner.java
//SOURCES BenchPoint.java
//SOURCES BenchRecord.java
//SOURCES BenchRequest.java
//SOURCES BenchRun.java
//SOURCES BenchTables.java
//SOURCES BenchUnits.java
//SOURCES CacheFindings.java
//SOURCES Capacity.java
//SOURCES ContextCheck.java
//SOURCES Costs.java Drift.java
//SOURCES Goodput.java
//SOURCES Measurer.java
//SOURCES PreparedRequests.java
//SOURCES PromptFindings.java
//SOURCES Probe.java
//SOURCES ProbeJudge.java
//SOURCES QueueGrowth.java
//SOURCES RateSearch.java
//SOURCES Sweep.java TimeCounts.java
//SOURCES VllmLines.java

/** A workload of the user's own, with no published record: repro bench. */
@NullMarked
package repro.suite.bench;

import org.jspecify.annotations.NullMarked;
