package repro.study;

import java.util.List;
import repro.page.FirstScreen.Tone;

/**
 * What a report's first screen says of a study, in words that need no glossary. Each part is a sentence or two.
 *
 * @param says its main result, worded so that it can follow "Claimed" or "Measured"
 * @param verdict how far that holds if no check fails, in a few words; empty to let the tally of checks decide
 * @param why the reason for the verdict
 * @param know the one thing to know before citing it; may be empty
 * @param covers the ids or titles of the findings that {@code says} gives in its own words
 */
public record Gist(String says, Tone tone, String verdict, String why, String know, List<String> covers) {
    /** Among what it covers, if its words say at which load requests fail or are cut short. */
    public static final String LOSSES = "the losses";

    public static Gist of(String says, String know) {
        return new Gist(says, Tone.NEUTRAL, "", "", know, List.of());
    }

    public Gist judged(Tone colour, String words, String reason) {
        return new Gist(says, colour, words, reason, know, covers);
    }

    public Gist covering(List<String> findings) {
        return new Gist(says, tone, verdict, why, know, findings);
    }
}
