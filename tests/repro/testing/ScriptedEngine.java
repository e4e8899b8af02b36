package repro.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import repro.base.Env;
import repro.base.Fmt;
import repro.base.Source;

/**
 * A scripted server as a process, for --engine-cmd. It takes its pace from the file "pace" in its folder, if there is
 * one. It dies, once, at the request whose number is in the file "die-at". It demands the key in DEMANDED, if that is set.
 */
public final class ScriptedEngine {
    private ScriptedEngine() {}

    public static String command() {
        return Fmt.shell(Cli.java(ScriptedEngine.class)) + " {port}";
    }

    public static void main(String[] args) {
        Path pace = Path.of("pace");
        double gapS =
                Files.exists(pace) ? Double.parseDouble(Source.of(pace).text().strip()) : 0.0002;
        AtomicInteger requests = new AtomicInteger();
        System.out.println("scripted engine, with the key " + System.getenv("OPENAI_API_KEY"));
        new ScriptedServer(Integer.parseInt(args[0]), call -> {
                    String key = call.http().getRequestHeaders().getFirst("Authorization");
                    if (Env.get("DEMANDED")
                            .filter(demanded -> !("Bearer " + demanded).equals(key))
                            .isPresent()) {
                        call.start(401, "text/plain");
                        return;
                    }
                    Path dieAt = Path.of("die-at");
                    if (Files.exists(dieAt) && Files.readString(dieAt).equals("" + requests.incrementAndGet())) {
                        Files.delete(dieAt);
                        System.out.println("out of memory");
                        Runtime.getRuntime().halt(7);
                    }
                    call.tokens(call.maxTokens(), call.warmUp() ? 0 : gapS, " word", 0);
                })
                .page("/health", call -> call.start(200, "text/plain"));
    }
}
