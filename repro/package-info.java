//SOURCES Repro.java analysis/package-info.java base/package-info.java cli/package-info.java client/package-info.java
//SOURCES engine/package-info.java gpu/package-info.java model/package-info.java peer/package-info.java
//SOURCES report/package-info.java run/package-info.java study/package-info.java suite/package-info.java
//JAVA 25
//DEPS org.jspecify:jspecify:1.0.1

/** The library. {@link repro.Repro} is its front door; docs/library.md lists what is public. */
@NullMarked
package repro;

import org.jspecify.annotations.NullMarked;
