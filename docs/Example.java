//JAVA 25
//SOURCES ../repro/package-info.java
//RUNTIME_OPTIONS --sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED
//RUNTIME_OPTIONS --add-exports=java.base/sun.nio.ch=ALL-UNNAMED

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.knowm.xchart.ChartEncoder;
import org.knowm.xchart.XYChart;
import repro.Repro;
import repro.analysis.Stats;
import repro.study.Study;
import tech.tablesaw.api.Table;

/** Which prompts of the Qwen record were slowest, and what was the median? */
class Example {
    public static void main(String[] args) throws IOException {
        Study qwen = Repro.published("qwen-b70");
        Table requests = qwen.table("requests").selectColumns("prompt", "interval_tok_s");
        System.out.println(requests.sortOn("interval_tok_s").first(3));
        System.out.println(Stats.median(requests.doubleColumn("interval_tok_s").asDoubleArray()));

        // The record's figure of them, and a chart of our own.
        Path folder = Files.createTempDirectory("example");
        Files.write(folder.resolve("rates.png"), qwen.figure("rates").png());
        XYChart chart = new XYChart(600, 400);
        chart.addSeries("tokens/s", requests.doubleColumn("interval_tok_s").asDoubleArray());
        ChartEncoder.saveChart(chart, folder.resolve("own").toString(), "png");
        System.out.println(folder.resolve("own.png"));
    }
}
