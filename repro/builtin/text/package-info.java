//SOURCES Completions.java Generator.java TextEngine.java ../http/package-info.java
//DEPS de.kherud:llama:4.2.0

/** The built-in text engine: llama.cpp behind the OpenAI streaming API. It runs as its own process. */
@NullMarked
package repro.builtin.text;

import org.jspecify.annotations.NullMarked;
