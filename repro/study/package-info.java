//SOURCES Comparison.java ComparisonFigures.java Difference.java Format.java LiveNotes.java Outcome.java Reports.java
//SOURCES Side.java Study.java Summary.java Warning.java

/** What is known of a result file once it is read, and the comparison of two. */
@NullMarked
package repro.study;

import org.jspecify.annotations.NullMarked;
