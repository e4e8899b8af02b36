//SOURCES Experiment.java
//SOURCES Live.java
//SOURCES Planner.java
//SOURCES PublishedSetup.java
//SOURCES Suite.java
//SOURCES bench/package-info.java
//SOURCES load/package-info.java
//SOURCES pareton/package-info.java
//SOURCES qwen/package-info.java
//SOURCES tts/package-info.java

/** What a suite is, and the one path that takes any of them from a plan to a report. */
@NullMarked
package repro.suite;

import org.jspecify.annotations.NullMarked;
