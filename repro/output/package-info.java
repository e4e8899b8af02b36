//SOURCES Conditions.java
//SOURCES Reports.java
//SOURCES Summary.java

/** What a command writes and prints: its report, its text and its --json. */
@NullMarked
package repro.output;

import org.jspecify.annotations.NullMarked;
