//SOURCES Arrivals.java Backlog.java Chunk.java Client.java Completion.java CompletionReader.java Connection.java
//SOURCES Endpoint.java Exchange.java NullServer.java Rehearsal.java Request.java Scheduling.java ServerEvents.java
//SOURCES Speech.java Stamp.java TextSocket.java Traffic.java Wire.java
//DEPS io.netty:netty-codec-http:4.2.21.Final io.netty:netty-transport-native-epoll:4.2.21.Final:linux-x86_64

/** The stopwatch: timed streaming calls and arrival schedules. */
@NullMarked
package repro.client;

import org.jspecify.annotations.NullMarked;
