//SOURCES Formats.java
//SOURCES aiperf/package-info.java
//SOURCES claim/package-info.java
//SOURCES command/package-info.java
//SOURCES console/package-info.java
//SOURCES guidellm/package-info.java
//SOURCES inferenceperf/package-info.java
//SOURCES inferencex/package-info.java
//SOURCES llamabench/package-info.java
//SOURCES pages/package-info.java
//SOURCES reading/package-info.java
//SOURCES serving/package-info.java

/** Readers of other tools' result files. Each recomputes a file by its tool's own definitions, then restates it in ours. */
@NullMarked
package repro.format;

import org.jspecify.annotations.NullMarked;
