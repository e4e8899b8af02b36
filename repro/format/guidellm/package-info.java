//SOURCES GuideDistribution.java
//SOURCES GuideLlm.java
//SOURCES GuideRow.java
//SOURCES GuideSettings.java

/** The files of GuideLLM. */
@NullMarked
package repro.format.guidellm;

import org.jspecify.annotations.NullMarked;
