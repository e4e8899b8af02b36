//SOURCES CheckedStudy.java
//SOURCES Exhibits.java
//SOURCES Format.java
//SOURCES Gist.java
//SOURCES Outcome.java
//SOURCES Reading.java
//SOURCES RoofFigure.java
//SOURCES Study.java
//SOURCES Telling.java

/** What is known of a result file or a run folder once it is read. */
@NullMarked
package repro.study;

import org.jspecify.annotations.NullMarked;
