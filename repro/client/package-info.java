//SOURCES AnswerText.java
//SOURCES Arrivals.java
//SOURCES Audio.java
//SOURCES Backlog.java
//SOURCES Body.java
//SOURCES Call.java
//SOURCES Chunk.java
//SOURCES Client.java
//SOURCES Completion.java
//SOURCES CompletionReader.java
//SOURCES Connection.java
//SOURCES Decoder.java
//SOURCES DirectChannel.java
//SOURCES DoneWatch.java
//SOURCES Encoder.java
//SOURCES Exchange.java
//SOURCES Headway.java
//SOURCES HttpCall.java
//SOURCES Incidents.java
//SOURCES Intake.java
//SOURCES NullServer.java
//SOURCES Pauses.java
//SOURCES Rehearsal.java
//SOURCES Remark.java
//SOURCES ServerEvents.java
//SOURCES Signals.java
//SOURCES Speech.java
//SOURCES Stencil.java
//SOURCES Stencils.java
//SOURCES TextCounter.java
//SOURCES Timeline.java
//SOURCES TokenJudge.java
//SOURCES Traffic.java
//SOURCES Turnstile.java
//SOURCES wire/package-info.java
//DEPS io.netty:netty-codec-http:4.2.21.Final
//DEPS io.netty:netty-tcnative-boringssl-static:2.0.85.Final

/** The stopwatch: timed streaming calls and arrival schedules. */
@NullMarked
package repro.client;

import org.jspecify.annotations.NullMarked;
