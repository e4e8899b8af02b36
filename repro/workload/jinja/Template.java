package repro.workload.jinja;

import static repro.workload.jinja.Values.Nothing.UNDEFINED;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import repro.workload.jinja.Expressions.Expression;
import repro.workload.jinja.Lexer.Kind;

/** A parsed template. Making and rendering one throw {@link TemplateError}. */
public final class Template {
    /** How a statement ends. */
    private enum Flow {
        NEXT,
        BREAK,
        CONTINUE
    }

    private interface Statement {
        Flow run(Scope scope, StringBuilder out);
    }

    private final Lexer tokens;
    private final Expressions expressions;
    private final Statement whole;

    public Template(String source) {
        tokens = new Lexer(source);
        expressions = new Expressions(tokens);
        try {
            whole = body();
        } catch (StackOverflowError _) {
            throw new TemplateError("it is nested too deeply");
        }
    }

    /** {@code variables} is an object, and {@code now} is what the template takes for today's date. */
    public String render(JsonNode variables, LocalDateTime now) {
        Scope scope = new Scope();
        Builtins.functions(now).forEach(scope::set);
        variables.forEachEntry((name, value) -> scope.set(name, Values.of(value)));
        try {
            return output(whole, scope);
        } catch (StackOverflowError _) {
            throw new TemplateError("it does not come to an end");
        }
    }

    private static String output(Statement statement, Scope scope) {
        StringBuilder out = new StringBuilder();
        statement.run(scope, out);
        return out.toString();
    }

    /** The statements up to one of these tags, whose name is then the next token; or with none, up to the end. */
    private Statement body(String... endings) {
        List<Statement> statements = new ArrayList<>();
        while (endings.length > 0 || tokens.peek(0).kind() != Kind.END) {
            if (tokens.peek(0).kind() == Kind.TEXT) {
                String text = tokens.next().text();
                statements.add(print(_ -> text));
            } else if (tokens.skip("{{")) {
                statements.add(print(expressions.conditional()));
                tokens.expect("%}");
            } else {
                tokens.expect("{%");
                if (tokens.is(0, endings)) {
                    break;
                }
                statements.add(tag(tokens.name()));
                tokens.expect("%}");
            }
        }
        return (scope, out) -> {
            Flow flow = Flow.NEXT;
            for (int i = 0; i < statements.size() && flow == Flow.NEXT; i++) {
                flow = statements.get(i).run(scope, out);
            }
            return flow;
        };
    }

    /** Closes the tag at hand, and reads on through the name of the tag that ends its block. */
    private Statement block(String ending) {
        tokens.expect("%}");
        Statement body = body(ending);
        tokens.expect(ending);
        return body;
    }

    private static Statement print(Expression value) {
        return (scope, out) -> {
            Values.append(out, Values.text(value.in(scope)));
            return Flow.NEXT;
        };
    }

    private Statement tag(String name) {
        return switch (name) {
            case "if" -> branches();
            case "for" -> loop();
            case "set" -> assignment();
            case "macro" -> macro();
            case "generation" -> block("endgeneration");
            case "break" -> (_, _) -> Flow.BREAK;
            case "continue" -> (_, _) -> Flow.CONTINUE;
            default -> throw new TemplateError("the tag " + name + " is not implemented, or is out of place");
        };
    }

    private Statement branches() {
        Expression condition = expressions.conditional();
        tokens.expect("%}");
        Statement then = body("elif", "else", "endif");
        Statement otherwise = switch (tokens.name()) {
            case "elif" -> branches();
            case "else" -> block("endif");
            default -> print(_ -> "");
        };
        return (scope, out) -> (Values.truth(condition.in(scope)) ? then : otherwise).run(scope, out);
    }

    private Statement loop() {
        List<String> names = names();
        tokens.expect("in");
        Expression source = expressions.or();
        Expression condition = tokens.skip("if") ? expressions.conditional() : _ -> true;
        Statement body = block("endfor");
        return (scope, out) -> {
            List<Object> items = Values.items(source.in(scope)).stream()
                    .filter(item -> Values.truth(condition.in(bind(new Scope(scope), names, item))))
                    .toList();
            for (int i = 0; i < items.size(); i++) {
                Scope turn = bind(new Scope(scope), names, items.get(i));
                turn.set("loop", position(items, i));
                if (body.run(turn, out) == Flow.BREAK) {
                    break;
                }
            }
            return Flow.NEXT;
        };
    }

    private static Map<String, Object> position(List<Object> items, int index) {
        long left = (long) items.size() - index;
        Map<String, Object> loop = new HashMap<>();
        loop.putAll(Map.of("index0", (long) index, "index", index + 1L, "revindex0", left - 1, "revindex", left));
        loop.putAll(Map.of("first", index == 0, "last", left == 1, "length", (long) items.size()));
        loop.put("previtem", index > 0 ? items.get(index - 1) : UNDEFINED);
        loop.put("nextitem", left > 1 ? items.get(index + 1) : UNDEFINED);
        return loop;
    }

    private Statement assignment() {
        List<String> names = names();
        String field = tokens.skip(".") ? tokens.name() : "";
        Expression value = tokens.skip("=") ? expressions.conditional() : captured();
        return (scope, _) -> {
            if (field.isEmpty()) {
                bind(scope, names, value.in(scope));
            } else {
                namespace(scope.get(names.getFirst())).put(field, value.in(scope));
            }
            return Flow.NEXT;
        };
    }

    private Expression captured() {
        Statement body = block("endset");
        return scope -> output(body, new Scope(scope));
    }

    @SuppressWarnings("unchecked") // Every LinkedHashMap in a template holds plain objects.
    private static Map<Object, Object> namespace(Object value) {
        if (value instanceof LinkedHashMap) {
            return (Map<Object, Object>) value;
        }
        throw new TemplateError("it sets a field of something that is no namespace");
    }

    private Statement macro() {
        String name = tokens.name();
        Map<String, Expression> parameters = new LinkedHashMap<>();
        tokens.expect("(");
        expressions.separated(
                ")",
                () -> parameters.put(tokens.name(), tokens.skip("=") ? expressions.conditional() : _ -> UNDEFINED));
        Statement body = block("endmacro");
        return (scope, _) -> {
            scope.set(name, (Arguments.Function) call -> {
                Scope inner = new Scope(scope);
                int index = 0;
                for (Map.Entry<String, Expression> parameter : parameters.entrySet()) {
                    Object otherwise = parameter.getValue().in(inner);
                    inner.set(parameter.getKey(), call.get(index++, parameter.getKey(), otherwise));
                }
                return output(body, inner);
            });
            return Flow.NEXT;
        };
    }

    private List<String> names() {
        List<String> names = new ArrayList<>();
        do {
            names.add(tokens.name());
        } while (tokens.skip(","));
        return names;
    }

    private static Scope bind(Scope scope, List<String> names, Object value) {
        for (int i = 0; i < names.size(); i++) {
            scope.set(names.get(i), names.size() == 1 ? value : Values.member(value, (long) i));
        }
        return scope;
    }
}
