//SOURCES LlamaBench.java
//SOURCES LlamaBenchJson.java
//SOURCES LlamaBenchRow.java
//SOURCES LlamaBenchSettings.java
//SOURCES LlamaBenchTables.java

/** The output of llama-bench. */
@NullMarked
package repro.format.llamabench;

import org.jspecify.annotations.NullMarked;
