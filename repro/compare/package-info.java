//SOURCES ClassFigures.java
//SOURCES ClassGroup.java
//SOURCES Classroom.java
//SOURCES FairSets.java
//SOURCES GateJunit.java
//SOURCES GateMarkdown.java
//SOURCES GateReport.java
//SOURCES HandIns.java
//SOURCES Lineup.java
//SOURCES LineupReport.java
//SOURCES Measure.java
//SOURCES MeasureView.java
//SOURCES Names.java
//SOURCES SetupTable.java
//SOURCES Side.java
//SOURCES SweepAxis.java
//SOURCES TwoSides.java
//SOURCES Words.java

/** Many results at once: a gate for CI, a table for a paper, and a picture of a class. */
@NullMarked
package repro.compare;

import org.jspecify.annotations.NullMarked;
