//SOURCES Endpoint.java
//SOURCES KernelStamps.java
//SOURCES Libc.java
//SOURCES OpenFiles.java
//SOURCES Pages.java
//SOURCES Scheduling.java
//SOURCES SelfSigned.java
//SOURCES Sender.java
//SOURCES Stamp.java
//SOURCES StreamReuse.java
//SOURCES TextSocket.java
//SOURCES Tls.java
//SOURCES Wire.java

/** Addresses, sockets, TLS, and what is asked of the kernel. */
@NullMarked
package repro.client.wire;

import org.jspecify.annotations.NullMarked;
