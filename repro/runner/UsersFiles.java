package repro.runner;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import repro.base.Failure;

/** Keeps a report or a run from replacing files of the same names that the user made. */
public final class UsersFiles {
    private static final List<String> OF_A_REPORT =
            List.of("report.html", "report.md", "claims.csv", "figures", "tables");
    private static final List<String> OF_A_RUN =
            List.of("run.json", Journal.FILE, "engine.log", "audio", "vllm.jsonl", "summary.json");

    private UsersFiles() {}

    static void refuseReportIn(Path folder) {
        if (!begins(folder.resolve("claims.csv"), "(?s)claim,published,recomputed,status,note.*")
                && !isOurPage(folder.resolve("report.html"))) {
            refuseAny(folder, OF_A_REPORT);
        }
    }

    public static boolean isOurPage(Path file) {
        return begins(file, "(?s).*<meta name=\"generator\" content=\"repro.*");
    }

    static void refuseRunIn(Path folder) {
        if (!begins(folder.resolve("run.json"), "(?s)\\{\\s*\"format\" : \\d+,.*\"command\" : \"repro .*")) {
            refuseAny(folder, OF_A_RUN);
        }
    }

    /** A gate's two files have names that a project may well use for its own. */
    public static void refuseGateIn(Path folder) {
        Map.of("gate.md", "(?s)<!-- repro gate -->.*", "junit.xml", "(?s).*<testsuites name=\"repro gate\".*")
                .forEach((name, ours) -> {
                    if (!begins(folder.resolve(name), ours)) {
                        refuseAny(folder, List.of(name));
                    }
                });
    }

    private static void refuseAny(Path folder, List<String> names) {
        for (String name : names) {
            if (holdsSomething(folder.resolve(name).toFile())) {
                throw Failure.input(
                        "%s was not written by repro, and could be overwritten; choose another --out",
                        folder.resolve(name));
            }
        }
    }

    private static boolean holdsSomething(File file) {
        String[] entries = file.list();
        return entries != null ? entries.length > 0 : file.length() > 0;
    }

    private static boolean begins(Path file, String pattern) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(1024), ISO_8859_1).matches(pattern);
        } catch (IOException e) {
            return false;
        }
    }
}
