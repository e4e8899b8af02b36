//SOURCES Load.java LoadClaims.java LoadFigures.java LoadFindings.java LoadFold.java LoadPlanner.java
//SOURCES LoadQuantities.java LoadRecord.java LoadReplay.java LoadSuite.java LoadTables.java Pace.java Pooled.java
//SOURCES Run.java
//FILES data/vllm-load/setup.json=../../../data/vllm-load/setup.json
//FILES data/vllm-load/vllm-h100.json=../../../data/vllm-load/vllm-h100.json

/** vLLM on an H100: how busy the GPU is under five arrival patterns. */
@NullMarked
package repro.suite.load;

import org.jspecify.annotations.NullMarked;
