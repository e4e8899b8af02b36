package repro.suite.tts;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.engine.speech.Sound;
import repro.page.Section;
import repro.page.TableView;
import tech.tablesaw.api.Table;

/** The rows of a speech record. */
final class TtsTables {
    private record Line(Job job, int index) {}

    private TtsTables() {}

    static List<Table> of(List<Trial> trials, List<Job> jobs) {
        List<Table> tables = List.of(
                Columns.of("trials", trials)
                        .integer("trial", Trial::index)
                        .integer("max_active", Trial::maxActive)
                        .flag(
                                "batch_decode",
                                trial -> trial.batched() && trial.performance().present())
                        .number("total_ms", Trial::totalMs)
                        .number("longest_wait_ms", trial -> Stats.max(Stats.of(trial.jobs(), Job::waitedMs)))
                        .number("buffer_ms", trial -> Stats.max(Stats.of(trial.jobs(), Job::bufferMs)))
                        .integer(
                                "stalls",
                                trial -> trial.jobs().stream()
                                        .mapToInt(job -> job.stallsMs().length)
                                        .sum())
                        .number("real_time_factor", trial -> Stats.median(Stats.of(trial.jobs(), Job::realTimeFactor)))
                        .number(
                                "server_total_ms",
                                trial -> trial.performance().get("total_ms").numberOrNaN())
                        .number("steps", Trial::stepCount)
                        .number(
                                "gpu_allocated_mb",
                                trial -> trial.performance()
                                        .get("gpu_allocated_mb")
                                        .numberOrNaN())
                        .table(),
                Columns.of("jobs", jobs)
                        .integer("trial", Job::trial)
                        .text("job", Job::id)
                        .number("submitted_ms", Job::submittedMs)
                        .number("reported_ms", Job::reportedMs)
                        .number("waited_ms", Job::waitedMs)
                        .number("audio_ms", Job::audioMs)
                        .number("real_time_factor", Job::realTimeFactor)
                        .integer("stalls", job -> job.stallsMs().length)
                        .number("buffer_ms", Job::bufferMs)
                        .number("prefill_ms", Job::prefillMs)
                        .number(
                                "generation_ms",
                                job -> job.done().get("generation_ms").numberOrNaN())
                        .table(),
                Columns.of(
                                "chunks",
                                jobs.stream()
                                        .flatMap(job -> IntStream.range(
                                                        0, job.chunks().size())
                                                .mapToObj(i -> new Line(job, i)))
                                        .toList())
                        .integer("trial", line -> line.job().trial())
                        .text("job", line -> line.job().id())
                        .integer("chunk", line -> line.index() + 1)
                        .number(
                                "at_ms",
                                line -> line.job().chunks().get(line.index()).atMs())
                        .number(
                                "audio_ms",
                                line -> line.job().chunks().get(line.index()).audioMs())
                        .table(),
                Columns.of(
                                "steps",
                                trials.stream()
                                        .flatMap(trial -> trial.steps().stream())
                                        .toList())
                        .integer("trial", Trial.Step::trial)
                        .integer("step", Trial.Step::index)
                        .number("ms", Trial.Step::ms)
                        .flag("codec", Trial.Step::codec)
                        .table());
        if (jobs.getFirst().sound().isPresent()) {
            Columns.of("sound", jobs)
                    .number(
                            "silence_ms",
                            job -> job.sound().map(Sound::silenceMs).orElse(Double.NaN))
                    .number("first_sound_ms", Job::firstSoundMs)
                    .text("flaw", Job::flaw)
                    .table()
                    .columns()
                    .forEach(tables.get(1)::addColumns);
        }
        return tables;
    }

    /** The tables as the report shows them. */
    static Section shown(List<Trial> trials, List<Job> jobs) {
        List<Table> tables = of(trials, jobs);
        TableView byTrial = TableView.of(tables.get(0))
                .caption("Each trial. The buffer is its jobs' largest, and the real-time factor is their median.")
                .only(
                        "trial",
                        "total_ms",
                        "server_total_ms",
                        "steps",
                        "longest_wait_ms",
                        "buffer_ms",
                        "stalls",
                        "real_time_factor",
                        "gpu_allocated_mb")
                .text("trial", row -> row + " (" + trials.get(row).setting() + ")")
                .head("server_total_ms", "Total by the server's clock", "ms")
                .head("gpu_allocated_mb", "GPU memory allocated", "MB");
        boolean heard = tables.get(1).containsColumn("first_sound_ms");
        TableView byJob = TableView.of(tables.get(1))
                .caption("Each job. The server counts its times from the start of the job's prefill.")
                .only(Stream.of(
                                "trial",
                                "job",
                                "submitted_ms",
                                "waited_ms",
                                "first_sound_ms",
                                "reported_ms",
                                "prefill_ms",
                                "generation_ms",
                                "audio_ms",
                                "buffer_ms",
                                "stalls")
                        .filter(tables.get(1)::containsColumn)
                        .toArray(String[]::new))
                .text(
                        "trial",
                        row -> jobs.get(row).trial() + " ("
                                + trials.get(jobs.get(row).trial()).setting() + ")")
                .head("submitted_ms", "Submitted at", "ms")
                .head("waited_ms", heard ? "Wait for audio" : "Listener's wait", "ms")
                .head("first_sound_ms", "Wait for sound", "ms")
                .head("reported_ms", "First audio, by the server", "ms")
                .head("generation_ms", "Whole job, by the server", "ms");
        List<TableView> views = List.of(byTrial, byJob);
        for (int i = 0; i < views.size(); i++) {
            TableView view = views.get(i);
            tables.get(i).columnNames().stream()
                    .filter(column -> column.endsWith("_ms"))
                    .forEach(column -> view.format(column, time -> Fmt.of("%.0f", time)));
        }
        return Section.of("The numbers").table(byTrial).table(byJob);
    }
}
