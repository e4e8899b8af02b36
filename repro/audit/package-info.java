//SOURCES Claims.java
//SOURCES Digits.java
//SOURCES Impossible.java
//SOURCES JsonValues.java
//SOURCES Order.java

/** The bookkeeping of a file's checks, so that every number in it is raw data, checked, or listed as unchecked. */
@NullMarked
package repro.audit;

import org.jspecify.annotations.NullMarked;
