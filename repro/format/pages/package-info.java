//SOURCES Clues.java Corrections.java Kinds.java Leftovers.java Meanings.java PageFormat.java PagePoints.java
//SOURCES PageReader.java PageReading.java RowFacts.java SelfChecks.java Sentence.java SheetColumn.java
//SOURCES SheetReader.java Situation.java SpeedColumns.java Stated.java Surroundings.java ToolRuns.java
//SOURCES cut/package-info.java
//SOURCES words/package-info.java

/** Reads the speeds of any page: one interpreter turns its grids into points, and says what it had to infer. */
@NullMarked
package repro.format.pages;

import org.jspecify.annotations.NullMarked;
