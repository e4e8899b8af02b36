//SOURCES LoadClaims.java
//SOURCES LoadFigures.java
//SOURCES LoadFindings.java
//SOURCES LoadFold.java
//SOURCES LoadGist.java
//SOURCES LoadPlanner.java
//SOURCES LoadRecord.java
//SOURCES LoadReplay.java
//SOURCES LoadResult.java
//SOURCES LoadRun.java
//SOURCES LoadSuite.java
//SOURCES LoadTables.java
//SOURCES Pace.java
//SOURCES Pooled.java
//SOURCES TrafficPattern.java
//FILES data/vllm-load/setup.json=../../../data/vllm-load/setup.json
//FILES data/vllm-load/vllm-h100.json=../../../data/vllm-load/vllm-h100.json

/** vLLM on an H100: how busy the GPU is under five arrival patterns. */
@NullMarked
package repro.suite.load;

import org.jspecify.annotations.NullMarked;
