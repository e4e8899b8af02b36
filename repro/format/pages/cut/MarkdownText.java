package repro.format.pages.cut;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Node;
import org.commonmark.node.SourceSpan;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import repro.format.pages.words.Lexicon;

/** Markdown, of which plain text is a kind, as lines. Its tables are left to {@link LineTables}, which also finds them in code. */
final class MarkdownText extends AbstractVisitor {
    private static final Parser BLOCKS = Parser.builder()
            .includeSourceSpans(IncludeSourceSpans.BLOCKS)
            .maxOpenBlockParsers(Outline.DEEPEST)
            .inlineParserFactory(_ -> (_, _) -> {})
            .build();

    private static final Parser INLINE = Parser.builder()
            .enabledBlockTypes(Set.of())
            .maxInlineNesting(Outline.DEEPEST)
            .build();

    private static final int LONGEST_MARKED = 4000;
    private static final Pattern MARKUP = Pattern.compile("[*\\[<&`\\\\]|~~|(?<!\\w)_");
    private static final Pattern QUOTED = Pattern.compile("^(?: {0,9}>){1,99} ?");
    private static final Pattern TAGGED_HEADING = Pattern.compile("(?i)<h([1-6])\\b|<summary\\b|</details>");

    private final List<Line> lines = new ArrayList<>();

    private MarkdownText() {}

    static Outline outline(String text) {
        MarkdownText page = new MarkdownText();
        text.lines().forEach(raw -> {
            Matcher tag = TAGGED_HEADING.matcher(raw);
            int level = raw.indexOf('<') < 0 || raw.indexOf('|') >= 0 || !tag.find()
                    ? 0
                    : tag.group(1) == null ? HtmlText.FOLDED : Integer.parseInt(tag.group(1));
            page.lines.add(new Line(page.lines.size() + 1, QUOTED.matcher(raw).replaceFirst(""), level, 0, true));
        });
        BLOCKS.parse(text).accept(page);
        return new Outline(page.lines, HtmlText.tables(page.lines));
    }

    @Override
    public void visit(Heading heading) {
        List<SourceSpan> spans = heading.getSourceSpans();
        Line line = lines.get(spans.getFirst().getLineIndex());
        // A rule below a line of a log makes no heading of it.
        // Nor is a figure that a script quotes in a comment one.
        if ((spans.size() == 1 && !Lexicon.has(": +\\d.{0,40}{speed}\\W*$", line.raw()))
                || (spans.size() == 2
                        && !line.raw().matches(".*([:|]| {3}).*")
                        && (line.number() == 1
                                || !lines.get(line.number() - 2).raw().startsWith("===")))) {
            lines.set(
                    line.number() - 1,
                    new Line(line.number(), line.raw().replaceFirst("^ *#+", ""), heading.getLevel(), 0, true));
        }
    }

    @Override
    public void visit(FencedCodeBlock code) {
        replace(code, true);
    }

    @Override
    public void visit(HtmlBlock html) {
        if (html.getLiteral().stripLeading().startsWith("<!--")) {
            replace(html, false);
        }
    }

    private void replace(Node block, boolean code) {
        int first = block.getSourceSpans().getFirst().getLineIndex();
        for (int i = first; i <= block.getSourceSpans().getLast().getLineIndex(); i++) {
            String raw = lines.get(i).raw();
            boolean kept = code && i > first && !raw.strip().matches("```+|~~~+");
            lines.set(i, new Line(i + 1, kept ? raw : "", 0, code ? first + 1 : 0, false));
        }
    }

    /** The words of a line or a cell. A break becomes a new line, and footnotes' marks and what is struck out go. */
    static String plain(String marked) {
        if (marked.length() > LONGEST_MARKED || !MARKUP.matcher(marked).find()) {
            return marked.strip();
        }
        StringBuilder words = new StringBuilder();
        // A star between numbers multiplies them.
        INLINE.parse(marked.replaceAll("(?<=\\w)\\*(?=\\d)|(?<=\\d)\\*(?=\\w)", "×")
                        .replaceAll("(?i)~~[^~]{1,99}~~|<(sup|del|s)>.{0,99}?</\\1>|\\[\\^\\w{1,20}]", "")
                        .strip())
                .accept(new AbstractVisitor() {
                    @Override
                    public void visit(Text text) {
                        words.append(text.getLiteral());
                    }

                    @Override
                    public void visit(Code code) {
                        words.append(code.getLiteral());
                    }

                    @Override
                    public void visit(HtmlInline tag) {
                        words.append(tag.getLiteral().matches("(?i)</?br\\W*") ? "\n" : "");
                    }

                    @Override
                    public void visit(Image image) {
                        // What a picture is called is not on the page.
                    }
                });
        return words.toString().replace("**", "").replace('\u00a0', ' ').strip();
    }
}
