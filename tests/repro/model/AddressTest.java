package repro.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AddressTest {
    @Test
    void aViewOfAFileOrARepositoryStandsForItsText() {
        assertThat(Address.content("https://github.com/acme/fast/blob/main/docs/a b.md?plain=1#speed"))
                .hasToString("https://raw.githubusercontent.com/acme/fast/main/docs/a%20b.md");
        assertThat(Address.content("https://github.com/acme/fast#results"))
                .hasToString("https://raw.githubusercontent.com/acme/fast/HEAD/README.md");
        assertThat(Address.content("https://example.org/github.com/acme/fast/blob/main/a.md"))
                .hasToString("https://example.org/github.com/acme/fast/blob/main/a.md");
    }
}
