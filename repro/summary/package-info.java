//SOURCES Redaction.java
//SOURCES ResultDocument.java
//SOURCES SummaryFile.java
//SOURCES SummaryReading.java
//SOURCES SummaryWriter.java

/** summary.json: a run's figures without its requests, small enough to commit and safe to hand in. */
@NullMarked
package repro.summary;

import org.jspecify.annotations.NullMarked;
