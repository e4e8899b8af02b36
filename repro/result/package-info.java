/** The one model of a result, which every reader and every suite fills. */
@NullMarked
package repro.result;

import org.jspecify.annotations.NullMarked;
