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
    repro.base.Progress.sendTo(line -> {
        var progress = new org.dflib.jjava.jupyter.kernel.display.DisplayData(line);
        progress.putHTML(Show.progress(line));
        kernel.display(progress);
    });

    // The kernel has no hook around a cell, so its evaluator is wrapped. requirements.txt pins its version.
    var inner = kernel.getEvaluator();
    var field = org.dflib.jjava.kernel.JavaKernel.class.getDeclaredField("evaluator");
    field.setAccessible(true);
    field.set(kernel, new org.dflib.jjava.kernel.execution.CodeEvaluator("cells", -1, java.util.concurrent.TimeUnit.SECONDS) {
        @Override
        public Object eval(jdk.jshell.JShell shell, String code) {
            try {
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
            inner.interrupt();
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
