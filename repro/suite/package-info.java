//SOURCES Live.java Planner.java Setup.java Suite.java qwen/package-info.java

/** What a suite is, and the one path that takes any of them from a plan to a report. */
@NullMarked
package repro.suite;

import org.jspecify.annotations.NullMarked;
