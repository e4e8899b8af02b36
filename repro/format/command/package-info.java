//SOURCES BenchFlags.java
//SOURCES ServeCommand.java
//SOURCES ShownCommand.java

/** Commands that a text shows, taken apart and never run. */
@NullMarked
package repro.format.command;

import org.jspecify.annotations.NullMarked;
