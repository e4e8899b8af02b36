/** Makes the requests and the schedule that a vllm bench serve command line describes. */
@NullMarked
package repro.workload;

import org.jspecify.annotations.NullMarked;
