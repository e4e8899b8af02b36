//SOURCES Areas.java Checkout.java Page.java PageClaims.java PageStudy.java ParetonPlanner.java ParetonSuite.java
//SOURCES PatchGates.java Quality.java Race.java RaceFold.java RaceReplay.java RaceStudy.java Rules.java Score.java
//FILES data/pareton/pareton-submission.txt=../../../data/pareton/pareton-submission.txt
//FILES data/pareton/prompts.json=../../../data/pareton/prompts.json
//FILES data/pareton/rules.json=../../../data/pareton/rules.json
//FILES data/pareton/setup.json=../../../data/pareton/setup.json

/** Pareton: a submission page, a patch's gates, and the race. */
@NullMarked
package repro.suite.pareton;

import org.jspecify.annotations.NullMarked;
