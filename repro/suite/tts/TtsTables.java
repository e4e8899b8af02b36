package repro.suite.tts;

import java.util.List;
import java.util.stream.IntStream;
import repro.analysis.Columns;
import repro.analysis.Stats;
import tech.tablesaw.api.Table;

/** The rows of a speech record. */
final class TtsTables {
    private record Line(Job job, int index) {}

    private TtsTables() {}

    static List<Table> of(List<Trial> trials, List<Job> jobs) {
        return List.of(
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
    }
}
