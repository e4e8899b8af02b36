package repro.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;
import tech.tablesaw.api.Table;

/** What comes of a page once it is read: the limit, the ranking and a rerun. */
class JudgingPagesTest {
    private static final String IMPOSSIBLE = Audits.CARDS + "| RTX 3070 | Llama-3-8B | Q4_K_M | 4000 | 5.6 | 0.1 |\n";

    private Audits pages;

    @BeforeEach
    void inAFolder(@TempDir Path folder) {
        pages = new Audits(folder);
    }

    private List<String> column(String table, String name) {
        return Table.read()
                .csv(pages.out().resolve("tables/" + table + ".csv").toFile())
                .column(name)
                .asStringColumn()
                .asList();
    }

    @Test
    void onlyWhatATableStatesCanBeCalledImpossible() {
        assertThat(Audits.warnings(pages.audit(Audits.CARDS))).isEmpty();
        assertThat(Audits.warnings(pages.audit(IMPOSSIBLE))).containsExactly("serious beyond-the-limit");
        assertThat(
                        Audits.warnings(
                                pages.audit(
                                        "# RTX 3070\n\n| Model | Quant | Decode (tok/s) |\n|---|---|---|\n| Llama-3-8B | Q4_K_M | 4000 |\n")))
                .containsExactly("warning above-plain-decoding");
    }

    @Test
    void aRowThatMayBeABatchIsNotCalledImpossible() {
        String row =
                "| GPU | Model | Precision | %s | Decode (tok/s) |\n|---|---|---|---|---|\n| RTX 4090 | Llama 3 8B | FP16 | %s | %s |\n";
        for (String page : List.of(
                row.formatted("Notes", "64 users, aggregate", "2100"),
                row.formatted("Notes", "", "1400 (bs=32)"),
                row.formatted("Config", "bs=32", "1400"),
                row.formatted("Config", "-np 32", "1400"),
                row.formatted("Requests", "32", "1400"),
                row.formatted("max_num_seqs", "64", "2100"))) {
            assertThat(Audits.warnings(pages.audit(page))).as(page).isEmpty();
        }
        assertThat(Audits.warnings(pages.audit(row.formatted("Jobs", "64", "2100"))))
                .containsExactly("warning above-plain-decoding");
        assertThat(Audits.warnings(pages.audit(row.formatted("Notes", "new driver", "2100"))))
                .containsExactly("serious beyond-the-limit");
    }

    @Test
    void unlikePricesAreNotRankedTogether() {
        pages.audit(Audits.CARDS
                .replace("Price ($/h)", "Price")
                .replace("0.69", "$1599")
                .replace("0.22", "$0.22/hr")
                .replace("0.15", "280 €"));
        assertThat(column("ranking", "cost_in")).containsExactly("price for each token/s", "$ a million tokens", "");
        assertThat(column("ranking", "rank_by_price")).containsExactly("1", "", "");
    }

    @Test
    void whatCannotBeTrueIsSetApartAndTheRestIsRankedThreeWays() {
        pages.audit(IMPOSSIBLE);
        assertThat(column("doubted", "hardware")).containsExactly("RTX 3070");
        assertThat(column("ranking", "hardware")).containsExactly("RTX 4090", "RTX 3090", "RTX 3060");
        assertThat(column("ranking", "rank_by_limit")).containsExactly("2", "3", "1");
        assertThat(column("ranking", "rank_by_price")).containsExactly("3", "1", "2");
    }

    @Test
    void aFolderIsRankedAsOne() {
        Path files = pages.folder().resolve("files");
        Given.file(files.resolve("a.md"), Audits.CARDS);
        Given.file(files.resolve("b.csv"), "GPU,Model,Quant,Decode (tok/s)\nH100,Llama-3-8B,Q4_K_M,150\n");
        Given.file(files.resolve("c.csv"), "GPU,Model,Quant,Decode (tok/s)\nH100,Llama-3-8B,Q8_0,9000\n");
        assertThat(Cli.run("audit", files, "--out", pages.out()).out())
                .containsIgnoringWhitespaces("c.csv: The hardware cannot do this");
        assertThat(column("doubted", "file")).containsExactly("c.csv");
        assertThat(column("ranking", "file")).containsExactly("b.csv", "a.md", "a.md", "a.md");
    }

    @Test
    void onlyTheTypedAddressIsFetchedAndItsQueryIsNotKept() throws IOException {
        List<String> asked = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        String address = "http://127.0.0.1:" + server.getAddress().getPort();
        byte[] page =
                ("![plot](%1$s/plot.png) [more](%1$s/more.md)\n\n".formatted(address) + Audits.CARDS).getBytes(UTF_8);
        server.createContext("/", exchange -> {
            asked.add(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(asked.getLast().equals("/speed.md") ? 200 : 404, page.length);
            exchange.getResponseBody().write(page);
            exchange.close();
        });
        server.start();
        try {
            Cli audit = Cli.run("audit", address + "/speed.md?view=hush", "--out", pages.out(), "--json");
            assertThat(audit.exits(0).json().get("points").list()).hasSize(3);
            assertThat(audit.out() + Given.text(pages.out().resolve("report.html")))
                    .doesNotContain("hush");
            Cli.run("audit", address + "/gone.md", "--out", pages.out()).refuses("HTTP 404");
            assertThat(asked).containsExactly("/speed.md", "/gone.md");
        } finally {
            server.stop(0);
        }
    }

    private Cli rerun(String page, Object... args) {
        return Cli.run(
                "rerun",
                Given.file(pages.folder().resolve("page.md"), page),
                List.of("--tokenizer", "tests/fixtures/workloads/tiny-tokenizer", "--json", "--out", pages.out()),
                List.of(args));
    }

    @Test
    void aRerunSaysWhatItAssumesAndAsksForTheRest() {
        assertThat(rerun(Audits.CARDS, "--point", 2, "--dry-run")
                        .exits(0)
                        .json()
                        .get("facts")
                        .list())
                .map(fact -> fact.get("flag").text() + " " + fact.get("value").text() + " "
                        + fact.get("basis").text())
                .contains("--max-concurrency 1 assumed", "--random-output-len 128 assumed");
        rerun("| Model | tok/s |\n|---|---|\n| Llama-3-8B | 100 |\n", "--dry-run")
                .refuses("--column");
        rerun("| Concurrency | Output tok/s |\n|---|---|\n| 8 | 700 |\n", "--dry-run")
                .refuses("--random-input-len");
    }

    @Test
    void aRerunOfARowGivesAVerdict() {
        try (ScriptedServer server = ScriptedServer.steady(0.02)) {
            Node json = rerun(IMPOSSIBLE, "--point", 4, "--url", server.url(), "--same-setup", "--output-len", 4)
                    .exits(1)
                    .json();
            assertThat(json.get("verdict").text()).isEqualTo("not-reproduced");
        }
    }
}
