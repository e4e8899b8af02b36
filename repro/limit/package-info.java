//SOURCES facts/package-info.java
//SOURCES Arrangement.java Known.java Likely.java Placement.java Placements.java Rig.java Rigs.java
//SOURCES Precisions.java Roof.java Speed.java Standing.java
//FILES data/limit/fit.json=../../data/limit/fit.json

/** The physical limit: what a device can do with a model, what it is likely to do, and where a measured speed stands. */
@NullMarked
package repro.limit;

import org.jspecify.annotations.NullMarked;
