package repro.workload.jinja;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Node;
import repro.base.Source;

/** Templates against what Python's Jinja2 made of them. */
class TemplateTest {
    private static final Node RECORDED =
            Source.of(Path.of("tests/fixtures/workloads/templates.json")).json();

    @Test
    void rendersAsJinja2Does() {
        assertThat(RECORDED.get("cases").list())
                .isNotEmpty()
                .allSatisfy(one -> assertThat(render(one.get("template").text()))
                        .isEqualTo(one.get("jinja2").text()));
        assertThat(render("{{ strftime_now('%d %b %Y') }}")).isEqualTo("04 Mar 2025");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{{ messages | tojson }}",
                "{{ messages }}",
                "{{ 'a b c'.split(' ', 1)[1] }}",
                "{% include 'other' %}",
                "{{ raise_exception('no') }}",
                "{{ missing.field }}",
                "{% if n %}",
                "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
                "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}"
            })
    void whatItCannotDoIsAnErrorAndNeverAnotherText(String template) {
        assertThatThrownBy(() -> render(template)).isInstanceOf(TemplateError.class);
    }

    @Test
    void aDamagedTemplateGivesATextOrAnError() {
        List<Node> cases = RECORDED.get("cases").list();
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 2000; round++) {
            StringBuilder template = new StringBuilder(
                    cases.get(random.nextInt(cases.size())).get("template").text());
            template.setCharAt(random.nextInt(template.length()), template.charAt(random.nextInt(template.length())));
            try {
                render(template.toString());
            } catch (TemplateError _) {
                refused++;
            }
        }
        assertThat(refused).isBetween(200, 1900);
    }

    private static String render(String template) {
        return new Template(template).render(RECORDED.get("variables").json(), LocalDateTime.of(2025, 3, 4, 5, 6));
    }
}
