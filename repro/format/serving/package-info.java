//SOURCES Metadata.java
//SOURCES ServingLists.java
//SOURCES ServingResult.java
//SOURCES ServingRows.java
//SOURCES SgLangBench.java
//SOURCES VllmBench.java

/** The files of vLLM's and SGLang's benchmarks, which descend from one script. */
@NullMarked
package repro.format.serving;

import org.jspecify.annotations.NullMarked;
