//SOURCES Arrivals.java Backlog.java Chunk.java Client.java Completion.java CompletionReader.java Connection.java
//SOURCES DirectChannel.java Encoder.java Endpoint.java Exchange.java Intake.java NullServer.java Rehearsal.java
//SOURCES Request.java Scheduling.java ServerEvents.java Speech.java Stamp.java Stencil.java Stencils.java
//SOURCES TextSocket.java Traffic.java Wire.java
//DEPS io.netty:netty-codec-http:4.2.21.Final

/** The stopwatch: timed streaming calls and arrival schedules. */
@NullMarked
package repro.client;

import org.jspecify.annotations.NullMarked;
