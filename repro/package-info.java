//SOURCES Repro.java
//SOURCES analysis/package-info.java
//SOURCES archive/package-info.java
//SOURCES audit/package-info.java
//SOURCES base/package-info.java
//SOURCES check/package-info.java
//SOURCES cli/package-info.java
//SOURCES client/package-info.java
//SOURCES compare/package-info.java
//SOURCES engine/package-info.java
//SOURCES format/package-info.java
//SOURCES gpu/package-info.java
//SOURCES lesson/package-info.java
//SOURCES limit/package-info.java
//SOURCES model/package-info.java
//SOURCES page/package-info.java
//SOURCES report/package-info.java
//SOURCES rerun/package-info.java
//SOURCES result/package-info.java
//SOURCES runner/package-info.java
//SOURCES study/package-info.java
//SOURCES suite/package-info.java
//SOURCES summary/package-info.java
//SOURCES verdict/package-info.java
//SOURCES view/package-info.java
//SOURCES workload/package-info.java
//JAVA 25
//DEPS org.jspecify:jspecify:1.0.1

/** The library. {@link repro.Repro} is its front door; docs/library.md lists what is public. */
@NullMarked
package repro;

import org.jspecify.annotations.NullMarked;
