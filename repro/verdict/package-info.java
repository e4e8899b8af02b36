//SOURCES Comparison.java
//SOURCES ComparisonText.java
//SOURCES Criteria.java
//SOURCES Difference.java
//SOURCES Equivalence.java
//SOURCES Estimate.java
//SOURCES Gate.java
//SOURCES Margins.java
//SOURCES Match.java
//SOURCES MetricChoice.java
//SOURCES Prior.java
//SOURCES Ratio.java
//SOURCES SetupDifferences.java
//SOURCES Shortfall.java
//SOURCES Student.java
//SOURCES Uncertainty.java
//SOURCES Verdict.java
//SOURCES WorkloadDifferences.java

/** Whether two results agree: how they are matched, the test, and the verdict. */
@NullMarked
package repro.verdict;

import org.jspecify.annotations.NullMarked;
