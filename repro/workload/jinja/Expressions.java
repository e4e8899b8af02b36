package repro.workload.jinja;

import static repro.workload.jinja.Values.Nothing.NONE;
import static repro.workload.jinja.Values.Nothing.UNDEFINED;
import static repro.workload.jinja.Values.truth;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import repro.workload.jinja.Lexer.Kind;

/** Parses expressions. Each method takes one level of Jinja's precedence, from the loosest to the tightest. */
final class Expressions {
    interface Expression {
        Object in(Scope scope);
    }

    private static final String[] COMPARISONS = {"==", "!=", "<", "<=", ">", ">=", "in"};

    private final Lexer tokens;

    Expressions(Lexer tokens) {
        this.tokens = tokens;
    }

    Expression conditional() {
        Expression value = or();
        if (!tokens.skip("if")) {
            return value;
        }
        Expression condition = or();
        Expression otherwise = tokens.skip("else") ? conditional() : _ -> UNDEFINED;
        return scope -> (truth(condition.in(scope)) ? value : otherwise).in(scope);
    }

    Expression or() {
        return logical("or", () -> logical("and", this::not));
    }

    /** The value, passed through the filters and tests that follow. */
    private Expression filtered(Expression value) {
        if (tokens.skip("|")) {
            String name = tokens.name();
            Function<Scope, Arguments> call = arguments();
            return filtered(scope -> Builtins.filter(name, value.in(scope), call.apply(scope)));
        }
        if (tokens.skip("is")) {
            boolean negated = tokens.skip("not");
            String name = tokens.name();
            Function<Scope, Arguments> call = testArguments();
            return filtered(scope -> Builtins.test(name, value.in(scope), call.apply(scope)) != negated);
        }
        return value;
    }

    /** Reads items that commas separate, up to and including the closing symbol. */
    void separated(String closing, Runnable item) {
        while (!tokens.skip(closing)) {
            item.run();
            if (!tokens.is(0, closing)) {
                tokens.expect(",");
            }
        }
    }

    private Expression logical(String operator, Supplier<Expression> operand) {
        Expression left = operand.get();
        if (!tokens.skip(operator)) {
            return left;
        }
        Expression right = logical(operator, operand);
        return scope -> {
            Object value = left.in(scope);
            return truth(value) == operator.equals("or") ? value : right.in(scope);
        };
    }

    private Expression not() {
        if (tokens.skip("not")) {
            Expression value = not();
            return scope -> !truth(value.in(scope));
        }
        return comparison(sum());
    }

    /** As in Python, {@code a < b < c} compares each pair. */
    private Expression comparison(Expression left) {
        boolean negated = tokens.is(1, "in") && tokens.skip("not");
        if (!tokens.is(0, COMPARISONS)) {
            return left;
        }
        String operator = tokens.next().text();
        Expression right = sum();
        Expression rest = tokens.is(0, COMPARISONS) ? comparison(right) : _ -> true;
        return scope -> Values.compare(operator, left.in(scope), right.in(scope)) != negated && truth(rest.in(scope));
    }

    private Expression sum() {
        return chain(() -> chain(() -> chain(() -> filtered(signed()), "*", "/", "//", "%"), "~"), "+", "-");
    }

    private Expression chain(Supplier<Expression> operand, String... operators) {
        Expression value = operand.get();
        while (tokens.is(0, operators)) {
            String operator = tokens.next().text();
            Expression left = value;
            Expression right = operand.get();
            value = scope -> Values.calculate(operator, left.in(scope), right.in(scope));
        }
        return value;
    }

    private Expression signed() {
        if (tokens.skip("-")) {
            Expression value = signed();
            return scope -> -Values.whole(value.in(scope));
        }
        return postfix(primary());
    }

    private Expression postfix(Expression owner) {
        if (tokens.skip(".")) {
            Object key = tokens.peek(0).kind() == Kind.NUMBER ? number() : tokens.name();
            if (!tokens.is(0, "(")) {
                return postfix(scope -> Values.member(owner.in(scope), key));
            }
            Function<Scope, Arguments> call = arguments();
            return postfix(scope -> Builtins.method(key.toString(), owner.in(scope), call.apply(scope)));
        }
        if (tokens.is(0, "(")) {
            Function<Scope, Arguments> call = arguments();
            return postfix(scope -> {
                if (owner.in(scope) instanceof Arguments.Function function) {
                    return function.apply(call.apply(scope));
                }
                throw new TemplateError("it calls a function that is not defined");
            });
        }
        return tokens.skip("[") ? postfix(subscript(owner)) : owner;
    }

    private Expression subscript(Expression owner) {
        Expression start = optional();
        if (tokens.skip("]")) {
            return scope -> Values.member(owner.in(scope), start.in(scope));
        }
        tokens.expect(":");
        Expression stop = optional();
        Expression step = tokens.skip(":") ? optional() : _ -> NONE;
        tokens.expect("]");
        return scope -> Values.slice(owner.in(scope), start.in(scope), stop.in(scope), step.in(scope));
    }

    private Expression optional() {
        return tokens.is(0, ":", "]") ? _ -> NONE : conditional();
    }

    private Expression primary() {
        if (tokens.peek(0).kind() == Kind.STRING) {
            StringBuilder adjacent = new StringBuilder();
            while (tokens.peek(0).kind() == Kind.STRING) {
                adjacent.append(tokens.next().text());
            }
            return constant(adjacent.toString());
        }
        if (tokens.peek(0).kind() == Kind.NUMBER) {
            return constant(number());
        }
        if (tokens.skip("(")) {
            Expression first = conditional();
            if (tokens.skip(",")) {
                return list(new ArrayList<>(List.of(first)), ")");
            }
            tokens.expect(")");
            return first;
        }
        if (tokens.skip("[")) {
            return list(new ArrayList<>(), "]");
        }
        return tokens.skip("{") ? map() : variable(tokens.name());
    }

    private static Expression variable(String name) {
        return switch (name) {
            case "true", "True" -> constant(true);
            case "false", "False" -> constant(false);
            case "none", "None" -> constant(NONE);
            default -> scope -> scope.get(name);
        };
    }

    private static Expression constant(Object value) {
        return _ -> value;
    }

    private Object number() {
        String digits = tokens.next().text();
        return digits.matches("\\d{1,18}") ? (Object) Long.valueOf(digits) : (Object) Double.valueOf(digits);
    }

    private Expression list(List<Expression> items, String closing) {
        separated(closing, () -> items.add(conditional()));
        return scope -> items.stream().map(item -> item.in(scope)).toList();
    }

    private Expression map() {
        Map<Expression, Expression> entries = new LinkedHashMap<>();
        separated("}", () -> {
            Expression key = conditional();
            tokens.expect(":");
            entries.put(key, conditional());
        });
        return scope -> {
            Map<Object, Object> map = new LinkedHashMap<>();
            entries.forEach((key, value) -> map.put(key.in(scope), value.in(scope)));
            return map;
        };
    }

    /** A test may take one argument without brackets, as in {@code x is sameas false}. */
    private Function<Scope, Arguments> testArguments() {
        if (tokens.peek(0).kind() == Kind.SYMBOL || tokens.is(0, "and", "or", "else", "if")) {
            return arguments();
        }
        Expression argument = postfix(primary());
        return scope -> new Arguments(List.of(argument.in(scope)), Map.of());
    }

    /** The arguments in brackets, or none if no bracket follows. */
    private Function<Scope, Arguments> arguments() {
        List<Expression> positional = new ArrayList<>();
        Map<String, Expression> named = new LinkedHashMap<>();
        if (tokens.skip("(")) {
            separated(")", () -> {
                if (tokens.is(1, "=")) {
                    String name = tokens.name();
                    tokens.expect("=");
                    named.put(name, conditional());
                } else {
                    positional.add(conditional());
                }
            });
        }
        return scope -> {
            Map<String, Object> values = new LinkedHashMap<>();
            named.forEach((name, value) -> values.put(name, value.in(scope)));
            return new Arguments(
                    positional.stream().map(value -> value.in(scope)).toList(), values);
        };
    }
}
