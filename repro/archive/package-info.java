//SOURCES Archive.java MergedJar.java
//SOURCES OldClasses.java
//FILES repro/archive/launcher.txt=launcher.txt LICENSE=../../LICENSE

/** The archive for a Linux machine that has no Java and no network. */
@NullMarked
package repro.archive;

import org.jspecify.annotations.NullMarked;
