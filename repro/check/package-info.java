//SOURCES Caveat.java
//SOURCES Check.java
//SOURCES Checks.java
//SOURCES CountChecks.java
//SOURCES Lateness.java
//SOURCES LimitChecks.java
//SOURCES LoadChecks.java
//SOURCES PromptChecks.java
//SOURCES QueueChecks.java
//SOURCES QueueGrowth.java
//SOURCES ServerChecks.java
//SOURCES SetupChecks.java
//SOURCES Severity.java
//SOURCES StopwatchChecks.java
//SOURCES TokenChecks.java
//SOURCES Validity.java
//SOURCES Warning.java

/** What can be wrong with a result: the closed set of warnings, and the one list of checks that finds them. */
@NullMarked
package repro.check;

import org.jspecify.annotations.NullMarked;
