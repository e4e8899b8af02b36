//SOURCES Live.java Planner.java Setup.java Suite.java load/package-info.java pareton/package-info.java
//SOURCES qwen/package-info.java tts/package-info.java

/** What a suite is, and the one path that takes any of them from a plan to a report. */
@NullMarked
package repro.suite;

import org.jspecify.annotations.NullMarked;
