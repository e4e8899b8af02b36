package repro.page;

import java.util.regex.Pattern;

/** Keeps text from being read as Markdown. */
public final class Markdown {
    private static final Pattern MARK_UP = Pattern.compile("[\\\\`*\\[\\]<>|#~&$]|!$|(?<!\\p{Alnum})_|_(?!\\p{Alnum})");

    private Markdown() {}

    /** Escapes whatever could be taken for mark-up. An underscore inside a word is none. */
    public static String escape(String text) {
        return MARK_UP.matcher(text).replaceAll("\\\\$0");
    }
}
