package repro.runner;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import repro.analysis.Stats;
import repro.base.Disk;
import repro.base.Fmt;
import repro.base.Programs;

/** The Slurm script of a run: one array task for each unit. */
public record BatchScript(Plan plan, List<Unit> units, Path folder) {
    private static final double START_UP_S = 900;
    private static final Pattern PARALLEL = Pattern.compile("(?:--tensor-parallel-size|--tp-size|--tp|-tp)[= ](\\d+)");

    public String text() {
        List<String> task = new ArrayList<>(Programs.java(Programs.classPath(), "repro.cli.Main", jvmOptions()));
        task.addAll(List.of("task", folder.toAbsolutePath().toString()));
        return Fmt.of(
                """
                #!/bin/sh
                #SBATCH --job-name=repro-%s
                #SBATCH --nodes=1
                #SBATCH --cpus-per-task=%d
                #SBATCH --time=%d
                #SBATCH --output=slurm/%%a.out
                #SBATCH --open-mode=append
                %sexport REPRO_CACHE=%s HF_HUB_OFFLINE=1
                exec %s "$SLURM_ARRAY_TASK_ID"
                """,
                plan.suite(),
                gpus() == 0 ? 2 : 4,
                minutes(),
                gpus() > 0 && !userChoseGpus() ? "#SBATCH --gres=gpu:" + gpus() + "\n" : "",
                Fmt.shell(Disk.cache().toString()),
                Fmt.shell(task));
    }

    /** The user's arguments come after the script's own settings, and so replace them. */
    public List<String> command(List<Integer> tasks) {
        List<String> command = new ArrayList<>(List.of("sbatch", "--parsable", "--chdir=" + folder.toAbsolutePath()));
        command.addAll(arguments());
        command.add("--array=" + tasks.stream().map(String::valueOf).collect(joining(",")));
        command.add(file().toString());
        return command;
    }

    Path file() {
        return folder.toAbsolutePath().resolve("slurm").resolve("job.sh");
    }

    /** Twice the longest unit, and time to start the engine. */
    long minutes() {
        double longestS = Stats.max(Stats.of(units, unit -> unit.length().guessS()));
        return (long) Math.ceil((2 * longestS + START_UP_S) / 60);
    }

    /** As many as the engine is split over. The last flag counts, so the user's beats the record's. */
    int gpus() {
        String command = plan.engine().preview("xpu");
        return plan.engine().builtin()
                ? 0
                : PARALLEL.matcher(command)
                        .results()
                        .mapToInt(m -> Integer.parseInt(m.group(1)))
                        .reduce(1, (_, last) -> last);
    }

    private boolean userChoseGpus() {
        return arguments().stream().anyMatch(argument -> argument.matches("(--gres|--gpus|-G).*"));
    }

    private List<String> arguments() {
        return requireNonNullElse(plan.sbatch(), List.of());
    }

    /** A task compiles and collects garbage as the command that submitted it does. */
    private static List<String> jvmOptions() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.matches("-XX:\\+Use\\w+GC|-XX:Tiered.*|-Xm[ns].*"))
                .toList();
    }
}
