//SOURCES Exhibits.java
//SOURCES Format.java
//SOURCES Gist.java
//SOURCES LiveNotes.java
//SOURCES Outcome.java
//SOURCES Records.java
//SOURCES StopwatchNotes.java
//SOURCES Study.java
//SOURCES Warning.java

/** What is known of a result file or a run folder once it is read. */
@NullMarked
package repro.study;

import org.jspecify.annotations.NullMarked;
