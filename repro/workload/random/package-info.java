//SOURCES Integers.java
//SOURCES LegacyRandom.java
//SOURCES Pcg64.java
//SOURCES PythonHash.java
//SOURCES PythonRandom.java
//SOURCES Twister.java

/** The generators of NumPy and CPython, bit for bit, from which vLLM's requests follow. */
@NullMarked
package repro.workload.random;

import org.jspecify.annotations.NullMarked;
