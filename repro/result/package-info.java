//SOURCES AnswerHashes.java
//SOURCES Condition.java
//SOURCES EngineBuild.java
//SOURCES Fact.java
//SOURCES Goodput.java
//SOURCES Hardware.java
//SOURCES LiveNotes.java
//SOURCES Metric.java
//SOURCES Noise.java
//SOURCES Place.java
//SOURCES Playback.java
//SOURCES Point.java
//SOURCES Quantity.java
//SOURCES Repeats.java
//SOURCES Request.java
//SOURCES Result.java
//SOURCES Run.java
//SOURCES Samples.java
//SOURCES ServedModel.java
//SOURCES ServerFigure.java
//SOURCES Setup.java
//SOURCES Signal.java
//SOURCES Turns.java
//SOURCES Wave.java
//SOURCES Window.java
//SOURCES Workload.java

/** The one model of a result, which every reader and every suite fills. */
@NullMarked
package repro.result;

import org.jspecify.annotations.NullMarked;
