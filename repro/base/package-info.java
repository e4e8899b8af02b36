//SOURCES Child.java Clock.java Disk.java Env.java Failure.java Fmt.java Json.java Node.java Programs.java
//SOURCES Progress.java Secrets.java Sha256.java Source.java Version.java
//SOURCES Shelf.java Spelling.java Spool.java
//DEPS com.fasterxml.jackson.core:jackson-databind:2.23.0
//DEPS com.fasterxml.jackson.dataformat:jackson-dataformat-yaml:2.23.0
//DEPS com.fasterxml.jackson.core:jackson-core:2.23.0 com.fasterxml.jackson.core:jackson-annotations:2.23

/** Plumbing that every layer shares: files, JSON, errors, progress. */
@NullMarked
package repro.base;

import org.jspecify.annotations.NullMarked;
