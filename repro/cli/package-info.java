//SOURCES Catalog.java Doctor.java FileCommands.java LiveOptions.java Main.java Output.java PlanView.java
//SOURCES SuiteCommand.java WarmStart.java
//DEPS info.picocli:picocli:4.7.7

/** The commands, what they print, and their exit codes. */
@NullMarked
package repro.cli;

import org.jspecify.annotations.NullMarked;
