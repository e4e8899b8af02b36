//SOURCES CudaProbe.java
//DEPS org.jcuda:jcuda:12.6.0 com.fasterxml.jackson.core:jackson-databind:2.23.0 org.jspecify:jspecify:1.0.1
//FILES repro/builtin/cuda/spin.ptx=spin.ptx

/** Measures a CUDA card through the driver API. It runs as its own process. */
@NullMarked
package repro.builtin.cuda;

import org.jspecify.annotations.NullMarked;
