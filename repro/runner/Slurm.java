package repro.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Programs;
import repro.base.Progress;
import repro.base.Source;
import repro.engine.Engine;
import repro.engine.EngineSpec;
import repro.engine.Recipe;
import repro.gpu.Cuda;
import repro.gpu.Telemetry;
import repro.model.Models;

/** Submits a run's units as array tasks and gathers them over the shared file system. Slurm does the scheduling. */
public record Slurm(RunFolder folder, Plan plan, List<Unit> units) {
    /** Where one unit stands. {@code state} is "done", Slurm's word for a task that it still holds, or "submitted". */
    public record ArrayTask(int task, String unit, String state, String note) {
        public boolean done() {
            return state.equals("done");
        }
    }

    /** Fetches all that a compute node without internet will need. */
    public static void prefetch(EngineSpec spec) {
        if (Programs.find("sbatch").isEmpty()) {
            throw Failure.run("sbatch is not on the PATH; --slurm is for a cluster's login node");
        }

        Engine.prepare(spec);
        if (spec.recipe().filter(Recipe::loadsFromHub).isPresent()
                && !spec.model().equals(Models.small())
                && !new File(spec.model()).exists()) {
            List<String> download = new ArrayList<>(List.of("hf", "download", spec.model()));
            Pattern.compile("--revision[= ](\\S+)")
                    .matcher(spec.preview("cuda"))
                    .results()
                    .forEach(m -> download.addAll(List.of("--revision", m.group(1))));
            Progress.say("Fetching %s for the compute nodes", spec.model());
            Programs.run(6 * 3600, new ProcessBuilder(download)).orFail("hf download");
        }
        if (!spec.builtin()) {
            Cuda.prepare();
        }
    }

    /** Gathers what has finished, submits what Slurm no longer holds, and says where each unit stands. */
    public List<ArrayTask> advance() {
        try (Journal journal = new Journal(folder.path())) {
            Map<String, UnitLog> finished = journal.contents().finished();
            Set<String> done = units.stream()
                    .filter(unit -> unit.logs(finished).isPresent())
                    .map(Unit::id)
                    .collect(toSet());
            // The queue is read first, so that a task which ends meanwhile is not taken for lost.
            Map<Integer, String> queued = done.size() == units.size() ? Map.of() : queued();
            List<ArrayTask> tasks = new ArrayList<>();
            for (int task = 0; task < units.size(); task++) {
                String id = units.get(task).id();
                if (done.contains(id) || gather(task, journal)) {
                    tasks.add(new ArrayTask(task, id, "done", ""));
                } else if (queued.containsKey(task)) {
                    tasks.add(new ArrayTask(task, id, queued.get(task).toLowerCase(Locale.ROOT), ""));
                } else {
                    tasks.add(new ArrayTask(task, id, "submitted", lastWords(task)));
                }
            }
            submit(tasks.stream()
                    .filter(task -> task.state().equals("submitted"))
                    .map(ArrayTask::task)
                    .toList());
            return tasks;
        }
    }

    /** Runs one unit, on a compute node. */
    public void runTask(int task, Telemetry telemetry) {
        if (task < 0 || task >= units.size()) {
            throw Failure.input("the run has no task %d", task);
        }
        if (plan.engine().recipe().filter(Recipe::loadsFromHub).isPresent()
                && telemetry.visible().isEmpty()) {
            throw Failure.run("this node shows no GPU; ask for one with --sbatch=--gres=gpu:1 or another partition");
        }
        Runner.complete(plan, List.of(units.get(task)), folder.path(), taskFolder(task), telemetry);
    }

    private boolean gather(int task, Journal journal) {
        Optional<List<UnitLog>> logs =
                units.get(task).logs(Journal.read(taskFolder(task)).finished());
        if (logs.isEmpty()) {
            return false;
        }
        for (UnitLog log : logs.get()) {
            log.entries()
                    .forEach(entry -> journal.add(
                            log.id(), entry.type(), UnitLog.content(entry.row().get())));
        }
        try (OutputStream all =
                new FileOutputStream(folder.path().resolve("engine.log").toFile(), true)) {
            Files.copy(taskFolder(task).resolve("engine.log"), all);
        } catch (IOException e) {
            Progress.say("The engine's log of task %d is lost: %s", task, Failure.cause(e));
        }
        return true;
    }

    private void submit(List<Integer> tasks) {
        if (tasks.isEmpty()) {
            return;
        }
        BatchScript script = new BatchScript(plan, units, folder.path());
        Disk.write(script.file(), script.text());
        // The answer is "id", or "id;cluster" with --clusters. A site may print a notice around it.
        Programs.Finished answer = Programs.run(120, new ProcessBuilder(script.command(tasks)));
        String job = answer.orFail("sbatch")
                .lines()
                .map(String::strip)
                .filter(line -> line.matches("\\d+(;\\S+)?"))
                .findFirst()
                .orElseThrow(() -> Failure.run("sbatch gave no job id: %s", answer.complaint()));
        folder.note(Map.of(
                "slurm_jobs", Stream.concat(jobs().stream(), Stream.of(job)).toList()));
        Progress.say("Submitted %s as job %s", Fmt.count(tasks.size(), "task"), job);
    }

    /** The state of each task of ours that Slurm still holds. Asking by job id fails once a job is forgotten. */
    private Map<Integer, String> queued() {
        Map<Integer, String> states = new HashMap<>();
        Map<String, List<String>> byCluster = jobs().stream()
                .collect(groupingBy(
                        job -> job.replaceFirst("^[^;]*;?", ""),
                        mapping(job -> job.replaceFirst(";.*", ""), toList())));
        byCluster.forEach((cluster, ids) -> squeue(cluster)
                .lines()
                .map(line -> line.strip().split(" ", -1))
                .filter(fields -> ids.contains(fields[0]))
                .forEach(fields -> states.put(Integer.parseInt(fields[1]), fields[2])));
        return states;
    }

    /** A task that this missed would be submitted twice, so it takes in hidden partitions and drops the user's filters. */
    private static String squeue(String cluster) {
        ProcessBuilder builder =
                new ProcessBuilder("squeue", "--me", "--all", "--noheader", "--array", "--format=%F %K %T");
        if (!cluster.isEmpty()) {
            builder.command().add("--clusters=" + cluster);
        }
        builder.environment().keySet().removeIf(name -> name.startsWith("SQUEUE_") || name.equals("SLURM_CLUSTERS"));
        return Programs.run(120, builder).orFail("squeue");
    }

    private List<String> jobs() {
        return folder.run().get("slurm_jobs").texts();
    }

    /** Why an earlier try ended, as far as its output says. From 25.05, Slurm's own lines start with a time. */
    private String lastWords(int task) {
        Path output = Path.of(taskFolder(task) + ".out");
        if (!Files.exists(output)) {
            return "";
        }
        List<String> lines =
                new String(Source.of(output).bytes(), UTF_8).lines().toList();
        return "again, after: "
                + Fmt.line(lines.reversed().stream()
                        .filter(line -> line.matches("repro:.*|(.*\\s)?slurmstepd\\b.*|\\[[\\dT:.+-]+] error:.*"))
                        .findFirst()
                        .orElse("no message"));
    }

    private Path taskFolder(int task) {
        return folder.path().resolve("slurm").resolve("" + task);
    }
}
