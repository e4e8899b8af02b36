//SOURCES Repro.java analysis/package-info.java base/package-info.java cli/package-info.java client/package-info.java
//SOURCES engine/package-info.java gpu/package-info.java lesson/package-info.java model/package-info.java
//SOURCES peer/package-info.java report/package-info.java run/package-info.java study/package-info.java
//SOURCES suite/package-info.java
//JAVA 25
//DEPS org.jspecify:jspecify:1.0.1

/** The library. {@link repro.Repro} is its front door; docs/library.md lists what is public. */
@NullMarked
package repro;

import org.jspecify.annotations.NullMarked;
