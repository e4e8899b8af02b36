//SOURCES Checks.java
//SOURCES ComparisonViews.java
//SOURCES Conditions.java
//SOURCES FirstScreens.java
//SOURCES Origin.java
//SOURCES Reports.java
//SOURCES Summary.java

/** What a command writes and prints: its report, its text and its --json. */
@NullMarked
package repro.output;

import org.jspecify.annotations.NullMarked;
