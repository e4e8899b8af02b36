//SOURCES ArchiveCommand.java
//SOURCES Audit.java Catalog.java Compare.java Doctor.java LiveOptions.java Main.java Margin.java Output.java
//SOURCES AuditTable.java
//SOURCES BenchCommand.java
//SOURCES Headers.java
//SOURCES JvmOptions.java
//SOURCES PastedJson.java
//SOURCES PlanView.java Resume.java SuiteCommand.java Task.java WarmStart.java
//SOURCES RerunCommand.java
//SOURCES ServerOptions.java
//SOURCES TimeLimits.java
//SOURCES Training.java
//SOURCES Unreadable.java
//SOURCES VerdictOptions.java
//DEPS info.picocli:picocli:4.7.7

/** The commands, what they print, and their exit codes. */
@NullMarked
package repro.cli;

import org.jspecify.annotations.NullMarked;
