//SOURCES AmdSmi.java
//SOURCES Calibration.java
//SOURCES Card.java Cuda.java Nvml.java Sampler.java Samples.java Signal.java Telemetry.java Tenancy.java XpuSmi.java
//SOURCES CardFinder.java
//SOURCES Discovery.java
//SOURCES GpuChoice.java
//SOURCES PciBus.java
//SOURCES ToolReader.java

/** Which GPUs there are, what they do during a run, and what they could do. */
@NullMarked
package repro.gpu;

import org.jspecify.annotations.NullMarked;
