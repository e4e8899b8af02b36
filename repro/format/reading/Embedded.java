package repro.format.reading;

import java.util.BitSet;
import repro.base.Source;
import repro.study.Format;

/** A format whose results may stand in a page, among other text and other results. */
public interface Embedded extends Format {
    @Override
    ToolReading read(Source source);

    /** The numbers of the lines that its results stand on. */
    BitSet lines(Source source);
}
