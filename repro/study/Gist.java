package repro.study;

import repro.page.FirstScreen.Tone;

/**
 * What a report's first screen says of a study, in words that need no glossary. Each part is a sentence or two.
 *
 * @param says its main result, worded so that it can follow "Claimed" or "Measured"
 * @param verdict how far that holds if no check fails, in a few words; empty to let the tally of checks decide
 * @param why the reason for the verdict
 * @param know the one thing to know before citing it; may be empty
 */
public record Gist(String says, Tone tone, String verdict, String why, String know) {
    public static Gist of(String says, String know) {
        return new Gist(says, Tone.NEUTRAL, "", "", know);
    }

    public Gist judged(Tone colour, String words, String reason) {
        return new Gist(says, colour, words, reason, know);
    }
}
