package repro.workload.jinja;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A template as a row of tokens, with white space trimmed as under trim_blocks and lstrip_blocks, and a place in it. */
final class Lexer {
    private static final Pattern OPENING = Pattern.compile("\\{([{%#])([-+]?)");
    private static final Pattern WORD = Pattern.compile(
            "\\s*+(?:(?<name>[A-Za-z_]\\w*+)|(?<number>\\d++(?:\\.\\d++)?)|(?<symbol>[-+]?%}|-?}}|[=!<>]=|//|\\S))");
    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(u\\p{XDigit}{4}|x\\p{XDigit}{2}|.)");

    /** The opening and closing of tags are symbols: "{{", "{%" and, for either kind, "%}". */
    enum Kind {
        TEXT,
        NAME,
        NUMBER,
        STRING,
        SYMBOL,
        END
    }

    record Token(Kind kind, String text) {}

    private final List<Token> tokens = new ArrayList<>();
    private final String source;
    private int place;

    Lexer(String template) {
        source = template.replaceAll("\r\n?", "\n").replaceFirst("\n\\z", "");
        Matcher opening = OPENING.matcher(source);
        int at = 0;
        while (opening.find(at)) {
            boolean block = !opening.group(1).equals("{");
            String text = source.substring(at, opening.start());
            if (opening.group(2).equals("-")) {
                text = text.stripTrailing();
            } else if (block && opening.group(2).isEmpty()) {
                text = withoutIndent(text, at == 0 || source.charAt(at - 1) == '\n');
            }
            tokens.add(new Token(Kind.TEXT, text));
            int end = opening.group(1).equals("#") ? commentEnd(opening.end()) : tag(opening.end(), block);
            at = afterTrimming(end, block);
        }
        tokens.add(new Token(Kind.TEXT, source.substring(at)));
    }

    Token peek(int ahead) {
        return place + ahead < tokens.size() ? tokens.get(place + ahead) : new Token(Kind.END, "the end");
    }

    Token next() {
        Token token = peek(0);
        place++;
        return token;
    }

    /** Whether the token this far ahead is one of these names or symbols. */
    boolean is(int ahead, String... words) {
        Token token = peek(ahead);
        return (token.kind() == Kind.NAME || token.kind() == Kind.SYMBOL)
                && List.of(words).contains(token.text());
    }

    boolean skip(String word) {
        boolean found = is(0, word);
        place += found ? 1 : 0;
        return found;
    }

    void expect(String... words) {
        for (String word : words) {
            if (!skip(word)) {
                throw unexpected();
            }
        }
    }

    String name() {
        if (peek(0).kind() != Kind.NAME) {
            throw unexpected();
        }
        return next().text();
    }

    TemplateError unexpected() {
        return new TemplateError("'" + peek(0).text() + "' is not understood where it stands");
    }

    private static String withoutIndent(String text, boolean startsLine) {
        int line = text.lastIndexOf('\n') + 1;
        return (line > 0 || startsLine) && text.substring(line).isBlank() ? text.substring(0, line) : text;
    }

    private int afterTrimming(int end, boolean block) {
        char sign = source.charAt(end - 3);
        if (sign == '-') {
            int at = end;
            while (at < source.length() && Character.isWhitespace(source.charAt(at))) {
                at++;
            }
            return at;
        }
        return block && sign != '+' && source.startsWith("\n", end) ? end + 1 : end;
    }

    private int commentEnd(int from) {
        int end = source.indexOf("#}", from);
        if (end < 0) {
            throw new TemplateError("a comment is not closed");
        }
        return end + 2;
    }

    /** Adds the tokens of one tag, and returns where it ends. */
    private int tag(int from, boolean block) {
        tokens.add(new Token(Kind.SYMBOL, block ? "{%" : "{{"));
        Matcher word = WORD.matcher(source);
        int openBraces = 0;
        int at = from;
        while (word.region(at, source.length()).lookingAt()) {
            String text = word.group().strip();
            at = word.end();
            if (openBraces > 0 && text.equals("}}")) {
                text = "}";
                at--;
            } else if (text.endsWith(block ? "%}" : "}}")) {
                tokens.add(new Token(Kind.SYMBOL, "%}"));
                return at;
            }
            openBraces += text.equals("{") ? 1 : text.equals("}") ? -1 : 0;
            if (text.equals("'") || text.equals("\"")) {
                at = string(at, text.charAt(0));
            } else {
                Kind kind = word.group("name") != null ? Kind.NAME : Kind.SYMBOL;
                tokens.add(new Token(word.group("number") != null ? Kind.NUMBER : kind, text));
            }
        }
        throw new TemplateError("a tag is not closed");
    }

    private int string(int from, char quote) {
        int at = from;
        while (at < source.length() && source.charAt(at) != quote) {
            at += source.charAt(at) == '\\' ? 2 : 1;
        }
        if (at >= source.length()) {
            throw new TemplateError("a string is not closed");
        }
        String text = ESCAPE.matcher(source.substring(from, at))
                .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape.group(1))));
        tokens.add(new Token(Kind.STRING, text));
        return at + 1;
    }

    private static String unescaped(String escape) {
        return switch (escape) {
            case "n" -> "\n";
            case "t" -> "\t";
            case "r" -> "\r";
            case "\n" -> "";
            case "\\", "'", "\"" -> escape;
            case "a", "b", "f", "v", "0", "U", "N" -> throw new TemplateError("\\" + escape + " is not implemented");
            default ->
                escape.matches("[ux].+")
                        ? Character.toString(Integer.parseInt(escape.substring(1), 16))
                        : "\\" + escape;
        };
    }
}
