//JAVA 25

package bench;

import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Prints a made-up table of speeds for StartUp.java to audit: {@code ./jbang bench/LongTable.java ROWS}. */
public final class LongTable {
    private static final List<String> CARDS =
            List.of("RTX 3060", "RTX 3090", "RTX 4090", "RTX 5090", "A100", "H100", "M2 Ultra", "RX 7900 XTX");
    private static final List<String> MODELS = List.of("Llama-3.1-8B", "Qwen2.5-7B", "Mistral-7B", "Qwen3-4B");
    private static final List<String> PRECISIONS = List.of("Q4_K_M", "Q5_K_M", "Q8_0");

    private LongTable() {}

    public static void main(String[] args) {
        Random random = new Random(1);
        StringBuilder table = new StringBuilder(
                        "| GPU | Model | Quant | Run by | Prefill tok/s | Decode tok/s | $/hour |\n")
                .append("|---".repeat(7))
                .append("|\n");
        for (int row = Integer.parseInt(args[0]); row > 0; row--) {
            table.append(String.format(
                    Locale.ROOT,
                    "| %s | %s | %s | member %d | %.1f | %.1f | %.2f |\n",
                    CARDS.get(random.nextInt(CARDS.size())),
                    MODELS.get(random.nextInt(MODELS.size())),
                    PRECISIONS.get(random.nextInt(PRECISIONS.size())),
                    row,
                    random.nextDouble(500, 1500),
                    random.nextDouble(30, 60),
                    random.nextDouble(0.1, 3)));
        }
        System.out.print(table);
    }
}
