package repro.page;

/**
 * A WAV file that the report can play.
 *
 * @param label says which recording it is, and what is spoken in it
 * @param file its path within the run folder
 */
public record Clip(String label, String file, byte[] wav) {}
