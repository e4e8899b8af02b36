//SOURCES ClaimSections.java
//SOURCES ComparisonExhibits.java
//SOURCES ComparisonFigures.java
//SOURCES ComparisonFindings.java
//SOURCES ComparisonViews.java
//SOURCES Conditions.java
//SOURCES Expectation.java
//SOURCES FirstScreens.java
//SOURCES Judgement.java
//SOURCES NextStep.java
//SOURCES Origin.java
//SOURCES Printout.java
//SOURCES Published.java
//SOURCES Ranking.java
//SOURCES Reports.java
//SOURCES Working.java

/** What is said and shown of a study or a comparison: first screens, sections, figures, terminal text and --json. */
@NullMarked
package repro.view;

import org.jspecify.annotations.NullMarked;
