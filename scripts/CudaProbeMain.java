//JAVA 25
//SOURCES ../repro/builtin/cuda/package-info.java ../repro/builtin/http/Scratch.java

package scripts;

import repro.builtin.cuda.CudaProbe;
import repro.builtin.http.Scratch;

/** Measures the CUDA cards. */
public final class CudaProbeMain {
    private CudaProbeMain() {}

    public static void main(String[] args) throws Exception {
        Scratch.use();
        CudaProbe.run(args);
    }
}
