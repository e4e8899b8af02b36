//SOURCES Claim.java
//SOURCES Columns.java
//SOURCES Stats.java
//SOURCES Units.java
//DEPS org.apache.commons:commons-math3:3.6.1
//DEPS tech.tablesaw:tablesaw-core:0.44.4 com.univocity:univocity-parsers:2.9.1 org.slf4j:slf4j-nop:2.0.20

/** Statistics, tables, and the claim that a check makes. */
@NullMarked
package repro.analysis;

import org.jspecify.annotations.NullMarked;
