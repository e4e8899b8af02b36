//SOURCES Load.java LoadClaims.java LoadFigures.java LoadFindings.java LoadFold.java LoadPlanner.java LoadRecord.java
//SOURCES LoadReplay.java LoadSuite.java Pace.java Pooled.java Run.java
//FILES data/vllm-load/setup.json=../../../data/vllm-load/setup.json
//FILES data/vllm-load/vllm-h100.json=../../../data/vllm-load/vllm-h100.json

/** vLLM on an H100: how busy the GPU is under five arrival patterns. */
@NullMarked
package repro.suite.load;

import org.jspecify.annotations.NullMarked;
