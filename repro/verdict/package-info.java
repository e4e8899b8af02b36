//SOURCES Equivalence.java
//SOURCES Ratio.java
//SOURCES Verdict.java

/** Whether two results agree: how they are matched, the test, and the verdict. */
@NullMarked
package repro.verdict;

import org.jspecify.annotations.NullMarked;
