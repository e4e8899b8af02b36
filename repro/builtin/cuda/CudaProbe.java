package repro.builtin.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static jcuda.driver.JCudaDriver.cuCtxCreate;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetCount;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuDeviceGetUuid;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoD;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.UUID;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUuuid;
import jcuda.driver.JCudaDriver;

/**
 * Prints one JSON object a line. With no arguments: each visible card and its memory bandwidth. With pairs of busy
 * and idle milliseconds: runs the first card at each duty cycle, and says when, by the wall clock.
 */
public final class CudaProbe {
    private static final ObjectMapper JSON = new ObjectMapper();
    /** Far more than any card's cache. */
    private static final long BUFFER_BYTES = 512L << 20;

    private static final int COPIES = 10;
    private static final int CYCLE_SECONDS = 10;

    private CudaProbe() {}

    public static void run(String... args) throws IOException, InterruptedException {
        JCudaDriver.setExceptionsEnabled(true);
        cuInit(0);
        int[] count = {0};
        cuDeviceGetCount(count);
        for (int index = 0; index < (args.length == 0 ? count[0] : 1); index++) {
            CUdevice device = new CUdevice();
            cuDeviceGet(device, index);
            CUcontext context = new CUcontext();
            cuCtxCreate(context, 0, device);
            if (args.length == 0) {
                System.out.println(identity(device).put("bandwidth_gb_s", bandwidthGbS()));
            }
            for (int i = 0; i + 1 < args.length; i += 2) {
                System.out.println(dutyCycle(identity(device), Long.parseLong(args[i]), Long.parseLong(args[i + 1])));
            }
            cuCtxDestroy(context);
        }
    }

    private static ObjectNode identity(CUdevice device) {
        byte[] name = new byte[256];
        cuDeviceGetName(name, name.length, device);
        CUuuid uuid = new CUuuid();
        cuDeviceGetUuid(uuid, device);
        ByteBuffer bits = ByteBuffer.wrap(uuid.bytes);
        return JSON.createObjectNode()
                .put("uuid", "GPU-" + new UUID(bits.getLong(), bits.getLong()))
                .put("name", new String(name, UTF_8).replaceFirst("(?s)\0.*", ""));
    }

    /** The best of five rounds of copies, each of which reads and writes every byte. */
    private static double bandwidthGbS() {
        CUdeviceptr from = new CUdeviceptr();
        CUdeviceptr to = new CUdeviceptr();
        cuMemAlloc(from, BUFFER_BYTES);
        cuMemAlloc(to, BUFFER_BYTES);
        double best = 0;
        for (int round = 0; round < 5; round++) {
            long startNs = System.nanoTime();
            for (int i = 0; i < COPIES; i++) {
                cuMemcpyDtoD(to, from, BUFFER_BYTES);
            }
            cuCtxSynchronize();
            best = Math.max(best, 2.0 * COPIES * BUFFER_BYTES / (System.nanoTime() - startNs));
        }
        return best;
    }

    private static ObjectNode dutyCycle(ObjectNode result, long busyMs, long idleMs)
            throws IOException, InterruptedException {
        CUmodule module = new CUmodule();
        try (InputStream ptx = requireNonNull(CudaProbe.class.getResourceAsStream("spin.ptx"))) {
            cuModuleLoadData(module, new String(ptx.readAllBytes(), UTF_8));
        }
        CUfunction spin = new CUfunction();
        cuModuleGetFunction(spin, module, "spin");
        Pointer parameters = Pointer.to(Pointer.to(new long[] {busyMs * 1_000_000}));
        // Let the last cycle's work leave NVML's sampling window.
        Thread.sleep(1000);
        long startMs = System.currentTimeMillis();
        long busyNs = 0;
        int stretches = 0;
        while (System.currentTimeMillis() - startMs < CYCLE_SECONDS * 1000L) {
            long launchedNs = System.nanoTime();
            cuLaunchKernel(spin, 1, 1, 1, 1, 1, 1, 0, null, parameters, null);
            cuCtxSynchronize();
            busyNs += System.nanoTime() - launchedNs;
            stretches++;
            Thread.sleep(idleMs);
        }
        return result.put("busy_ms", busyMs)
                .put("idle_ms", idleMs)
                .put("stretches", stretches)
                .put("busy_s", busyNs / 1e9)
                .put("start_epoch_s", startMs / 1e3)
                .put("end_epoch_s", System.currentTimeMillis() / 1e3);
    }
}
