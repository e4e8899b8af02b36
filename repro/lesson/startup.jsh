import java.nio.file.*;
import repro.Repro;
import repro.analysis.Stats;
import repro.client.Arrivals;
import repro.lesson.*;
import repro.report.Figure;
import repro.report.Plot;
import repro.study.Outcome;
import repro.study.Study;
import tech.tablesaw.api.*;
import static tech.tablesaw.aggregate.AggregateFunctions.*;

{
    var renderer = org.dflib.jjava.jupyter.kernel.BaseKernel.notebookKernel().getRenderer();
    var html = org.dflib.jjava.jupyter.kernel.display.mime.MIMEType.TEXT_HTML;
    var png = org.dflib.jjava.jupyter.kernel.display.mime.MIMEType.IMAGE_PNG;
    renderer.createRegistration(Table.class).preferring(html).register((table, context) -> {
        context.getOutputContainer().putText(Show.text(table));
        context.getOutputContainer().putHTML(Show.html(table));
    });
    renderer.createRegistration(Figure.class).preferring(png).register((figure, context) -> {
        context.getOutputContainer().putText(figure.title());
        context.getOutputContainer().putData(png, java.util.Base64.getEncoder().encodeToString(figure.png()));
    });
    renderer.createRegistration(Show.Html.class).preferring(html).register((page, context) -> {
        context.getOutputContainer().putHTML(page.markup());
    });
}
