//SOURCES Answers.java
//SOURCES BatchScript.java
//SOURCES Driver.java
//SOURCES Journal.java
//SOURCES Machine.java
//SOURCES MeasuredEngine.java
//SOURCES Plan.java
//SOURCES Provenance.java
//SOURCES Rounds.java
//SOURCES RunFolder.java
//SOURCES Runner.java
//SOURCES Slurm.java
//SOURCES Talks.java
//SOURCES ThisMachine.java
//SOURCES TimeLeft.java
//SOURCES Unit.java
//SOURCES UnitLog.java
//SOURCES UsersFiles.java

/** The run folder: its plan, its journal, and running the units that it lacks, here or on a cluster. */
@NullMarked
package repro.runner;

import org.jspecify.annotations.NullMarked;
