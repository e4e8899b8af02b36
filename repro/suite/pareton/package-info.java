//SOURCES Areas.java
//SOURCES Checkout.java
//SOURCES ParetonPlanner.java
//SOURCES ParetonSuite.java
//SOURCES PatchGates.java
//SOURCES PathRules.java
//SOURCES Quality.java
//SOURCES Race.java
//SOURCES RaceFold.java
//SOURCES RaceRecord.java
//SOURCES RaceReplay.java
//SOURCES Score.java
//SOURCES Submission.java
//SOURCES SubmissionClaims.java
//SOURCES SubmissionRecord.java
//FILES data/pareton/pareton-submission.txt=../../../data/pareton/pareton-submission.txt
//FILES data/pareton/prompts.json=../../../data/pareton/prompts.json
//FILES data/pareton/rules.json=../../../data/pareton/rules.json
//FILES data/pareton/setup.json=../../../data/pareton/setup.json

/** Pareton: a submission page, a patch's gates, and the race. */
@NullMarked
package repro.suite.pareton;

import org.jspecify.annotations.NullMarked;
