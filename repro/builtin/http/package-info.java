//SOURCES Front.java Reply.java Scratch.java
//DEPS com.fasterxml.jackson.core:jackson-databind:2.23.0 info.picocli:picocli:4.7.7 org.jspecify:jspecify:1.0.1

/** The HTTP front that the two built-in engines share. */
@NullMarked
package repro.builtin.http;

import org.jspecify.annotations.NullMarked;
