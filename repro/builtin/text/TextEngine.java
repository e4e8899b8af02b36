package repro.builtin.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.kherud.llama.LlamaModel;
import de.kherud.llama.ModelParameters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import repro.builtin.http.Front;
import repro.builtin.http.Scratch;

/** The built-in text engine's command line. */
@Command(name = "text-engine", mixinStandardHelpOptions = true)
public final class TextEngine implements Callable<Integer> {
    @Mixin
    private Front front = new Front();

    @Option(names = "--slots", description = "Requests decoded together (default: 4).")
    private int slots = 4;

    @Option(names = "--threads", description = "Threads for inference (default: one for each core).")
    private int threads;

    @Option(names = "--context", description = "Tokens of prompt and answer in each slot (default: 2048).")
    private int context = 2048;

    @Option(names = "--prefix-cache", description = "Reuse the start of a slot's last prompt. Off by default.")
    private boolean prefixCache;

    public TextEngine() {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (slots < 1 || context < 16 || threads < 0) {
            throw new IllegalArgumentException("--slots, --context and --threads must be positive");
        }
        ModelParameters parameters = new ModelParameters()
                .setModel(front.model().toString())
                .setParallel(slots)
                .setCtxSize(slots * context)
                .setGpuLayers(0)
                .enableJinja();
        if (threads > 0) {
            parameters.setThreads(threads).setThreadsBatch(threads);
        }
        Generator generator = new Generator(load(parameters), slots, context, prefixCache);
        return front.serve(
                "llama.cpp b4916",
                Map.of(
                        "/v1/chat/completions",
                        new Completions(generator, front.name(), true),
                        "/v1/completions",
                        new Completions(generator, front.name(), false),
                        "/metrics",
                        (_, reply) -> {
                            reply.start(200, "text/plain; version=0.0.4");
                            reply.bytes(generator.metrics().getBytes(UTF_8));
                        }));
    }

    private static LlamaModel load(ModelParameters parameters) {
        Path folder = Scratch.use();
        System.setProperty("de.kherud.llama.tmpdir", folder.toString());
        Path library = folder.resolve(System.mapLibraryName("jllama"));
        try {
            return new LlamaModel(parameters);
        } catch (UnsatisfiedLinkError e) {
            // The binding says "No native library found" even when it found its own and the system would not load it.
            throw new IllegalStateException(
                    Files.exists(library)
                            ? "llama.cpp's library did not load. It needs OpenMP: on Linux libgomp.so.1 (apt install libgomp1,"
                                    + " or dnf install libgomp), on Windows VCOMP140.DLL (Microsoft's Visual C++ Redistributable)"
                            : "the built-in text engine has no build for this system; use --engine or --url",
                    e);
        }
    }
}
