//JAVA 25
//SOURCES ../repro/package-info.java
//RUNTIME_OPTIONS --sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED
//RUNTIME_OPTIONS --add-exports=java.base/sun.nio.ch=ALL-UNNAMED

import repro.Repro;
import repro.analysis.Stats;
import repro.study.Study;
import tech.tablesaw.api.Table;

/** Which prompts of the Qwen record were slowest, and what was the median? */
class Example {
    public static void main(String[] args) {
        Study qwen = Repro.published("qwen-b70");
        Table requests = qwen.table("requests").selectColumns("prompt", "interval_tok_s");
        System.out.println(requests.sortOn("interval_tok_s").first(3));
        System.out.println(Stats.median(requests.doubleColumn("interval_tok_s").asDoubleArray()));
    }
}
