package repro.report;

/** A WAV file that the report can play. {@code file} is its path within the run folder. */
public record Clip(String label, String file, byte[] wav) {}
