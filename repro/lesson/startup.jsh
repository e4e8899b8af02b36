import java.nio.file.*;
import repro.Repro;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.client.Arrivals;
import repro.lesson.*;
import repro.report.Figure;
import repro.report.Plot;
import repro.study.Outcome;
import repro.study.Study;
import tech.tablesaw.api.*;
import static tech.tablesaw.aggregate.AggregateFunctions.*;

// All that names the kernel or JShell is in this script, so that repro itself depends on neither.
{
    var kernel = (org.dflib.jjava.kernel.JavaKernel) org.dflib.jjava.jupyter.kernel.BaseKernel.notebookKernel();
    var html = org.dflib.jjava.jupyter.kernel.display.mime.MIMEType.TEXT_HTML;
    var png = org.dflib.jjava.jupyter.kernel.display.mime.MIMEType.IMAGE_PNG;
    var renderer = kernel.getRenderer();
    renderer.createRegistration(Table.class).preferring(html).register((table, context) -> {
        context.getOutputContainer().putText(Show.text(table));
        context.getOutputContainer().putHTML(Show.html(table));
    });
    // The picture is an output of its own, since a viewer shows only one form of each output.
    renderer.createRegistration(Figure.class).preferring(html).register((figure, context) -> {
        var picture = new org.dflib.jjava.jupyter.kernel.display.DisplayData(figure.title());
        picture.putData(png, java.util.Base64.getEncoder().encodeToString(figure.png()));
        kernel.display(picture);
        context.getOutputContainer().putText(figure.caption());
        context.getOutputContainer().putHTML(Show.caption(figure));
    });
    renderer.createRegistration(Show.Html.class).preferring(html).register((page, context) -> {
        context.getOutputContainer().putHTML(page.markup());
    });
    renderer.createRegistration(String.class).preferring(html).register((text, context) -> {
        context.getOutputContainer().putText(text);
        context.getOutputContainer().putHTML(Show.html(text));
    });
    repro.base.Progress.sendTo(line -> {
        var progress = new org.dflib.jjava.jupyter.kernel.display.DisplayData(line);
        progress.putHTML(Show.progress(line));
        kernel.display(progress);
    });

    // The kernel has no hooks, so some of its private parts are wrapped. requirements.txt pins its version.
    var parts = new Object() {
        volatile org.dflib.jjava.jupyter.channels.Loop loop;
        org.dflib.jjava.jupyter.channels.JupyterSocket queue;

        java.lang.reflect.Field field(Class<?> type, String name) {
            var found = java.util.Arrays.stream(type.getDeclaredFields()).filter(field -> field.getName().equals(name)).findAny();
            found.ifPresent(field -> field.setAccessible(true));
            return found.orElseGet(() -> field(type.getSuperclass(), name));
        }

        Object get(Object owner, String name) {
            try {
                return field(owner.getClass(), name).get(owner);
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }

        void set(Object owner, String name, Object value) throws IllegalAccessException {
            field(owner.getClass(), name).set(owner, value);
        }
    };
    var inner = kernel.getEvaluator();
    var button = new StopButton(inner::interrupt, () -> (parts.queue.getEvents() & org.dflib.jjava.shaded.org.zeromq.ZMQ.Poller.POLLIN) != 0);

    var loader = parts.get(inner, "loaderDelegate");
    parts.set(loader, "declaredClasses", new java.util.concurrent.ConcurrentHashMap<String, byte[]>((java.util.Map<String, byte[]>) parts.get(loader, "declaredClasses")) {
        @Override
        public byte[] put(String name, byte[] compiled) {
            return super.put(name, StopButton.stoppable(compiled));
        }
    });

    // The kernel's own magics become Java strings, which have a limit. So this one never meets the compiler.
    var writeFile = java.util.regex.Pattern.compile("(?s)\\s*%%writefile +(\\S+) *(?:\\R(.*))?");
    var magics = kernel.getMagicsResolver();
    parts.set(kernel, "magicsResolver", new org.dflib.jjava.jupyter.kernel.magic.MagicsResolver("", "", null) {
        @Override
        public String resolve(String cell) {
            return writeFile.matcher(cell).matches() ? cell : magics.resolve(cell);
        }
    });

    parts.set(kernel, "evaluator", new org.dflib.jjava.kernel.execution.CodeEvaluator("cells", -1, java.util.concurrent.TimeUnit.SECONDS) {
        @Override
        public Object eval(jdk.jshell.JShell shell, String code) {
            // On any other thread a magic such as %%time is running a part of its cell.
            if (!(Thread.currentThread() instanceof org.dflib.jjava.jupyter.channels.Loop loop)) {
                return inner.eval(shell, code);
            }
            parts.queue = ((org.dflib.jjava.jupyter.channels.ShellReplyEnvironment) parts.get(parts.get(kernel.getIO(), "jupyterOut"), "env")).getShell();
            parts.loop = loop;
            return button.run(() -> cell(shell, code));
        }

        Object cell(jdk.jshell.JShell shell, String code) {
            try {
                var file = writeFile.matcher(code);
                if (file.matches()) {
                    repro.base.Disk.write(Path.of(file.group(1)), java.util.Objects.toString(file.group(2), "") + "\n");
                    return null;
                }
                return inner.eval(shell, code);
            } catch (org.dflib.jjava.kernel.execution.EvaluationInterruptedException e) {
                throw Mistake.stopped();
            } catch (org.dflib.jjava.kernel.execution.IncompleteSourceException e) {
                throw Mistake.incomplete();
            } catch (org.dflib.jjava.kernel.execution.CompilationException e) {
                var snippet = e.getBadSnippetCompilation().snippet();
                throw shell.diagnostics(snippet).filter(found -> found.isError()).findFirst()
                        .map(found -> Mistake.notCompiled(found.getMessage(java.util.Locale.ROOT), snippet.source(), found.getStartPosition()))
                        .orElseGet(Mistake::incomplete);
            } catch (RuntimeException e) {
                throw switch (e.getCause()) {
                    case jdk.jshell.EvalException thrown -> Mistake.thrown(thrown.getExceptionClassName(), thrown.getMessage());
                    case jdk.jshell.UnresolvedReferenceException missing ->
                        Mistake.undefined(shell.unresolvedDependencies(missing.getSnippet()).findFirst().orElse(missing.getSnippet().name()));
                    case null, default -> Mistake.thrown(e.getClass().getName(), e.getMessage());
                };
            } finally {
                Lab.closeUnlessIn(() -> shell.variables()
                        .filter(variable -> shell.status(variable).isDefined() && !variable.name().startsWith("$"))
                        .filter(variable -> variable.typeName().matches(".*\\bLab\\b.*"))
                        .map(shell::varValue)
                        .toList());
            }
        }

        @Override
        public void interrupt() {
            var loop = parts.loop;
            if (loop != null) {
                var answerOne = (java.util.function.LongSupplier) parts.get(loop, "loopBody");
                button.press(() -> loop.doNext(() -> button.drain(answerOne::getAsLong)));
            }
        }

        @Override
        public ClassLoader getClassLoader() {
            return inner.getClassLoader();
        }

        @Override
        public void startThreadTelemetryCollection(org.dflib.jjava.jupyter.telemetry.TelemetryCollector<?> collector) {
            inner.startThreadTelemetryCollection(collector);
        }

        @Override
        public void stopThreadTelemetryCollection() {
            inner.stopThreadTelemetryCollection();
        }
    });
}
