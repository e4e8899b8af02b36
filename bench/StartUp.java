//JAVA 25
//SOURCES ../repro/package-info.java

package bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Clock;
import repro.base.Disk;
import repro.base.Fmt;
import repro.base.Programs;

/**
 * Times a command of repro beside a JBang hello-world, in turns and from warm caches. From the project's root:
 * {@code ./jbang bench/StartUp.java [ARGUMENTS OF REPRO]}. Without arguments it times {@code expect}.
 */
public final class StartUp {
    private static final int ROUNDS = 15;
    private static final String EXPECT =
            "expect --hardware 4090 --model Llama-3.1-8B --precision Q4_K_M --measured 120";

    private StartUp() {}

    public static void main(String[] args) throws IOException {
        Path scratch = Files.createTempDirectory("repro-bench");
        Path hello = scratch.resolve("Hello.java");
        Disk.write(
                hello,
                "//JAVA 25\nclass Hello { public static void main(String[] a) { System.out.println(\"Hello\"); } }\n");
        List<List<String>> commands = List.of(
                List.of("./jbang", hello.toString()),
                Stream.concat(
                                Stream.of("./jbang", "repro@catalog"),
                                Stream.of(args.length > 0 ? args : EXPECT.split(" ", -1)))
                        .toList());
        double[][] seconds = new double[commands.size()][ROUNDS];
        // The first two rounds build each program and its cache of classes, and are overwritten.
        for (int round = -2; round < ROUNDS; round++) {
            for (int i = 0; i < commands.size(); i++) {
                double startS = Clock.now();
                Programs.run(600, new ProcessBuilder(commands.get(i))).orFail(Fmt.shell(commands.get(i)));
                seconds[i][Math.max(0, round)] = Clock.now() - startS;
            }
        }
        Disk.delete(scratch);
        double floor = Stats.median(seconds[0]);
        double ours = Stats.median(seconds[1]);
        System.out.println(Fmt.of(
                "Medians of %d rounds: hello-world %.2f s, repro %.2f s, ratio %.2f",
                ROUNDS, floor, ours, ours / floor));
    }
}
