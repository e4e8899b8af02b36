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
//SOURCES Encoder.java
//SOURCES Endpoint.java
//SOURCES Exchange.java
//SOURCES Gate.java
//SOURCES HeldBytes.java
//SOURCES HttpCall.java
//SOURCES Incidents.java
//SOURCES Intake.java
//SOURCES KernelStamps.java
//SOURCES Libc.java
//SOURCES NullServer.java
//SOURCES OpenFiles.java
//SOURCES Pages.java
//SOURCES Pauses.java
//SOURCES Rehearsal.java
//SOURCES Scheduling.java
//SOURCES Sender.java
//SOURCES ServerEvents.java
//SOURCES Speech.java
//SOURCES Stamp.java
//SOURCES Stencil.java
//SOURCES Stencils.java
//SOURCES StreamReuse.java
//SOURCES TextSocket.java
//SOURCES Traffic.java
//SOURCES Wire.java
//DEPS io.netty:netty-codec-http:4.2.21.Final

/** The stopwatch: timed streaming calls and arrival schedules. */
@NullMarked
package repro.client;

import org.jspecify.annotations.NullMarked;
