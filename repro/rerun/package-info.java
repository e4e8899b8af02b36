//SOURCES EachLength.java
//SOURCES FilePlanner.java
//SOURCES FirstReference.java
//SOURCES FolderPlanner.java
//SOURCES InRounds.java
//SOURCES LlamaBenchCommands.java
//SOURCES LlamaBenchModel.java
//SOURCES LlamaBenchProgram.java
//SOURCES LlamaBenchRerun.java
//SOURCES PageAssumptions.java
//SOURCES PromptRecovery.java
//SOURCES RecoveredFact.java
//SOURCES Recovery.java
//SOURCES Reference.java
//SOURCES Rerun.java
//SOURCES RerunPlanner.java
//SOURCES TheirEngine.java
//SOURCES TokenCheck.java
//SOURCES Untrusted.java
//SOURCES Wishes.java

/** Replays what someone else published or ran, and judges the new run against it. Their text is never trusted. */
@NullMarked
package repro.rerun;

import org.jspecify.annotations.NullMarked;
