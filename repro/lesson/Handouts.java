package repro.lesson;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import repro.base.Disk;
import repro.base.Source;

/** The files that a student gets: the lessons, their solutions and their data. */
final class Handouts {
    static final List<String> LESSONS = List.of(
            "1-tokens-a-second.ipynb",
            "2-is-the-gpu-busy.ipynb",
            "3-when-does-the-listener-hear-it.ipynb",
            "4-did-the-patch-win.ipynb",
            "5-run-it-yourself.ipynb",
            "6-how-benchmarks-lie.ipynb",
            "7-check-a-number-from-the-internet.ipynb",
            "8-how-much-traffic-can-it-take.ipynb",
            "9-what-can-this-card-do.ipynb");

    static final String SWEEP = "notebooks/data/sweep.json";

    private static final List<String> OTHERS = List.of(
            "solutions.md",
            "data/sweep.json",
            "data/class/16-bit.json",
            "data/class/16-bit-short-context.json",
            "data/class/8-bit.json",
            "data/class/4-bit.json");

    private Handouts() {}

    /** Copies in what the folder lacks. */
    static void copyTo(Path folder) {
        Stream.concat(LESSONS.stream(), OTHERS.stream())
                .filter(name -> !Files.exists(folder.resolve(name)))
                .forEach(name -> Disk.write(
                        folder.resolve(name),
                        Source.bundled("notebooks/" + name).bytes()));
    }
}
