package repro;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import repro.testing.Given;

/** docs/library.md is a promise, so each of its signatures must be a real one. */
class LibraryTest {
    @Test
    void everyDocumentedSignatureExists() throws ClassNotFoundException {
        List<MatchResult> types = Pattern.compile("(?ms)^(?:class|interface|record) (repro\\S+) \\{(.*?)^}")
                .matcher(Given.text(Path.of("docs/library.md")).replaceAll("//.*", ""))
                .results()
                .toList();
        assertThat(types).hasSizeGreaterThan(15);
        for (MatchResult type : types) {
            List<String> documented = type.group(2)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .map(line -> line.strip().replaceAll(" \\w+(?=[,)])", "").replace("...", "[]"))
                    .toList();
            assertThat(Stream.of(Class.forName(type.group(1)).getMethods()).map(LibraryTest::signature))
                    .as(type.group(1))
                    .containsAll(documented);
        }
    }

    private static String signature(Method method) {
        String parameters = Stream.of(method.getGenericParameterTypes())
                .map(Type::getTypeName)
                .collect(joining(", "));
        return ((Modifier.isStatic(method.getModifiers()) ? "static " : "")
                        + method.getGenericReturnType().getTypeName() + " " + method.getName() + "(" + parameters
                        + ");")
                .replaceAll("(\\w+[.$])+", "");
    }
}
