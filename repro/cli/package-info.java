//SOURCES AfterAudit.java
//SOURCES ArchiveCommand.java
//SOURCES Audit.java
//SOURCES AuditTable.java
//SOURCES BenchCommand.java
//SOURCES Budget.java
//SOURCES Catalog.java
//SOURCES Compare.java
//SOURCES Doctor.java
//SOURCES ExpectCommand.java
//SOURCES FactOptions.java
//SOURCES Headers.java
//SOURCES IndexPage.java
//SOURCES JvmOptions.java
//SOURCES LiveOptions.java
//SOURCES Main.java
//SOURCES Margin.java
//SOURCES NamedFiles.java
//SOURCES Output.java
//SOURCES PastedJson.java
//SOURCES PlanView.java
//SOURCES ReadOptions.java
//SOURCES RerunCommand.java
//SOURCES Resume.java
//SOURCES ServerOptions.java
//SOURCES SuiteCommand.java
//SOURCES Task.java
//SOURCES TimeLimits.java
//SOURCES Training.java
//SOURCES Unreadable.java
//SOURCES VerdictOptions.java
//SOURCES WarmStart.java
//DEPS info.picocli:picocli:4.7.7

/** The commands, what they print, and their exit codes. */
@NullMarked
package repro.cli;

import org.jspecify.annotations.NullMarked;
