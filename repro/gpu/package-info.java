//SOURCES AmdSmi.java
//SOURCES Calibration.java
//SOURCES Card.java
//SOURCES CardFinder.java
//SOURCES CpuMemory.java
//SOURCES Cuda.java
//SOURCES Discovery.java
//SOURCES GpuChoice.java
//SOURCES MemoryProbe.java
//SOURCES Nvml.java
//SOURCES PciBus.java
//SOURCES Sampler.java
//SOURCES Telemetry.java
//SOURCES Tenancy.java
//SOURCES ToolReader.java
//SOURCES XpuSmi.java

/** Which GPUs there are, what they do during a run, and what they could do. */
@NullMarked
package repro.gpu;

import org.jspecify.annotations.NullMarked;
