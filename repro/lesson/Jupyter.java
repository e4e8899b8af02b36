package repro.lesson;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import repro.base.Child;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Programs;
import repro.base.Progress;
import repro.base.Sha256;
import repro.base.Source;

/** A private JupyterLab with the Java kernel. All that it writes stays in our cache and the lessons' folder. */
record Jupyter(Path home) {
    static Jupyter install() {
        Source requirements = Source.bundled("repro/lesson/requirements.txt");
        Jupyter jupyter = new Jupyter(Disk.cache()
                .resolve("jupyter-" + Sha256.of(requirements.bytes()).substring(0, 12)));
        Disk.once(jupyter.home.resolve("installed"), marker -> {
            String python = Stream.of("python3", "python", "py")
                    .filter(name -> Programs.run(
                                    30, name, "-c", "import sys, venv, ensurepip; sys.exit(sys.version_info < (3, 10))")
                            .ok())
                    .findFirst()
                    .orElseThrow(
                            () -> Failure.run(
                                    "the notebooks need Python 3.10 or later with venv. Get it from python.org; on Debian or Ubuntu, apt install python3-venv"));
            Progress.say("Installing JupyterLab and the Java kernel (once)");
            Programs.run(
                            600,
                            python,
                            "-m",
                            "venv",
                            "--clear",
                            jupyter.home.resolve("env").toString())
                    .orFail("making a Python environment");
            Files.write(marker, requirements.bytes());
            Programs.run(3600, jupyter.python("pip", "install", "--quiet", "--no-cache-dir", "-r", marker.toString()))
                    .orFail("pip install");
        });
        jupyter.registerKernel();
        return jupyter;
    }

    /** Serves the folder on loopback, behind Jupyter's token, until the user stops it. */
    int open(Path folder, boolean browser) throws IOException, InterruptedException {
        // JupyterLab would break an error or a line of progress in the middle of a word.
        Disk.write(
                home.resolve("jupyter_config_dir/custom/custom.css"),
                ".jp-OutputArea .jp-OutputArea-output pre { word-break: normal; }\n");
        ProcessBuilder lab = python(
                "jupyterlab",
                "--custom-css",
                "--ip=127.0.0.1",
                "--ServerApp.root_dir=" + folder.toAbsolutePath(),
                "--ServerApp.use_redirect_file=False",
                "--LabApp.news_url=None",
                "--LabApp.extension_manager=readonly",
                "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate");
        if (!browser) {
            lab.command().add("--no-browser");
        }
        if (System.getProperty("user.name").equals("root")) {
            lab.command().add("--allow-root");
        }
        try (Child child = Child.start(lab.inheritIO())) {
            return child.process().waitFor();
        }
    }

    ProcessBuilder python(String... moduleAndArguments) {
        List<String> command = new ArrayList<>(List.of(
                home.resolve(Programs.WINDOWS ? "env/Scripts/python.exe" : "env/bin/python")
                        .toString(),
                "-m"));
        command.addAll(List.of(moduleAndArguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        Stream.of("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
                .forEach(name -> builder.environment()
                        .put(name, home.resolve(name.toLowerCase(Locale.ROOT)).toString()));
        builder.environment().put("JJAVA_CLASSPATH", Programs.classPath());
        builder.environment()
                .put(
                        "JJAVA_STARTUP_SCRIPT",
                        Source.bundled("repro/lesson/startup.jsh").text());
        return builder;
    }

    /** The kernel as installed would run whichever java is on the PATH. */
    private void registerKernel() {
        Path kernel = home.resolve("env/share/jupyter/kernels/java");
        List<String> command = Programs.java(
                kernel.resolve("jjava.jar").toString(),
                "org.dflib.jjava.distro.JJava",
                List.of(
                        "--add-opens=jdk.jshell/jdk.jshell=ALL-UNNAMED",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1"));
        command.add("{connection_file}");
        Json.write(
                kernel.resolve("kernel.json"),
                Json.tree(Map.of(
                        "argv", command, "display_name", "Java", "language", "java", "interrupt_mode", "message")));
    }
}
