//SOURCES InferencePerf.java

/** The summaries of inference-perf. */
@NullMarked
package repro.format.inferenceperf;

import org.jspecify.annotations.NullMarked;
