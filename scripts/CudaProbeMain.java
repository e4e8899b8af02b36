//JAVA 25
//SOURCES ../repro/builtin/cuda/package-info.java

package scripts;

import repro.builtin.cuda.CudaProbe;

/** Measures the CUDA cards. */
public final class CudaProbeMain {
    private CudaProbeMain() {}

    public static void main(String[] args) throws Exception {
        CudaProbe.run(args);
    }
}
