//SOURCES ClaimFile.java
//SOURCES ClaimKeys.java
//SOURCES ClaimLists.java
//SOURCES ClaimWriter.java
//SOURCES ClaimYaml.java

/** The claim file, which a reader types or an audit writes. */
@NullMarked
package repro.format.claim;

import org.jspecify.annotations.NullMarked;
