//SOURCES InferenceX.java

/** The aggregates of InferenceX. */
@NullMarked
package repro.format.inferencex;

import org.jspecify.annotations.NullMarked;
