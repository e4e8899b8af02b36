//SOURCES BatchScript.java Bench.java Journal.java Plan.java Provenance.java RunFolder.java Slurm.java Station.java
//SOURCES Unit.java UnitLog.java

/** The run folder: its plan, its journal, and running the units that it lacks, here or on a cluster. */
@NullMarked
package repro.run;

import org.jspecify.annotations.NullMarked;
